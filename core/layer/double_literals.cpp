#include "core/layer/double_literals.h"

#include "core/text/strings.h"

#include <algorithm>
#include <cfloat>

namespace ls {
namespace {

using namespace preprocessor;

constexpr size_t maxWarnings = 20;

/// What makes the token a float, if it is a double constant that a float can hold.
std::string_view getFloatSuffix(const Token& token, bool isOpenCl) {
    if (token.kind != CToken::Kind::Number) {
        const bool isConstant = isOpenCl && token.text.starts_with("M_") &&
                                isAnyOf(token.text.substr(2), {"PI", "PI_2", "PI_4", "1_PI", "2_PI", "2_SQRTPI", "E",
                                                               "LN2", "LN10", "LOG2E", "LOG10E", "SQRT2", "SQRT1_2"});
        return isConstant ? "_F" : "";
    }
    const std::string text = lowered(token.text);
    if (text.find_first_of(text.starts_with("0x") ? "p" : ".e") == std::string::npos ||
        !(isDigit(text.back()) || text.back() == '.'))
        return "";
    const double value = toDouble(parseNumber(text).value_or(1.0));
    return value == 0 || (value >= FLT_MIN && value <= FLT_MAX) ? "f" : "";
}

/// `(float)0.5`, `(T)(-0.5)` and `TO_UNIT_TYPE(0.5)` are converted as the kernel is compiled.
bool isCast(TokenSpan tokens, size_t index) {
    size_t previous = index - (getText(tokens, index - 1) == "-" ? 2 : 1);
    if (getText(tokens, previous) == "(" && getText(tokens, index + 1) == ")")
        --previous;
    const std::string_view text = getText(tokens, previous);
    return text.starts_with("TO_") || (text == "float" && getText(tokens, previous + 1) == "(") ||
           (text == ")" && getText(tokens, previous - 2) == "(" &&
            !isAnyOf(getText(tokens, previous - 3), {"if", "while"}) && getText(tokens, previous - 4) != "define");
}

/// The suffixes to insert, in the statements that neither name `double` nor use a name declared with it.
std::vector<TextEdit> findSuffixEdits(const ScannedSource& source, bool isOpenCl, NameSet& doubleNames) {
    const TokenSpan tokens = source.tokens;
    std::vector<TextEdit> edits;
    size_t statementStart = 0; // in `edits`
    bool usesDouble = false, declaresDouble = false;
    for (size_t index = 0; index < tokens.size(); ++index) {
        const Token& token = tokens[index];
        if (!source.mayBeActive[index])
            continue;
        const bool isDouble = token.text.starts_with("double") && (token.text.size() == 6 || isDigit(token.text[6]));
        declaresDouble = isDouble || (declaresDouble && !isAnyOf(token.text, {"float", "int", "const", ")"}));
        if (declaresDouble && token.isName() && isAnyOf(getText(tokens, index - 1), {"double", "*", ","}) && !isDouble)
            doubleNames.emplace(token.text);
        usesDouble = usesDouble || isDouble || (token.isName() && doubleNames.contains(token.text));
        if (const std::string_view suffix = getFloatSuffix(token, isOpenCl);
            !suffix.empty() && !isCast(tokens, index) &&
            !isAnyOf(getText(tokens, index - 1), {"define", "ifndef", "ifdef"}))
            edits.push_back({{token.offset, token.offset + token.text.size()}, std::string(token.text).append(suffix)});
        if (token.text == ";" || (token.text == "{" && getText(tokens, index - 1) == ")") ||
            index + 1 == tokens.size() || tokens[index + 1].directive != token.directive) {
            edits.resize(usesDouble ? statementStart : edits.size());
            statementStart = edits.size();
            usesDouble = declaresDouble = false;
        }
    }
    return edits;
}

} // namespace

Diagnostics findDoubleLiterals(const ExpandedSource& expanded, bool isOpenCl) {
    Diagnostics warnings;
    NameSet doubleNames;
    for (size_t index = 0; index < expanded.sources.size(); ++index) {
        const SourcePtr& source = expanded.sources[index];
        const std::vector<TextEdit> edits = findSuffixEdits(expanded.scans[index], isOpenCl, doubleNames);
        for (auto edit = edits.begin(); edit != edits.end() && warnings.size() < maxWarnings;) {
            const TextEdit& first = *edit;
            TextEdit lineEdit = *edit++;
            for (const size_t lineEnd = source->lineAround(first.span.begin).end;
                 edit != edits.end() && edit->span.begin < lineEnd; ++edit) {
                lineEdit.text.append(source->text({lineEdit.span.end, edit->span.begin})).append(edit->text);
                lineEdit.span.end = edit->span.end;
            }
            Diagnostic& warning = warnings.emplace_back(
                warningAt(source, first.span,
                          {code::doubleLiteral,
                           formatText("{} is a double, but the layer has no f64 tensor; write {}, since computing "
                                      "in double is slow on GPUs, and devices without fp64 reject it",
                                      source->text(first.span), first.text)}));
            warning.fix =
                Fix{lineEdit.span == first.span ? "Change to " + first.text : "Make this line's literals floats",
                    std::move(lineEdit)};
        }
    }
    return warnings;
}

} // namespace ls
