#include "core/text/array_literals.h"

#include "core/text/c_tokens.h"
#include "core/text/format.h"
#include "core/text/strings.h"

#include <algorithm>

namespace ls {
namespace {

/// The closing brace, if the rest of the directive is an array literal of numbers that begins at `open`.
std::optional<size_t> endOfLiteral(const CTokens& tokens, size_t open) {
    static const NameSet types{"int", "uint", "long", "ulong", "size_t", "float"};
    const auto at = [&](size_t step) { return textAt(tokens, open + step); };
    if (at(0) != "(" || !types.contains(at(1)) || at(2) != "[" || at(3) != "]" || at(4) != ")" || at(5) != "{")
        return std::nullopt;
    size_t close = open + 6;
    while (close < tokens.size() &&
           (tokens[close].kind == CToken::Kind::Number || tokens[close].text == "," || tokens[close].text == "-"))
        ++close;
    const bool endsLine = close + 1 >= tokens.size() || tokens[close + 1].directive != tokens[open].directive;
    return textAt(tokens, close) == "}" && close > open + 6 && endsLine ? std::optional(close) : std::nullopt;
}

} // namespace

std::string withConstantTables(const std::string& program) {
    const CTokens tokens = tokenizeC(program);
    std::string tables;
    std::vector<TextEdit> edits;
    for (size_t i = 0; i < tokens.size(); ++i) {
        const size_t open = i + 3;
        const auto close = startsDirective(tokens, i, "define") ? endOfLiteral(tokens, open) : std::nullopt;
        if (!close)
            continue;
        const Span literal{tokens[open].offset, tokens[*close].span().end};
        if (program.find('\n', literal.begin) < literal.end)
            continue;
        const size_t brace = tokens[open + 5].offset;
        edits.push_back({literal, formatText("ls_table{}", edits.size())});
        tables += formatText("__constant {} {}[] = {}; ", tokens[open + 1].text, edits.back().text,
                             program.substr(brace, literal.end - brace));
    }
    return edits.empty() ? program : tables + "\n" + withEdits(program, std::move(edits));
}

} // namespace ls
