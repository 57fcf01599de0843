#pragma once

#include "core/layer/analysis.h"

#include <set>

// How generated code spells things. C++ and Python have run-time libraries with the same names, so little differs.
namespace ls {

struct Spelling {
    std::string_view scope;                     ///< Between a namespace and a name.
    std::string_view declaration, end, comment; ///< Around a statement.
    std::string_view yes, no, infinity, notANumber;
    std::string_view list, later, pick; ///< Formats: a literal list, and functions of no and of one argument.
    std::string_view openBlock, closeBlock;

    std::string runtime(std::string_view name) const { return formatText("rt{}{}", scope, name); }
    std::string listOf(const std::vector<std::string>& items) const;
    std::string truth(bool value) const { return std::string(value ? yes : no); }
    std::string number(const Number& value) const;
    /// A setting's value as the caller would give it.
    std::string given(const Setting& setting) const;
};

extern const Spelling cppSpelling, pythonSpelling;

/// A literal that C++ and Python read alike.
std::string stringLiteral(std::string_view text);
/// Text that cannot end a line comment early, or carry it on into the next line.
std::string commentText(std::string_view text);
/// "RMS pool" and "RmsPool" as "rms_pool".
std::string snakeCase(std::string_view title);

/// Gives each name of a layer an identifier that is free in both languages.
class Identifiers {
public:
    /// `key` is a name as expressions spell it, such as `@gain` or `weights.bias`.
    const std::string& of(const std::string& key);

private:
    std::map<std::string, std::string> byKey_;
    std::set<std::string> taken_;
};

} // namespace ls
