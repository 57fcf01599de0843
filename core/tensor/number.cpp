#include "core/tensor/number.h"

#include "core/text/format.h"
#include "core/text/strings.h"

#include <charconv>

namespace ls {

std::optional<Number> parseNumber(std::string_view text) {
    text = trimmed(text);
    if (text.starts_with('+') && !text.starts_with("+-"))
        text.remove_prefix(1);
    const char* end = text.data() + text.size();
    int64_t integer = 0;
    if (const auto read = std::from_chars(text.data(), end, integer); read.ptr == end)
        return read.ec == std::errc() ? std::optional<Number>(integer) : std::nullopt;
    double real = 0;
    if (const auto read = std::from_chars(text.data(), end, real); read.ptr == end && read.ec == std::errc())
        return real;
    return std::nullopt;
}

std::string formatNumber(const Number& number) {
    if (isInteger(number))
        return toText(std::get<int64_t>(number));
    const std::string text = toText(std::get<double>(number));
    return text.find_first_of(".en") == std::string::npos ? text + ".0" : text;
}

} // namespace ls
