#include "core/preprocessor/preprocessor.h"

#include "core/preprocessor/condition.h"
#include "core/text/format.h"
#include "core/text/strings.h"

#include <algorithm>
#include <charconv>
#include <utility>

namespace ls::preprocessor {
namespace {

constexpr std::string_view callbackParameter = "ls_argument";
constexpr size_t maxConditionalDepth = 1024;

bool endsStatement(std::string_view text) {
    return isAnyOf(text, {";", "{", "}"});
}

} // namespace

Preprocessor::Preprocessor(const Source& source, TokenSpan tokens, const Options& options,
                           const Assumptions& assumptions)
    : source_(source), tokens_(tokens), options_(options), assumptions_(assumptions), macros_(options.environment),
      expander_(macros_, {std::bind_front(&Preprocessor::expandBuiltIn, this),
                          std::bind_front(&Preprocessor::chooseValue, this)}),
      lineMarks_{{1, {"program"}}} {}

Tokens Preprocessor::run() {
    for (size_t index = 0; index < tokens_.size(); ++index) {
        if (tokens_[index].directive != 0) {
            const TokenSpan directive = getDirective(tokens_, index);
            const std::string_view name = getText(directive, 1);
            if (opensConditional(name) || continuesConditional(name) || name == "endif")
                handleConditional(directive, index);
            else if (isActive() && !name.empty())
                handleDirective(directive);
            index += directive.size() - 1;
        } else if (isActive()) {
            unexpanded_.emplace_back(tokens_[index]).isConditional = keptDepth_ > 0;
            lastText_ = tokens_[index].text;
        }
    }
    if (!conditionals_.empty())
        throw SourceError{conditionals_.back().offset, "this #if has no #endif"};
    flush();
    return std::move(output_);
}

Location Preprocessor::locate(size_t offset) const {
    const int line = source_.lineNumber(offset);
    const LineMark& mark = *std::prev(std::ranges::upper_bound(lineMarks_, line, {}, &LineMark::sourceLine));
    return {mark.location.file, mark.location.line + line - mark.sourceLine, mark.location.markIndex};
}

bool Preprocessor::assume(const std::string& condition) const {
    const auto found = assumptions_.find(condition);
    if (found == assumptions_.end())
        throw UndecidedCondition{condition};
    return found->second;
}

void Preprocessor::handleConditional(TokenSpan directive, size_t index) {
    const std::string_view name = directive[1].text;
    if (opensConditional(name))
        conditionals_.push_back({.offset = directive[0].offset, .wasTaken = !isActive()});
    if (conditionals_.empty())
        throw SourceError{directive[0].offset, formatText("this #{} has no #if", name)};
    if (conditionals_.size() > maxConditionalDepth)
        throw SourceError{directive[0].offset, formatText("#if nests more than {} deep", maxConditionalDepth)};
    Conditional& conditional = conditionals_.back();
    if (name == "endif") {
        if (conditional.isKept) {
            keepDirective("#endif", directive[0]);
            --keptDepth_;
        }
        conditionals_.pop_back();
        return;
    }
    conditional.isActive = false;
    if (conditional.wasTaken)
        return;
    if (std::ranges::contains(directive, "__COUNTER__", &Token::text))
        flush();
    const Condition condition = evaluateCondition(directive, expander_);
    if (condition.value == false)
        return;
    if (conditional.isKept ||
        (!condition.value && !assumptions_.contains(condition.text) && choosesStatements(index))) {
        keepDirective((conditional.isKept ? "#elif " : "#if ") + condition.text, directive[0]);
        keptDepth_ += std::exchange(conditional.isKept, true) ? 0 : 1;
        conditional.isActive = true;
        conditional.wasTaken = condition.value.has_value();
    } else {
        conditional.isActive = conditional.wasTaken = condition.value || assume(condition.text);
    }
}

/// Whether the branches from the directive at `index` on hold only whole statements, and define no macro or type.
bool Preprocessor::choosesStatements(size_t index) const {
    std::string_view lastText = lastText_;
    int bracketDepth = 0;
    for (int depth = opensConditional(tokens_[index + 1].text) ? 0 : 1; index < tokens_.size(); ++index) {
        if (tokens_[index].directive == 0) {
            lastText = tokens_[index].text;
            bracketDepth += isAnyOf(lastText, {"(", "{"}) ? 1 : isAnyOf(lastText, {")", "}"}) ? -1 : 0;
            if (lastText == "typedef" || bracketDepth < 0)
                return false;
            continue;
        }
        const TokenSpan directive = getDirective(tokens_, index);
        const std::string_view name = getText(directive, 1);
        index += directive.size() - 1;
        depth += opensConditional(name) ? 1 : 0;
        const bool isBranchBoundary =
            depth == 1 && (opensConditional(name) || continuesConditional(name) || name == "endif");
        if (isAnyOf(name, {"define", "undef"}) || (isBranchBoundary && (bracketDepth != 0 || !endsStatement(lastText))))
            return false;
        if (name == "endif" && --depth == 0)
            return true;
    }
    return false;
}

void Preprocessor::handleDirective(TokenSpan directive) {
    const std::string_view name = directive[1].text;
    if (name == "define" || name == "undef") {
        Macro macro = parseMacroDirective(directive);
        if (macros_.find(directive[2].text).isVariable())
            keepDirective(formatText("#undef {}", directive[2].text), directive[0]);
        flush();
        macros_.set(directive[2].text, std::move(macro));
    } else if (name == "line" || directive[1].kind == CToken::Kind::Number) {
        addLineMark(directive);
    } else if (name == "pragma") {
        if (isAnyOf(getText(directive, 2), {"push_macro", "pop_macro"}))
            throw SourceError{directive[2].offset, formatText("'#pragma {}' is not supported", directive[2].text)};
        const bool takesExpression = getText(directive, 2) == "unroll";
        const TokenSpan words = directive.subspan(2);
        keepDirective("#pragma " + joinTokens(takesExpression ? TokenSpan(expander_.expand(words)) : words),
                      directive[0]);
    } else {
        const Token& last = directive.back();
        keepDirective(std::string(source_.text({directive[0].offset, last.offset + last.text.size()})), directive[0]);
    }
}

void Preprocessor::addLineMark(TokenSpan directive) {
    const Tokens operands = expander_.expand(directive.subspan(directive[1].isName() ? 2 : 1));
    const std::string_view digits = getText(operands, 0), file = getText(operands, 1);
    Location location{file.size() < 2 ? lineMarks_.back().location.file : file.substr(1, file.size() - 2), 0,
                      lineMarks_.size()};
    if (std::from_chars(digits.data(), digits.data() + digits.size(), location.line).ec != std::errc() ||
        location.line > INT32_MAX / 2)
        throw SourceError{directive[0].offset, "#line needs a line number"};
    lineMarks_.push_back({source_.lineNumber(directive.back().offset) + 1, location});
}

void Preprocessor::keepDirective(const std::string& text, const Token& origin) {
    unexpanded_.push_back(expander_.makeToken(text + "\n", CToken::Kind::Literal, origin));
}

void Preprocessor::flush() {
    Tokens tokens = expander_.expand(std::exchange(unexpanded_, {}));
    for (size_t i = 0; i < tokens.size(); ++i) {
        const bool hasOneArgument = getText(tokens, i + 1) == "(" && getText(tokens, i + 3) == ")";
        if (tokens[i].isVariable && hasOneArgument) {
            const auto definition = macros_.find(tokens[i + 2].text).definition;
            if (definition && definition->parameters) {
                addCallback(tokens[i + 2], definition->parameters->size() + (definition->isVariadic ? 1 : 0));
                tokens[i + 2].text = "ls_callback";
            }
        }
        output_.push_back(tokens[i]);
    }
}

/// A variable macro may invoke the macro that it is passed, so the compiler gets that one's expansion as `ls_callback`.
void Preprocessor::addCallback(const Token& macroName, size_t parameterCount) {
    const auto make = [&](std::string text, CToken::Kind kind = CToken::Kind::Symbol) {
        return expander_.makeToken(std::move(text), kind, macroName);
    };
    if (macros_.find(macroName.text).definition->isVariadic)
        parameterCount = 2; // as NAME_EACH passes
    Tokens call{make("(")};
    for (size_t index = 0; index < parameterCount; ++index) {
        if (index > 0)
            call.push_back(make(","));
        call.emplace_back(make(formatText("{}{}", callbackParameter, index), CToken::Kind::Name)).isVariable = true;
    }
    call.push_back(make(")"));
    output_.push_back(make("#undef ls_callback\n", CToken::Kind::Literal));
    output_.push_back(make("#define ls_callback" + joinTokens(call) + " ", CToken::Kind::Literal));
    call.insert(call.begin(), macroName);
    output_.append_range(expander_.expand(call));
    output_.push_back(make("\n", CToken::Kind::Literal));
}

std::optional<std::string> Preprocessor::expandBuiltIn(const Token& token) {
    if (token.text == "__LINE__")
        return toText(locate(token.offset).line);
    if (token.text == "__FILE__")
        return formatText("\"{}\"", locate(token.offset).file);
    return token.text == "__COUNTER__" ? std::optional(toText(counter_++)) : std::nullopt;
}

/// A pasted name may be a macro or a type, so each integer that completes a name of the program is a case of its own.
std::optional<std::string> Preprocessor::chooseValue(const Token& token, std::string_view prefix,
                                                     std::string_view suffix) const {
    if (!isName(token.text) || token.text.starts_with(callbackParameter))
        return std::nullopt;
    const std::vector<std::string> builtIn = options_.listBuiltInInfixes(prefix, suffix);
    NameSet values(builtIn.begin(), builtIn.end());
    for (const Token& candidate : tokens_) {
        const std::string_view name = candidate.isName() ? candidate.text : "";
        for (size_t begin = 1; begin < name.size(); ++begin) {
            const size_t end = std::min(name.find_first_not_of("0123456789", begin), name.size());
            const bool matches = prefix.empty() ? !suffix.empty() && name.substr(end).starts_with(suffix)
                                                : name.substr(0, begin).ends_with(prefix);
            if (matches && end > begin && (name[begin] != '0' || end == begin + 1))
                values.emplace(name.substr(begin, end - begin));
        }
    }
    for (const std::string& value : values) {
        if (assume(formatText("{} == {}", token.text, value)))
            return value;
    }
    return std::nullopt;
}

} // namespace ls::preprocessor
