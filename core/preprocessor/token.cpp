#include "core/preprocessor/token.h"

#include "core/text/strings.h"

#include <algorithm>

namespace ls::preprocessor {
namespace {

size_t getOperatorLength(std::string_view rest) {
    if (rest.size() < 2 || isBlank(rest[1]) || isNamePart(rest[1]))
        return 1;
    if (isAnyOf(rest.substr(0, 3), {"<<=", ">>=", "..."}))
        return 3;
    const bool isAssignmentOrComparison =
        rest.substr(1, 1) == "=" && std::string_view("+-*/%&|^<>=!").contains(rest[0]);
    return isAssignmentOrComparison ||
                   isAnyOf(rest.substr(0, 2), {"<<", ">>", "++", "--", "&&", "||", "->", "##", "::"})
               ? 2
               : 1;
}

} // namespace

Tokens tokenize(std::string_view text) {
    const CTokens pieces = tokenizeC(text);
    Tokens tokens;
    tokens.reserve(pieces.size());
    size_t end = 0;
    for (const CToken& piece : pieces) {
        if (piece.span().end <= end)
            continue;
        const size_t begin = std::max(piece.offset, end); // `-->` is `--` and `>`, where the pieces are `-` and `->`
        const size_t length =
            piece.kind == CToken::Kind::Symbol ? getOperatorLength(text.substr(begin)) : piece.text.size();
        tokens.push_back({text.substr(begin, length), begin, piece.kind, piece.directive, begin > end});
        end = begin + length;
    }
    return tokens;
}

TokenSpan getDirective(TokenSpan tokens, size_t index) {
    size_t end = index + 1;
    while (end < tokens.size() && tokens[end].directive == tokens[index].directive)
        ++end;
    return tokens.subspan(index, end - index);
}

std::string_view getText(TokenSpan tokens, size_t index) {
    return index < tokens.size() ? tokens[index].text : std::string_view();
}

std::string joinTokens(TokenSpan tokens) {
    std::string text;
    for (const Token& token : tokens)
        text.append(text.empty() ? "" : " ").append(token.text);
    return text;
}

bool isAnyOf(std::string_view word, std::initializer_list<std::string_view> words) {
    return std::ranges::contains(words, word);
}

} // namespace ls::preprocessor
