#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>

namespace ls {

using Number = std::variant<int64_t, double>;

inline bool isInteger(const Number& number) {
    return number.index() == 0;
}

inline double toDouble(const Number& number) {
    return isInteger(number) ? static_cast<double>(std::get<int64_t>(number)) : std::get<double>(number);
}

/// The whole text as a number, in any locale. Nothing for `12abc`, or for an integer past 64 bits.
std::optional<Number> parseNumber(std::string_view text);
/// The shortest text that reads back as the same number. A float always shows that it is one.
std::string formatNumber(const Number& number);

} // namespace ls
