#include "core/text/strings.h"

#include "core/text/format.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <array>
#include <numeric>

namespace ls {
namespace {

char lowerLetter(char c) {
    return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
}

/// Edits from one word to the other, where swapping neighbours is one edit and case is free.
size_t editDistance(std::string_view a, std::string_view b) {
    std::vector<size_t> older(b.size() + 1), old(b.size() + 1), row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (size_t i = 1; i <= a.size(); ++i) {
        older.swap(old);
        old.swap(row);
        row[0] = i;
        for (size_t j = 1; j <= b.size(); ++j) {
            const size_t change = lowerLetter(a[i - 1]) == lowerLetter(b[j - 1]) ? 0 : 1;
            row[j] = std::min({old[j] + 1, row[j - 1] + 1, old[j - 1] + change});
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                row[j] = std::min(row[j], older[j - 2] + 1);
        }
    }
    return row.back();
}

std::string threeDigits(double value, std::string_view unit) {
    return formatText("{:.{}f} {}", value, value < 9.995 ? 2 : value < 99.95 ? 1 : 0, unit);
}

} // namespace

bool isName(std::string_view text) {
    return !text.empty() && isNameStart(text[0]) && std::ranges::all_of(text, isNamePart);
}

size_t characterCount(std::string_view utf8) {
    return utf8.size() - std::ranges::count_if(utf8, isContinuationByte);
}

std::string_view trimmed(std::string_view text) {
    while (!text.empty() && isBlank(text.front()))
        text.remove_prefix(1);
    while (!text.empty() && isBlank(text.back()))
        text.remove_suffix(1);
    return text;
}

std::string lowered(std::string_view text) {
    std::string result(text);
    std::ranges::transform(result, result.begin(), lowerLetter);
    return result;
}

std::string uppered(std::string_view text) {
    std::string result(text);
    for (char& c : result)
        c = c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
    return result;
}

bool sameIgnoringCase(std::string_view a, std::string_view b) {
    return std::ranges::equal(a, b, {}, lowerLetter, lowerLetter);
}

std::string replaced(std::string_view text, std::string_view from, std::string_view to) {
    std::string result;
    for (size_t found = text.find(from); found != std::string_view::npos; found = text.find(from)) {
        result.append(text.substr(0, found)).append(to);
        text.remove_prefix(found + from.size());
    }
    return result.append(text);
}

std::string singleSpaced(std::string_view text) {
    std::string result;
    for (const char c : trimmed(text)) {
        if (!isBlank(c))
            result += c;
        else if (result.back() != ' ')
            result += ' ';
    }
    return result;
}

std::vector<std::string_view> splitList(std::string_view text, char separator) {
    std::vector<std::string_view> items;
    for (text = trimmed(text); !text.empty();) {
        const size_t end = std::min(text.find(separator), text.size());
        items.push_back(trimmed(text.substr(0, end)));
        text.remove_prefix(std::min(end + 1, text.size()));
    }
    return items;
}

std::vector<std::string> splitWords(std::string_view text) {
    std::vector<std::string> words(1);
    bool quoted = false;
    for (const char c : text) {
        if (c == '"')
            quoted = !quoted;
        else if (isBlank(c) && !quoted)
            words.emplace_back();
        else
            words.back() += c;
    }
    std::erase(words, "");
    return words;
}

std::optional<std::string> nearest(std::string_view word, const std::vector<std::string>& candidates) {
    constexpr size_t longestWord = 80;
    std::optional<std::string> best;
    size_t tooFar = word.size() > longestWord ? 0 : 1 + (word.size() + 1) / 3;
    for (const std::string& candidate : candidates) {
        if (std::max(candidate.size(), word.size()) - std::min(candidate.size(), word.size()) >= tooFar)
            continue;
        if (const size_t distance = editDistance(word, candidate); distance < tooFar) {
            tooFar = distance;
            best = candidate;
        }
    }
    return best;
}

std::string counted(size_t count, std::string_view noun) {
    return formatText("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string formatBytes(double bytes) {
    constexpr std::array units{"B", "kB", "MB", "GB", "TB", "PB", "EB"};
    size_t unit = 0;
    for (; bytes >= 999.5 && unit + 1 < units.size(); ++unit)
        bytes /= 1000;
    return unit == 0 ? formatText("{:.0f} B", bytes) : threeDigits(bytes, units[unit]);
}

std::string formatDuration(double microseconds) {
    if (microseconds < 999.5)
        return threeDigits(microseconds, "µs");
    return microseconds < 999.5e3 ? threeDigits(microseconds / 1e3, "ms") : threeDigits(microseconds / 1e6, "s");
}

std::string digest(std::string_view bytes) {
    const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
    return formatText("{:016x}{:016x}", hash.high64, hash.low64);
}

} // namespace ls
