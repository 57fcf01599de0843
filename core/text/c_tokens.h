#pragma once

#include "core/text/source.h"

#include <set>

namespace ls {

/// A preprocessing token of OpenCL C or CUDA C++. Comments and blanks make none.
struct CToken {
    enum class Kind { Name, Number, Literal, Symbol };

    Kind kind;
    std::string_view text; ///< Points into the tokenised text.
    size_t offset;
    int directive; ///< 0 in plain code; else shared by the tokens of one `#` line.

    Span span() const { return {offset, offset + text.size()}; }
    bool isName() const { return kind == Kind::Name; }
};

using CTokens = std::vector<CToken>;
using NameSet = std::set<std::string, std::less<>>;

CTokens tokenizeC(std::string_view text);

/// The token's text, or nothing past either end.
std::string_view textAt(const CTokens& tokens, size_t index);
/// Whether token `index` is the `#` that begins a `#name` line.
bool startsDirective(const CTokens& tokens, size_t index, std::string_view name);
/// The bracket that closes the one at `open`, or the token count.
size_t closingBracket(const CTokens& tokens, size_t open);

/// "NAME:LINE" for a line of `program`, by the latest `#line LINE "NAME"` above it. Empty if there is none.
std::string presumedPlace(const Source& program, int line);

/// A kernel definition, as far as it shows without running the preprocessor.
struct KernelDefinition {
    struct Parameter {
        size_t first, last; ///< Token indices; `last` is the comma or bracket after it.
    };
    size_t name;
    std::vector<Parameter> parameters;
    size_t body; ///< The opening brace.
};

std::vector<KernelDefinition> findKernels(const CTokens& tokens);

} // namespace ls
