#pragma once

#include <format>
#include <string>

namespace ls {

/// std::vformat, compiled once: inline, it adds 3 s to the compile of each file that formats anything.
std::string formatArguments(std::string_view format, std::format_args arguments);

/// std::format. `{}` prints 100000.0 as 1e+05; toText does not.
template <class... Args>
std::string formatText(std::format_string<Args...> format, Args&&... args) {
    return formatArguments(format.get(), std::make_format_args(args...));
}

/// For a format string that is known only at run time.
template <class... Args>
std::string formatPattern(std::string_view pattern, const Args&... args) {
    return formatArguments(pattern, std::make_format_args(args...));
}

/// The shortest digits that round-trip, with an exponent only below 1e-4 and from 1e16.
std::string toText(double value);
std::string toText(float value);

template <class T>
std::string toText(const T& value) {
    return formatText("{}", value);
}

/// Each item as toText gives it, with `separator` between them.
template <class Range>
std::string joinItems(Range&& items, std::string_view separator) {
    std::string text;
    std::string_view prefix;
    for (const auto& item : items) {
        text.append(prefix).append(toText(item));
        prefix = separator;
    }
    return text;
}

} // namespace ls
