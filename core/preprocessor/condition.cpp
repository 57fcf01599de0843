#include "core/preprocessor/condition.h"

#include "core/text/strings.h"

#include <algorithm>
#include <array>
#include <charconv>

namespace ls::preprocessor {
namespace {

struct Integer {
    uint64_t bits = 0;
    bool isUnsigned = false;
};
using Value = std::optional<Integer>; ///< None if it is unknown.

Value makeBoolean(bool value) {
    return Integer{value ? 1U : 0U};
}

Value parseInteger(std::string_view text) {
    const std::string prefix = lowered(text.substr(0, 2));
    const int base = prefix == "0x" ? 16 : prefix == "0b" ? 2 : text[0] == '0' ? 8 : 10;
    text.remove_prefix(base == 16 || base == 2 ? 2 : 0);
    Integer result;
    const auto read = std::from_chars(text.data(), text.data() + text.size(), result.bits, base);
    const std::string suffix = lowered(text.substr(read.ptr - text.data()));
    result.isUnsigned = suffix.contains('u') || result.bits > INT64_MAX;
    return read.ec == std::errc() && suffix.find_first_not_of("ul") == std::string::npos ? Value(result) : Value();
}

int getPrecedence(std::string_view symbol) {
    constexpr std::array<std::array<std::string_view, 4>, 10> levels{{{"||"},
                                                                      {"&&"},
                                                                      {"|"},
                                                                      {"^"},
                                                                      {"&"},
                                                                      {"==", "!="},
                                                                      {"<", ">", "<=", ">="},
                                                                      {"<<", ">>"},
                                                                      {"+", "-"},
                                                                      {"*", "/", "%"}}};
    for (size_t level = 0; level < levels.size() && !symbol.empty(); ++level) {
        if (std::ranges::contains(levels[level], symbol))
            return static_cast<int>(level) + 1;
    }
    return 0;
}

Value applyOperator(std::string_view symbol, Value left, Value right) {
    if (symbol == "&&" || symbol == "||") {
        const bool decisive = symbol == "||";
        const auto decides = [&](const Value& value) { return value && (value->bits != 0) == decisive; };
        return decides(left) || decides(right) ? makeBoolean(decisive)
               : left && right                 ? makeBoolean(!decisive)
                                               : Value();
    }
    if (!left || !right)
        return {};
    const bool isShift = symbol == "<<" || symbol == ">>";
    const bool isUnsigned = left->isUnsigned || (right->isUnsigned && !isShift);
    const auto widen = [&](uint64_t bits) {
        return isUnsigned ? __int128{bits} : __int128{static_cast<int64_t>(bits)};
    };
    const __int128 a = widen(left->bits), b = widen(right->bits);
    const auto wrap = [&](auto result) { return Value(Integer{static_cast<uint64_t>(result), isUnsigned}); };
    if (isShift)
        return right->bits > 63 ? Value() : symbol == "<<" ? wrap(left->bits << right->bits) : wrap(a >> right->bits);
    switch (symbol[0]) {
    case '+': return wrap(a + b);
    case '-': return wrap(a - b);
    case '*': return wrap(left->bits * right->bits);
    case '/': return b == 0 ? Value() : wrap(a / b);
    case '%': return b == 0 ? Value() : wrap(a % b);
    case '&': return wrap(a & b);
    case '|': return wrap(a | b);
    case '^': return wrap(a ^ b);
    case '=': return makeBoolean(a == b);
    case '!': return makeBoolean(a != b);
    case '<': return makeBoolean(symbol == "<" ? a < b : a <= b);
    default: return makeBoolean(symbol == ">" ? a > b : a >= b);
    }
}

class Evaluator {
public:
    explicit Evaluator(TokenSpan tokens) : tokens_(tokens) {}

    std::optional<bool> evaluate() {
        const Value value = parseConditional(0);
        return value && isValid_ && next_ == tokens_.size() ? std::optional(value->bits != 0) : std::nullopt;
    }

private:
    static constexpr int maxDepth = 256;

    bool accept(std::string_view text) {
        const bool matches = getText(tokens_, next_) == text;
        next_ += matches ? 1 : 0;
        return matches;
    }

    Value parseConditional(int depth) {
        const Value condition = parseBinary(1, depth);
        if (!isValid_ || !accept("?"))
            return condition;
        const Value ifTrue = parseConditional(depth + 1);
        isValid_ = isValid_ && accept(":");
        const Value ifFalse = parseConditional(depth + 1);
        Value result = !condition ? Value() : condition->bits != 0 ? ifTrue : ifFalse;
        if (result)
            result->isUnsigned = ifTrue.value_or(*result).isUnsigned || ifFalse.value_or(*result).isUnsigned;
        return result;
    }

    Value parseBinary(int minPrecedence, int depth) {
        Value left = parseUnary(depth);
        while (isValid_ && getPrecedence(getText(tokens_, next_)) >= minPrecedence) {
            const std::string_view symbol = tokens_[next_++].text;
            left = applyOperator(symbol, left, parseBinary(getPrecedence(symbol) + 1, depth));
        }
        return left;
    }

    Value parseUnary(int depth) {
        isValid_ = isValid_ && next_ < tokens_.size() && depth < maxDepth;
        if (!isValid_)
            return {};
        const Token& token = tokens_[next_++];
        if (token.text == "(") {
            const Value inner = parseConditional(depth + 1);
            isValid_ = isValid_ && accept(")");
            return inner;
        }
        if (isAnyOf(token.text, {"+", "-"}))
            return applyOperator(token.text, Integer{}, parseUnary(depth + 1));
        if (isAnyOf(token.text, {"!", "~"}))
            return token.text == "!" ? applyOperator("==", Integer{}, parseUnary(depth + 1))
                                     : applyOperator("^", Integer{UINT64_MAX}, parseUnary(depth + 1));
        if (token.isName())
            return token.isVariable ? Value() : makeBoolean(token.text == "true");
        if (token.kind == CToken::Kind::Number)
            return parseInteger(token.text);
        isValid_ = token.text.starts_with('\'');
        return token.text.size() == 3 ? Value(Integer{static_cast<uint64_t>(token.text[1])}) : Value();
    }

    TokenSpan tokens_;
    size_t next_ = 0;
    bool isValid_ = true;
};

} // namespace

Condition evaluateCondition(TokenSpan directive, Expander& expander) {
    const std::string_view name = directive[1].text;
    if (name == "else")
        return {true, "1"};
    Tokens tokens(directive.begin() + 2, directive.end());
    if (name.ends_with("def")) {
        tokens.resize(std::min<size_t>(tokens.size(), 1));
        tokens.insert(tokens.begin(), {"defined", directive[1].offset, CToken::Kind::Name});
    }
    if (name.ends_with("ndef"))
        tokens.insert(tokens.begin(), {"!", directive[1].offset});
    tokens = expander.expand(tokens, true);
    return {Evaluator(tokens).evaluate(), joinTokens(tokens)};
}

bool opensConditional(std::string_view directiveName) {
    return isAnyOf(directiveName, {"if", "ifdef", "ifndef"});
}

bool continuesConditional(std::string_view directiveName) {
    return isAnyOf(directiveName, {"elif", "elifdef", "elifndef", "else"});
}

} // namespace ls::preprocessor
