#include "core/text/c_tokens.h"

#include "core/text/strings.h"

#include <optional>

namespace ls {
namespace {

/// The length of the comment, blank or line splice at the start of `rest`.
size_t gapLength(std::string_view rest) {
    if (rest.starts_with("//")) {
        size_t end = 2;
        while (end < rest.size() && rest[end] != '\n' && rest[end] != '\r')
            end += rest[end] == '\\' ? std::max<size_t>(1, gapLength(rest.substr(end))) : 1;
        return end;
    }
    if (rest.starts_with("/*"))
        return std::min(rest.find("*/", 2), rest.size() - 2) + 2;
    if (rest.starts_with("\\\r\n"))
        return 3;
    if (rest.starts_with("\\\n"))
        return 2;
    return isBlank(rest[0]) ? 1 : 0;
}

std::pair<CToken::Kind, size_t> tokenAtStart(std::string_view rest) {
    size_t end = 1;
    if (isNameStart(rest[0])) {
        while (end < rest.size() && isNamePart(rest[end]))
            ++end;
        return {CToken::Kind::Name, end};
    }
    if (isDigit(rest[0]) || (rest[0] == '.' && rest.size() > 1 && isDigit(rest[1]))) {
        const auto isExponentSign = [&] {
            return (rest[end] == '+' || rest[end] == '-') &&
                   std::string_view("eEpP").find(rest[end - 1]) != std::string_view::npos;
        };
        while (end < rest.size() && (isNamePart(rest[end]) || rest[end] == '.' || isExponentSign()))
            ++end;
        return {CToken::Kind::Number, end};
    }
    if (rest[0] == '"' || rest[0] == '\'') {
        while (end < rest.size() && rest[end] != rest[0] && rest[end] != '\n')
            end += rest[end] == '\\' ? 2 : 1;
        return {CToken::Kind::Literal, std::min(end < rest.size() && rest[end] == '\n' ? end : end + 1, rest.size())};
    }
    return {CToken::Kind::Symbol, rest.starts_with("##") || rest.starts_with("->") ? 2 : 1};
}

std::vector<KernelDefinition::Parameter> parametersBetween(const CTokens& tokens, size_t open, size_t close) {
    std::vector<KernelDefinition::Parameter> parameters;
    size_t first = open + 1;
    for (size_t i = first; i <= close; ++i) {
        if (i < close && (tokens[i].text == "(" || tokens[i].text == "[")) {
            i = std::min(closingBracket(tokens, i), close - 1);
        } else if (i == close || tokens[i].text == ",") {
            if (i > first)
                parameters.push_back({first, i});
            first = i + 1;
        }
    }
    return parameters;
}

/// Moves `at` from a `kernel` keyword to the end of what it declares.
std::optional<KernelDefinition> readDefinition(const CTokens& tokens, size_t& at) {
    std::optional<KernelDefinition> found;
    const int directive = tokens[at].directive;
    for (; at + 1 < tokens.size() && tokens[at].text != ";" && tokens[at].directive == directive; ++at) {
        if (tokens[at].text == "{") {
            if (found)
                found->body = at;
            return found;
        }
        if (tokens[at + 1].text != "(")
            continue;
        const size_t close = closingBracket(tokens, at + 1);
        if (close < tokens.size() && tokens[at].isName() && !tokens[at].text.starts_with("__"))
            found = KernelDefinition{at, parametersBetween(tokens, at + 1, close), 0};
        at = close;
    }
    return std::nullopt;
}

} // namespace

CTokens tokenizeC(std::string_view text) {
    CTokens tokens;
    tokens.reserve(text.size() / 4);
    int directives = 0;
    bool inDirective = false, atLineStart = true;
    for (size_t offset = 0; offset < text.size();) {
        const std::string_view rest = text.substr(offset);
        if (rest[0] == '\n' || rest[0] == '\r') {
            inDirective = false;
            atLineStart = true;
        }
        if (const size_t gap = gapLength(rest)) {
            offset += gap;
            continue;
        }
        if (atLineStart && rest[0] == '#') {
            inDirective = true;
            ++directives;
        }
        atLineStart = false;
        const auto [kind, length] = tokenAtStart(rest);
        tokens.push_back({kind, rest.substr(0, length), offset, inDirective ? directives : 0});
        offset += length;
    }
    return tokens;
}

std::string_view textAt(const CTokens& tokens, size_t index) {
    return index < tokens.size() ? tokens[index].text : std::string_view();
}

bool startsDirective(const CTokens& tokens, size_t index, std::string_view name) {
    return index < tokens.size() && tokens[index].directive != 0 && textAt(tokens, index + 1) == name &&
           (index == 0 || tokens[index - 1].directive != tokens[index].directive);
}

size_t closingBracket(const CTokens& tokens, size_t open) {
    const std::string_view opener = tokens[open].text;
    const std::string_view closer = opener == "(" ? ")" : opener == "[" ? "]" : "}";
    int depth = 0;
    for (size_t i = open; i < tokens.size(); ++i) {
        depth += static_cast<int>(tokens[i].text == opener) - static_cast<int>(tokens[i].text == closer);
        if (depth == 0)
            return i;
    }
    return tokens.size();
}

std::string presumedPlace(const Source& program, int line) {
    for (int above = std::min(line - 1, program.position(program.text().size()).line); above > 0; --above) {
        const std::string_view text = program.text(program.line(above));
        const auto words = splitWords(text.starts_with("#line ") ? text : "");
        if (words.size() == 3)
            return words[2] + ":" + std::to_string(std::strtol(words[1].c_str(), nullptr, 10) + line - above - 1);
    }
    return "";
}

std::vector<KernelDefinition> findKernels(const CTokens& tokens) {
    std::vector<KernelDefinition> kernels;
    for (size_t i = 0; i < tokens.size(); ++i) {
        if (tokens[i].text != "kernel" && tokens[i].text != "__kernel" && tokens[i].text != "__global__")
            continue;
        if (auto definition = readDefinition(tokens, i))
            kernels.push_back(std::move(*definition));
    }
    return kernels;
}

} // namespace ls
