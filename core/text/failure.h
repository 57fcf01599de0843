#pragma once

#include "core/text/format.h"

#include <expected>
#include <string>
#include <utility>

namespace ls {

/// The `code` of a failure or diagnostic. Users' scripts match on these spellings.
namespace code {
inline constexpr auto argumentCount = "argument-count";
inline constexpr auto argumentType = "argument-type";
inline constexpr auto badData = "bad-data";
inline constexpr auto badDimension = "bad-dimension";
inline constexpr auto badFile = "bad-file";
inline constexpr auto badValue = "bad-value";
inline constexpr auto compile = "compile";
inline constexpr auto crash = "crash";
inline constexpr auto device = "device";
inline constexpr auto dimMismatch = "dim-mismatch";
inline constexpr auto divisionByZero = "division-by-zero";
inline constexpr auto doubleLiteral = "double-literal";
inline constexpr auto duplicate = "duplicate";
inline constexpr auto ignored = "ignored";
inline constexpr auto incomplete = "incomplete";
inline constexpr auto inputModified = "input-modified";
inline constexpr auto launchLimit = "launch-limit";
inline constexpr auto missingFile = "missing-file";
inline constexpr auto mismatch = "mismatch";
inline constexpr auto negativeDivision = "negative-division";
inline constexpr auto notFinite = "not-finite";
inline constexpr auto openVino = "openvino";
inline constexpr auto outOfBounds = "out-of-bounds";
inline constexpr auto overflow = "overflow";
inline constexpr auto race = "race";
inline constexpr auto reference = "reference";
inline constexpr auto requirement = "requirement";
inline constexpr auto skippedCheck = "skipped-check";
inline constexpr auto syntax = "syntax";
inline constexpr auto timeout = "timeout";
inline constexpr auto tooLarge = "too-large";
inline constexpr auto unknownName = "unknown-name";
inline constexpr auto unsupportedType = "unsupported-type";
inline constexpr auto unwrittenOutput = "unwritten-output";
inline constexpr auto usage = "usage";
inline constexpr auto version = "version";
inline constexpr auto xmlSyntax = "xml-syntax";
} // namespace code

/// Why something could not be done. The caller, who knows the place, makes a Diagnostic of it.
struct Failure {
    std::string code;
    std::string message;
};

template <class T>
using Result = std::expected<T, Failure>;

template <class... Args>
std::unexpected<Failure> fail(const char* code, std::format_string<Args...> format, Args&&... args) {
    return std::unexpected(Failure{code, formatText(format, std::forward<Args>(args)...)});
}

template <class T>
std::unexpected<Failure> failureOf(const Result<T>& result) {
    return std::unexpected(result.error());
}

} // namespace ls
