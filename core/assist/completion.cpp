#include "core/assist/completion.h"

#include "core/assist/kernel_words.h"
#include "core/expr/access.h"
#include "core/expr/arithmetic.h"
#include "core/simplegpu/vocabulary.h"
#include "core/text/c_tokens.h"
#include "core/text/strings.h"

#include <algorithm>

namespace ls::assist {
namespace {

using Items = std::vector<Completion>;

std::vector<ElementWords> rulesAt(const Caret& caret, const XmlPlace& place) {
    if (pageOnElements(caret.analysis, place) == "layer-format.md")
        return elementWords();
    std::vector<ElementWords> rules;
    for (const simplegpu::ElementRule& rule : simplegpu::vocabulary())
        rules.push_back({rule.name, rule.parent, rule.required, rule.optional});
    return rules;
}

Items elementsAt(const Caret& caret, const XmlPlace& place) {
    std::string parent = place.ancestors.empty() ? "" : place.ancestors.back();
    if (parent == simplegpu::setupName)
        parent = "Layer";
    const std::vector<ElementWords> rules = rulesAt(caret, place);
    Items items;
    for (const ElementWords& rule : rules) {
        if (!sameIgnoringCase(rule.parent, parent))
            continue;
        Completion& item = items.emplace_back(
            Completion{rule.name, {}, introductionTo(pageOnElements(caret.analysis, place), rule.name)});
        if (place.isTagClosed || !place.attributes.empty())
            continue;
        // The whole tag, with the caret in its first value.
        std::string rest;
        for (const std::string& attribute : rule.required)
            rest += formatText(" {}=\"\"", attribute);
        const bool hasBody = rule.holdsText || std::ranges::count(rules, rule.name, &ElementWords::parent) > 0;
        rest += hasBody ? "></" + rule.name + ">" : rest.empty() ? " />" : "/>";
        const size_t cut = rest.find_first_of(rule.required.empty() ? " >" : "\"") + 1;
        item.afterLabel = rest.substr(0, cut);
        item.afterCaret = rest.substr(cut);
    }
    return items;
}

Items attributesAt(const Caret& caret, const XmlPlace& place) {
    Items items;
    const std::string page = pageOnElements(caret.analysis, place);
    for (const ElementWords& rule : rulesAt(caret, place)) {
        if (!sameIgnoringCase(rule.name, place.element))
            continue;
        for (const auto* names : {&rule.required, &rule.optional}) {
            for (const std::string& name : *names)
                items.push_back(
                    {name, names == &rule.required ? "required" : "", lookUp(page, name, rule.name).meaning});
        }
    }
    for (const Setting& setting : caret.analysis.settings) {
        if (place.element == "Case" || (place.element == "Preset" && setting.isOption))
            items.push_back({setting.name, setting.text, setting.help});
    }
    std::erase_if(items, [&](const Completion& item) { return std::ranges::count(place.attributes, item.label) > 0; });
    const bool hasValue = caret.source->text().substr(caret.word().end, 1) == "=";
    for (Completion& item : items)
        std::tie(item.afterLabel, item.afterCaret) = hasValue ? std::pair("", "") : std::pair("=\"", "\"");
    return items;
}

std::optional<Value> valueOfText(const Scope& scope, const std::string& text) {
    const Tree tree = parseExpression(text);
    return evaluate(tree, tree.root(), scope).value;
}

/// The start of the `a.b[c]` that ends at `end`.
size_t startOfOperand(std::string_view text, size_t first, size_t end) {
    int depth = 0;
    for (; end > first; --end) {
        const char c = text[end - 1];
        depth += c == ']' || c == ')' ? 1 : c == '[' || c == '(' ? -1 : 0;
        if (depth < 0 || (depth == 0 && !isNamePart(c) && std::string_view(".@[(").find(c) == std::string_view::npos))
            break;
    }
    return end;
}

Items membersAt(const Caret& caret, const XmlPlace& place, size_t dot) {
    const Scope& scope = caret.analysis.scope;
    const std::string object(caret.source->text({startOfOperand(caret.source->text(), place.value.begin, dot), dot}));
    const auto value = valueOfText(scope, object);
    Items items;
    for (const std::string& name : value ? memberNames(scope, *value) : std::vector<std::string>()) {
        const auto member = valueOfText(scope, formatText("{}.{}", object, name));
        items.push_back({name, member ? describe(*member, scope) : "", lookUp("expressions.md", "." + name).meaning});
    }
    return items;
}

Items entriesOf(const Analysis& analysis, bool isCalled) {
    Items items;
    for (const SourcePtr& source : analysis.kernelSources) {
        const CTokens tokens = tokenizeC(source->text());
        for (const KernelDefinition& kernel : findKernels(tokens)) {
            const Span signature{tokens[kernel.name].offset, tokens[kernel.body].offset};
            items.push_back({std::string(tokens[kernel.name].text), "kernel", singleSpaced(source->text(signature)),
                             isCalled ? "(" : "", isCalled ? ")" : ""});
        }
    }
    return items;
}

Items namesAt(const Caret& caret, const XmlPlace& place, size_t begin) {
    const Scope& scope = caret.analysis.scope;
    const bool isFirst = trimmed(caret.source->text({place.value.begin, begin})).empty();
    const bool hasCall = caret.source->text().substr(caret.word().end, 1) == "(";
    if (place.attribute == "call" && isFirst)
        return entriesOf(caret.analysis, !hasCall);
    Items items;
    if (pageOnElements(caret.analysis, place) != "layer-format.md") {
        for (const char* letter : {"B", "F", "Y", "X"})
            items.push_back({letter, {}, lookUp("simplegpu.md", letter).meaning});
        return items;
    }
    for (const std::string& name : knownNames(scope)) {
        const auto value = valueOfText(scope, name);
        const auto setting = std::ranges::find(caret.analysis.settings, name, &Setting::key);
        items.push_back({name, value ? describe(*value, scope) : "",
                         setting == caret.analysis.settings.end() ? "" : setting->legend + ". " + setting->help});
    }
    std::vector<std::pair<std::string, Term>> functions;
    for (const std::string& name : functionNames())
        functions.emplace_back(name, lookUp("expressions.md", name, "Functions"));
    for (const Term& term : termsOf("layer-format.md")) {
        if (place.attribute == "fill" && isFirst && term.section == "Fills" && term.isInTable)
            functions.emplace_back(term.name, term);
    }
    for (const auto& [name, term] : functions) {
        const bool opens = !hasCall && term.form != name;
        items.push_back({name, term.form, term.meaning, opens ? "(" : "", opens ? ")" : ""});
    }
    return items;
}

/// The analysis lists the words that it knows when it meets one that it does not. So it is given one.
Items wordsAt(const Caret& caret, const XmlPlace& place) {
    constexpr std::string_view nonsense = "qqqqqqqq", listing = "known here: ";
    Files files = caret.files;
    files.setOpenText(caret.source->path(), withEdits(caret.source->text(), {{place.value, std::string(nonsense)}}));
    Items items;
    for (const Diagnostic& diagnostic : analyse(caret.source->path(), files, caret.analysis.overrides).diagnostics) {
        for (const std::string_view note : diagnostic.notes) {
            if (diagnostic.span.begin != place.value.begin || !note.starts_with(listing))
                continue;
            for (const std::string_view word : splitList(note.substr(listing.size())))
                items.push_back(
                    {std::string(word), {}, lookUp(place.element == "Activation" ? "kernels.md" : "", word).meaning});
        }
    }
    for (const auto& name : allTypeNames()) {
        if ((place.attribute == "type" && items.empty()) || place.attribute == "types")
            items.push_back({std::string(name)});
    }
    return items;
}

Items filesAt(const Caret& caret, std::string_view folder) {
    constexpr size_t mostFiles = 500;
    std::error_code error;
    Items items;
    for (const auto& entry : std::filesystem::directory_iterator(caret.source->path().parent_path() / folder, error)) {
        const std::string name = entry.path().filename().string();
        if (!name.starts_with('.') && entry.path() != caret.source->path() && items.size() < mostFiles)
            items.push_back({name + (entry.is_directory(error) ? "/" : "")});
    }
    std::ranges::sort(items, {}, &Completion::label);
    return items;
}

Items valuesAt(const Caret& caret, const XmlPlace& place, Span& span) {
    const std::string& text = caret.source->text();
    if (place.attribute == "source" || place.attribute == "file" || place.attribute == "filename") {
        const std::string_view typed = caret.source->text({place.value.begin, caret.offset});
        span.begin = place.value.begin + typed.rfind('/') + 1;
        return filesAt(caret, typed.substr(0, typed.rfind('/') + 1));
    }
    if (place.attribute == "entry")
        return entriesOf(caret.analysis, false);
    if (!holdsExpression(place.element, place.attribute))
        return wordsAt(caret, place);
    if (text[span.begin - 1] == '.')
        return membersAt(caret, place, span.begin - 1);
    span.begin -= text[span.begin - 1] == '@' ? 1 : 0;
    return namesAt(caret, place, span.begin);
}

Items inXml(const Caret& caret, Span& span) {
    const XmlPlace place = placeInXml(caret.source->text(), caret.offset);
    switch (place.kind) {
    case XmlPlace::Kind::ElementName: return elementsAt(caret, place);
    case XmlPlace::Kind::AttributeName: return attributesAt(caret, place);
    case XmlPlace::Kind::Value: return valuesAt(caret, place, span);
    case XmlPlace::Kind::EndTag:
        if (place.ancestors.empty())
            return {};
        return {{place.ancestors.back(), {}, {}, place.isTagClosed ? "" : ">"}};
    default: return {};
    }
}

Items inKernel(const Caret& caret, Span span) {
    // A name stands in for what is to be typed. Within a comment or a string it makes no token of its own.
    const std::string text = withEdits(caret.source->text(), {{caret.word(), "_"}});
    const CTokens tokens = tokenizeC(text);
    const auto own = std::ranges::find(tokens, span.begin, &CToken::offset);
    if (own == tokens.end() || textAt(tokens, own - tokens.begin() - 1) == ".")
        return {};
    Items known;
    for (const auto& [name, definition] : macrosOnOffer(caret.analysis)) {
        const size_t after = std::min(definition.find(name) + name.size(), definition.size());
        const std::string rest = definition.starts_with("#define") ? definition.substr(after) : "";
        known.push_back({name, std::string(trimmed(rest.substr(0, rest.starts_with('(') ? rest.find(')') + 1 : 40))),
                         explainMacro(caret.analysis, name).meaning});
    }
    for (const Term& term : builtInsFor(caret.source->path()))
        known.push_back({term.name, term.form.substr(term.name.size()), term.meaning});
    // The file's own names first, the nearest above the caret foremost.
    Items items;
    for (auto token = own; token != tokens.begin();) {
        const auto described =
            (--token)->isName() ? std::ranges::find(known, token->text, &Completion::label) : known.end();
        if (token->isName())
            items.push_back(described == known.end() ? Completion{std::string(token->text)} : *described);
    }
    std::ranges::move(known, std::back_inserter(items));
    return items;
}

} // namespace

Completions complete(const Caret& caret) {
    Completions result{{caret.word().begin, caret.offset}};
    if (caret.isInPython() || (result.span.size() > 0 && isDigit(caret.source->text()[result.span.begin])))
        return result;
    Items items = caret.isInXml() ? inXml(caret, result.span) : inKernel(caret, result.span);
    const std::string_view typed = caret.source->text(result.span);
    const auto rank = [&](const Completion& item) {
        const size_t at = lowered(item.label).find(lowered(typed));
        const bool isOption = at == 1 && item.label[0] == '@';
        return item.label == typed                           ? 0
               : item.label.starts_with(typed)               ? 1
               : at == 0 || isOption                         ? 2
               : at != std::string::npos && typed.size() > 2 ? 3
                                                             : 4;
    };
    NameSet seen;
    for (Completion& item : items) {
        if (rank(item) < 4 && seen.insert(item.label).second)
            result.items.push_back(std::move(item));
    }
    std::ranges::stable_sort(result.items, {}, rank);
    return result;
}

} // namespace ls::assist
