#pragma once

#include "core/text/c_tokens.h"

#include <span>

namespace ls::preprocessor {

/// Unlike a CToken, an operator such as `<<=` is one token.
struct Token {
    std::string_view text;
    size_t offset = 0; ///< In the source; for a token of a macro's body, that of the invocation.
    CToken::Kind kind = CToken::Kind::Symbol;
    int directive = 0; ///< As in CToken.
    bool hasLeadingSpace = false;
    bool isPainted = false;     ///< Met during its own macro's expansion, so it never expands.
    bool isVariable = false;    ///< Stands for a value that only the compiler will know.
    bool isConditional = false; ///< Inside an #if that is left to the compiler.

    bool isName() const { return kind == CToken::Kind::Name; }
    /// A whole or partial directive for the compiler, in the preprocessor's output.
    bool isDirectiveText() const { return kind == CToken::Kind::Literal && (text[0] == '#' || text[0] == '\n'); }
};

using Tokens = std::vector<Token>;
using TokenSpan = std::span<const Token>;

/// Thrown for text that no C compiler accepts, and for text past a limit.
struct SourceError {
    size_t offset;
    std::string message;
};

Tokens tokenize(std::string_view text);

/// The tokens of the directive whose `#` is token `index`.
TokenSpan getDirective(TokenSpan tokens, size_t index);
/// The token's text, or nothing past either end.
std::string_view getText(TokenSpan tokens, size_t index);
/// With a blank between any two tokens.
std::string joinTokens(TokenSpan tokens);

bool isAnyOf(std::string_view word, std::initializer_list<std::string_view> words);

} // namespace ls::preprocessor
