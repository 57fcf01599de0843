#include "core/text/format.h"

#include <array>
#include <charconv>
#include <cmath>

namespace ls {
namespace {

template <class Float>
std::string formatShortest(Float value) {
    const Float magnitude = std::abs(value);
    const bool isFixed = value == 0 || (magnitude >= Float(1e-4) && magnitude < Float(1e16));
    std::array<char, 32> digits{};
    const auto style = isFixed ? std::chars_format::fixed : std::chars_format::scientific;
    return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value, style).ptr};
}

} // namespace

std::string formatArguments(std::string_view format, std::format_args arguments) {
    return std::vformat(format, arguments);
}

std::string toText(double value) {
    return formatShortest(value);
}

std::string toText(float value) {
    return formatShortest(value);
}

} // namespace ls
