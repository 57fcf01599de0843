#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ls {

// The <cctype> versions follow the user's locale; these never do.
constexpr bool isDigit(char c) {
    return c >= '0' && c <= '9';
}
constexpr bool isNameStart(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
}
constexpr bool isNamePart(char c) {
    return isNameStart(c) || isDigit(c);
}
constexpr bool isBlank(char c) {
    return c == ' ' || (c >= '\t' && c <= '\r');
}
constexpr bool isContinuationByte(char c) {
    return (static_cast<unsigned char>(c) & 0xC0) == 0x80;
}

bool isName(std::string_view text);
size_t characterCount(std::string_view utf8);
std::string_view trimmed(std::string_view text);
std::string lowered(std::string_view text);
std::string uppered(std::string_view text);
bool sameIgnoringCase(std::string_view a, std::string_view b);
std::string replaced(std::string_view text, std::string_view from, std::string_view to);
/// Runs of blanks and line ends become one space.
std::string singleSpaced(std::string_view text);

/// Trimmed items of a list. A trailing separator adds no item.
std::vector<std::string_view> splitList(std::string_view text, char separator = ',');
/// Words between blanks. Double quotes keep blanks inside a word.
std::vector<std::string> splitWords(std::string_view text);

/// The candidate that `word` most likely misspells, if any is close.
std::optional<std::string> nearest(std::string_view word, const std::vector<std::string>& candidates);

/// "1 input", "2 inputs".
std::string counted(size_t count, std::string_view noun);
std::string formatBytes(double bytes);
std::string formatDuration(double microseconds);

/// A 128-bit hash as hexadecimal digits, for cache keys.
std::string digest(std::string_view bytes);

} // namespace ls
