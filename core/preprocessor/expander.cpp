#include "core/preprocessor/expander.h"

#include "core/text/format.h"

#include <algorithm>

namespace ls::preprocessor {
namespace {

constexpr size_t maxArgumentDepth = 256, maxWork = 8 << 20;

size_t findParameter(const Definition& definition, const Token& token) {
    const auto& parameters = definition.parameters;
    if (!parameters || !token.isName() || !std::ranges::contains(*parameters, token.text))
        return std::string_view::npos;
    return std::ranges::find(*parameters, token.text) - parameters->begin();
}

} // namespace

Token Expander::makeToken(std::string text, CToken::Kind kind, const Token& origin) {
    countWork(text.size() / 8, origin.offset);
    return {.text = texts_.emplace_back(std::move(text)),
            .offset = origin.offset,
            .kind = kind,
            .hasLeadingSpace = origin.hasLeadingSpace,
            .isConditional = origin.isConditional};
}

void Expander::countWork(size_t tokenCount, size_t offset) {
    work_ += tokenCount;
    if (work_ > maxWork)
        throw SourceError{offset, formatText("macros expand to more than {} tokens", maxWork)};
}

const Token* Expander::peek(Input& input) {
    for (; !input.pending.empty() && input.pending.back().text.empty(); input.pending.pop_back()) {
        activeMacros_.erase(input.activeMacros.back());
        input.activeMacros.pop_back();
    }
    return input.pending.empty() ? nullptr : &input.pending.back();
}

Token Expander::take(Input& input) {
    Token token = input.pending.back();
    input.pending.pop_back();
    token.isPainted = token.isPainted || (token.isName() && activeMacros_.contains(token.text));
    return token;
}

Tokens Expander::expand(TokenSpan tokens, bool isCondition) {
    Input input{{tokens.rbegin(), tokens.rend()}, {}};
    Tokens output;
    output.reserve(tokens.size());
    if (depth_ == 0)
        activeMacros_.clear(); // an earlier call may have thrown
    while (peek(input)) {
        Token token = take(input);
        const bool mayExpand = token.isName() && !token.isPainted && !token.isVariable;
        const Macro macro = mayExpand ? macros_.find(token.text) : Macro();
        const auto builtIn = mayExpand && hooks_.expandBuiltIn ? hooks_.expandBuiltIn(token) : std::nullopt;
        if (isCondition && token.text == "defined") {
            output.push_back(evaluateDefined(token, input));
        } else if (builtIn) {
            output.push_back(makeToken(*builtIn, tokenize(*builtIn)[0].kind, token));
        } else if (!macro.definition || (macro.definition->parameters && (!peek(input) || peek(input)->text != "("))) {
            token.isVariable = token.isVariable || macro.isVariable();
            output.push_back(token);
        } else {
            const Definition& definition = *macro.definition;
            const Arguments arguments = definition.parameters ? readArguments(token, definition, input) : Arguments();
            const Tokens replacement = substitute(token, definition, arguments, isCondition);
            activeMacros_.insert(token.text);
            input.activeMacros.push_back(token.text);
            input.pending.emplace_back();
            input.pending.insert(input.pending.end(), replacement.rbegin(), replacement.rend());
        }
    }
    return output;
}

Token Expander::evaluateDefined(const Token& keyword, Input& input) {
    const auto takeOrEmpty = [&] { return peek(input) ? take(input) : Token(); };
    Token name = takeOrEmpty();
    const bool isBracketed = name.text == "(";
    if (isBracketed)
        name = takeOrEmpty();
    if (!name.isName() || (isBracketed && takeOrEmpty().text != ")"))
        throw SourceError{keyword.offset, "'defined' needs the name of a macro"};
    const std::optional<bool> isDefined = macros_.find(name.text).isDefined;
    Token result = isDefined ? makeToken(*isDefined ? "1" : "0", CToken::Kind::Number, keyword)
                             : makeToken(formatText("defined({})", name.text), CToken::Kind::Name, keyword);
    result.isVariable = !isDefined;
    return result;
}

Expander::Arguments Expander::readArguments(const Token& name, const Definition& definition, Input& input) {
    const size_t expected = definition.parameters->size();
    Arguments arguments(1);
    take(input);
    for (int depth = 0;;) {
        if (!peek(input))
            throw SourceError{name.offset, formatText("the arguments of macro '{}' have no closing ')'", name.text)};
        countWork(1, name.offset);
        const Token token = take(input);
        depth += token.text == "(" ? 1 : token.text == ")" ? -1 : 0;
        if (depth < 0)
            break;
        if (depth == 0 && token.text == "," && !(definition.isVariadic && arguments.size() == expected))
            arguments.emplace_back();
        else
            arguments.back().push_back(token);
    }
    if (expected == 0 && arguments.size() == 1 && arguments[0].empty())
        arguments.clear();
    if (definition.isVariadic && arguments.size() + 1 == expected)
        arguments.emplace_back();
    if (arguments.size() != expected)
        throw SourceError{name.offset,
                          formatText("macro '{}' takes {} arguments, not {}", name.text, expected, arguments.size())};
    return arguments;
}

Tokens Expander::substitute(const Token& name, const Definition& definition, const Arguments& arguments,
                            bool isCondition) {
    const TokenSpan body = definition.body;
    std::vector<std::optional<Tokens>> expanded(arguments.size());
    Tokens output;
    bool hasLeftOperand = false;
    for (size_t i = 0; i < body.size(); ++i) {
        const bool isPasted = body[i].text == "##";
        i += isPasted ? 1 : 0;
        const bool isStringified =
            body[i].text == "#" && i + 1 < body.size() && findParameter(definition, body[i + 1]) < arguments.size();
        Token single = body[i];
        single.offset = name.offset;
        single.isConditional = name.isConditional;
        const size_t parameter = findParameter(definition, body[isStringified ? ++i : i]);
        TokenSpan operand(&single, 1);
        if (isStringified) {
            single = stringify(arguments[parameter], single);
        } else if (parameter < arguments.size() && (isPasted || getText(body, i + 1) == "##")) {
            operand = arguments[parameter];
        } else if (parameter < arguments.size()) {
            if (++depth_ > maxArgumentDepth)
                throw SourceError{name.offset, formatText("macro calls nest more than {} deep", maxArgumentDepth)};
            if (!expanded[parameter])
                expanded[parameter] = expand(arguments[parameter], isCondition);
            --depth_;
            operand = *expanded[parameter];
        }
        countWork(operand.size() + 1, name.offset);
        // GNU's `, ## __VA_ARGS__` drops the comma before an empty list, and pastes nothing.
        const bool followsComma = isPasted && hasLeftOperand && output.back().text == "," && definition.isVariadic &&
                                  parameter + 1 == arguments.size();
        if (followsComma && operand.empty())
            output.pop_back();
        const bool pastes = isPasted && hasLeftOperand && !followsComma && !operand.empty();
        if (pastes)
            output.back() = paste(output.back(), operand[0]);
        const size_t first = output.size();
        output.insert(output.end(), operand.begin() + (pastes ? 1 : 0), operand.end());
        if (!pastes && first < output.size())
            output[first].hasLeadingSpace = first == 0 ? name.hasLeadingSpace : single.hasLeadingSpace;
        hasLeftOperand = !operand.empty() || (isPasted && hasLeftOperand && !followsComma);
    }
    return output;
}

Token Expander::paste(Token left, Token right) {
    const auto resolve = [&](Token& token, std::string_view prefix, std::string_view suffix) {
        if (const auto value = hooks_.chooseValue ? hooks_.chooseValue(token, prefix, suffix) : std::nullopt)
            token = makeToken(*value, CToken::Kind::Number, token);
    };
    if (left.isVariable)
        resolve(left, "", right.isVariable ? "" : right.text);
    if (right.isVariable)
        resolve(right, left.isVariable ? "" : left.text, "");
    if (left.isVariable || right.isVariable) {
        Token deferred = makeToken(formatText("ls_paste({}, {})", left.text, right.text), CToken::Kind::Name, left);
        deferred.isVariable = true;
        return deferred;
    }
    Token pasted = makeToken(std::string(left.text).append(right.text), left.kind, left);
    const Tokens parts = tokenize(pasted.text);
    if (parts.size() != 1 || parts[0].text != pasted.text)
        throw SourceError{left.offset, formatText("pasting '{}' and '{}' gives no valid token", left.text, right.text)};
    pasted.kind = parts[0].kind;
    return pasted;
}

Token Expander::stringify(TokenSpan tokens, const Token& origin) {
    const bool isDeferred = std::ranges::any_of(tokens, &Token::isVariable);
    std::string text;
    for (const Token& token : tokens) {
        text += token.hasLeadingSpace && !text.empty() ? " " : "";
        for (const char c : token.text) {
            if (!isDeferred && token.kind == CToken::Kind::Literal && (c == '"' || c == '\\'))
                text += '\\';
            text += c;
        }
    }
    return makeToken(isDeferred ? formatText("ls_stringify({})", text) : formatText("\"{}\"", text),
                     CToken::Kind::Literal, origin);
}

} // namespace ls::preprocessor
