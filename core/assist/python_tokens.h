#pragma once

#include "core/text/source.h"

namespace ls::assist {

/// A token of Python 3.12. Comments make none. Each replacement field of an f-string is its expression's tokens between
/// a `{` and a `}` symbol; the conversion and the literal text of the format specification make no token.
struct PythonToken {
    enum class Kind : uint8_t { Name, Number, String, FormatStringStart, Symbol };

    Kind kind;
    std::string_view text; ///< Points into the source. For a String, the text between the quotes.
    size_t offset;
    int parent;      ///< The index of the enclosing opening bracket, or -1. A bracket is outside its own pair.
    size_t indent;   ///< Of the token's logical line.
    bool startsLine; ///< Whether it is the first token of a logical line.
};

/// Accepts any text: an unterminated string ends with its line.
std::vector<PythonToken> tokenizePython(std::string_view text);

} // namespace ls::assist
