#include "core/text/prelude.h"

#include "core/text/strings.h"

#include <algorithm>

namespace ls {

void Vocabulary::add(const CTokens& tokens) {
    for (const CToken& token : tokens) {
        pastes_ = pastes_ || token.text == "##";
        if ((token.isName() || token.kind == CToken::Kind::Number) && !words_.contains(token.text))
            words_.emplace(token.text);
    }
}

bool Vocabulary::reaches(std::string_view name) const {
    if (!pastes_)
        return words_.contains(name);
    // Pasting can make any name that splits into known words.
    std::vector<bool> splits(name.size() + 1);
    splits[0] = true;
    for (size_t begin = 0; begin < name.size(); ++begin) {
        for (size_t end = begin + 1; splits[begin] && end <= name.size(); ++end)
            splits[end] = splits[end] || words_.contains(name.substr(begin, end - begin));
    }
    return splits.back();
}

bool Vocabulary::mayReachPart(std::string_view part) const {
    return pastes_ ||
           std::ranges::any_of(words_, [&](const std::string& word) { return word.find(part) != std::string::npos; });
}

void Prelude::add(std::vector<std::string> names, std::string text) {
    definitions_.push_back({std::move(names), std::move(text)});
}

void Prelude::define(const std::string& name, std::string_view value, std::string_view parameters) {
    std::string text = "#define " + name;
    text.append(parameters).append(" ").append(value).append("\n");
    definitions_.push_back({{name}, std::move(text), true});
}

void Prelude::addSections(std::string_view resource) {
    constexpr std::string_view marker = "\n//: ";
    for (size_t start = resource.find(marker); start != std::string_view::npos;) {
        const size_t names = start + marker.size();
        const size_t body = resource.find('\n', names) + 1;
        start = resource.find(marker, body - 1);
        add(splitWords(resource.substr(names, body - names)),
            std::string(trimmed(resource.substr(body, start - body))) + "\n");
    }
}

std::string Prelude::reachableFrom(Vocabulary vocabulary) const {
    std::vector<bool> reached(definitions_.size());
    const auto reaches = [&](const std::string& name) { return vocabulary.reaches(name); };
    for (bool grew = true; grew;) {
        grew = false;
        // Backwards, since definitions mostly use earlier ones: one pass then finds nearly all.
        for (size_t i = definitions_.size(); i-- > 0;) {
            if (reached[i] || std::ranges::none_of(definitions_[i].names, reaches))
                continue;
            reached[i] = grew = true;
            vocabulary.add(tokenizeC(definitions_[i].text));
        }
    }
    std::string macros, code;
    for (size_t i = 0; i < definitions_.size(); ++i) {
        if (reached[i])
            (definitions_[i].isMacro ? macros : code) += definitions_[i].text;
    }
    return macros + code;
}

} // namespace ls
