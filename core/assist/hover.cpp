#include "core/assist/hover.h"

#include "core/assist/kernel_words.h"
#include "core/assist/symbols.h"
#include "core/text/c_tokens.h"
#include "core/text/strings.h"

#include <algorithm>

namespace ls::assist {
namespace {

std::string helpOnNode(const Analysis& analysis, const Tree& tree, int index) {
    const Node& node = tree[index];
    if (node.kind == Node::Kind::Member && !tree.text(index).starts_with("weights."))
        return lookUp("expressions.md", "." + node.name).meaning;
    if (node.kind == Node::Kind::Call) {
        const Term term = lookUp("expressions.md", node.name, "Functions");
        return term.isInTable ? term.form + ": " + term.meaning : "";
    }
    const auto setting = std::ranges::find(analysis.settings, tree.text(index), &Setting::key);
    if (setting == analysis.settings.end())
        return {};
    const std::string range =
        setting->min && setting->max ? formatText(", from {} to {}", toText(*setting->min), toText(*setting->max)) : "";
    return std::string(trimmed(formatText("{}{}. {}", setting->legend, range, setting->help)));
}

std::string withValue(const Analysis& analysis, const Expression& expression, int node) {
    std::string text = expression.tree().text(node);
    const auto& value = expression.trace.steps[node].value;
    if (!value)
        return text;
    const std::string plain = describe(*value, analysis.scope), formula = describe(*value, analysis.scope, true);
    return plain == text ? text : formatText("{} = {}{}", text, plain, formula == plain ? "" : " = " + formula);
}

Hover hoverInXml(const Caret& caret) {
    const XmlPlace place = placeInXml(caret.source->text(), caret.offset);
    const std::string page = pageOnElements(caret.analysis, place);
    if (place.kind == XmlPlace::Kind::ElementName || place.kind == XmlPlace::Kind::EndTag)
        return {"<" + place.element + ">", introductionTo(page, place.element)};
    const Expression* expression =
        place.kind == XmlPlace::Kind::Value ? caret.analysis.expressionAt(caret.offset) : nullptr;
    if (const int node = expression ? expression->tree().nodeAt(caret.offset) : -1; node >= 0)
        return {withValue(caret.analysis, *expression, node), helpOnNode(caret.analysis, expression->tree(), node)};
    if (place.attribute.empty())
        return {};
    return {place.attribute, lookUp(page, place.attribute, place.element).meaning};
}

Hover hoverInKernel(const Caret& caret) {
    const std::string name(caret.source->text(caret.word()));
    const CTokens tokens = tokenizeC(caret.source->text());
    if (!isName(name) || std::ranges::count(tokens, caret.word(), &CToken::span) == 0)
        return {};
    if (const auto argument = argumentFor(caret))
        return {withValue(caret.analysis, *argument->first, argument->second),
                "What the launch passes as " + name + "."};
    if (const auto macros = macrosOnOffer(caret.analysis); macros.contains(name))
        return {macros.at(name).empty() ? name : macros.at(name), explainMacro(caret.analysis, name).meaning};
    if (const auto definition = definitionAt(caret)) {
        const Source& source = *definition->source;
        const int line = source.position(definition->span.begin).line;
        return {std::string(source.text(source.trimmedLine(line))),
                formatText("{}, line {}", source.path().filename().string(), line)};
    }
    const std::vector<Term> builtIns = builtInsFor(caret.source->path());
    const auto term = std::ranges::find(builtIns, name, &Term::name);
    return term == builtIns.end() || term->meaning.empty() ? Hover() : Hover{term->form, term->meaning};
}

} // namespace

Hover hoverAt(const Caret& caret) {
    return caret.isInXml() ? hoverInXml(caret) : caret.isInPython() ? Hover() : hoverInKernel(caret);
}

} // namespace ls::assist
