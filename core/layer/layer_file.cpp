#include "core/layer/layer_file.h"

#include "core/expr/budget.h"
#include "core/layer/xml_edits.h"
#include "core/simplegpu/vocabulary.h"
#include "core/text/c_tokens.h"
#include "core/text/strings.h"

#include <algorithm>
#include <map>

namespace ls {
namespace {

struct AttributeRule {
    std::string_view name;
    int flags = 0;
};

/// `typeChoice` holds an expression unless it is only names.
constexpr int required = 1, expression = 2, typeChoice = 4;

struct ElementRule {
    std::string_view name;
    std::string_view parent;
    std::vector<AttributeRule> attributes;
    bool holdsText = false;
};

/// The analysis compares some elements with all those of another kind, so these limits bound its time.
size_t getMaxElementCount(std::string_view name) {
    if (name == "Let" || name == "Require")
        return SIZE_MAX;
    return name == "Kernel" || name == "Fuses" ? 256 : 16384;
}

const std::vector<ElementRule>& vocabulary() {
    static const std::vector<ElementRule> rules{
        {"Layer", "", {{"name"}, {"version"}, {"types"}, {"group"}, {"flops", expression}}},
        {"Description", "Layer", {}, true},
        {"Input",
         "Layer",
         {{"name"},
          {"shape", expression},
          {"rank"},
          {"count"},
          {"type", typeChoice},
          {"file"},
          {"fill", expression},
          {"mean", expression},
          {"mean_op"},
          {"layout"}}},
        {"Parameter", "Layer", {{"name", required}, {"value", required}, {"type"}, {"choices"}, {"legend"}, {"help"}}},
        {"Option",
         "Layer",
         {{"name", required},
          {"type"},
          {"value"},
          {"legend"},
          {"min"},
          {"max"},
          {"step"},
          {"choices"},
          {"tune"},
          {"unit"},
          {"help"},
          {"group"},
          {"scale"}}},
        {"Preset", "Layer", {{"name", required}}},
        {"Case", "Layer", {{"inputs"}}},
        {"Count", "Layer", {{"name", required}}},
        {"Error", "Layer", {{"name", required}}, true},
        {"Let", "Layer", {{"name", required}, {"value", required | expression}}},
        {"Require", "Layer", {{"test", required | expression}}, true},
        {"Weights",
         "Layer",
         {{"name", required},
          {"dim", expression},
          {"internal", expression},
          {"type", typeChoice},
          {"file"},
          {"fill", expression}}},
        {"Output",
         "Layer",
         {{"name"}, {"dim", required | expression}, {"type", typeChoice}, {"fill", expression}, {"layout"}}},
        {"Scratch",
         "Layer",
         {{"name", required}, {"dim", required | expression}, {"type", typeChoice}, {"fill", expression}}},
        {"Activation", "Layer", {{"type", required}, {"alpha", expression}, {"alpha_right", expression}, {"fused"}}},
        {"Kernel",
         "Layer",
         {{"source", required}, {"types"}, {"layout"}, {"stepping", expression}, {"flags"}, {"if", expression}}},
        {"Define", "Kernel", {{"name", required}, {"value", required | expression}}},
        {"Launch",
         "Kernel",
         {{"call", required | expression},
          {"global", required | expression},
          {"local", expression},
          {"shared", expression},
          {"if", expression}}},
        {"Fuses", "Layer", {{"source", required}, {"inputs"}, {"outputs"}, {"each", expression}}},
        {"Origin", "Layer", {{"source", required}}},
        {"Reference", "Layer", {{"source", required}, {"rtol"}, {"atol"}}},
    };
    return rules;
}

template <class Rule>
const Rule* ruleNamed(const std::vector<Rule>& rules, std::string_view name) {
    const auto found = std::ranges::find_if(rules, [&](const Rule& rule) { return sameIgnoringCase(rule.name, name); });
    return found == rules.end() ? nullptr : &*found;
}

bool holdsElements(std::string_view name) {
    return simplegpu::holdsElements(name) || std::ranges::any_of(vocabulary(), [&](const ElementRule& rule) {
               return sameIgnoringCase(rule.parent, name);
           });
}

class VocabularyCheck {
public:
    explicit VocabularyCheck(LayerFile& file) : file_(file) {}

    void checkChildren(std::vector<XmlElement>& children, std::string_view parent) {
        for (XmlElement& child : children) {
            if (const ElementRule* rule = ruleFor(child, parent); rule && countElement(child, rule->name)) {
                check(child, *rule);
            } else {
                child.name.clear();
                file_.hasGaps = true;
            }
        }
        std::erase_if(children, [](const XmlElement& child) { return child.name.empty(); });
    }

private:
    /// For when something was dropped that may have defined anything.
    void ignoreOtherErrors() {
        file_.hasGaps = true;
        file_.guessedLines = {{0, file_.source->text().size()}};
    }

    /// False past the limit for elements of this name, which is reported once.
    bool countElement(const XmlElement& element, std::string_view name) {
        const size_t precedingCount = elementCounts_[name]++, limit = getMaxElementCount(name);
        if (precedingCount == limit) {
            error(element.nameSpan, code::tooLarge, formatText("a layer has at most {} <{}> elements", limit, name));
            ignoreOtherErrors();
        }
        return precedingCount < limit;
    }

    void check(XmlElement& element, const ElementRule& rule) {
        element.name = rule.name;
        const size_t reported = file_.diagnostics.size();
        NameSet seen;
        for (XmlAttribute& attribute : element.attributes) {
            checkAttribute(attribute, rule);
            if (!attribute.name.empty() && !seen.insert(attribute.name).second) {
                error(attribute.nameSpan, code::xmlSyntax, formatText("'{}' is given twice", attribute.name)).fix =
                    Fix{"Remove this one", removeAttribute(attribute)};
                attribute.name.clear();
            }
        }
        for (const AttributeRule& attribute : rule.attributes) {
            if ((attribute.flags & required) == 0 || element.find(attribute.name))
                continue;
            file_.hasGaps = true;
            if (file_.diagnostics.size() == reported)
                error(element.nameSpan, code::incomplete,
                      formatText("<{}> needs the attribute '{}'", rule.name, attribute.name));
        }
        if (!rule.holdsText && !element.text.empty()) {
            error(element.textSpan, code::xmlSyntax, formatText("<{}> holds no text; is a '<' missing?", rule.name));
            ignoreOtherErrors();
        }
        checkChildren(element.children, rule.name);
    }

    /// A misspelt element is read as the one that it most likely is, so that nothing else goes wrong because of it.
    const ElementRule* ruleFor(const XmlElement& element, std::string_view parent) {
        const ElementRule* rule = ruleNamed(vocabulary(), element.name);
        if (rule && rule->parent != parent) {
            error(element.nameSpan, code::unknownName,
                  rule->parent.empty() ? "a <Layer> cannot stand inside another element"
                                       : formatText("<{}> belongs directly inside <{}>", rule->name, rule->parent));
            return nullptr;
        }
        if (rule)
            return rule;
        std::vector<std::string> known;
        for (const ElementRule& each : vocabulary()) {
            if (each.parent == parent)
                known.emplace_back(each.name);
        }
        rule =
            ruleNamed(vocabulary(), unknown(element.nameSpan, formatText("unknown element <{}>", element.name), known));
        if (rule)
            file_.diagnostics.back().fix->edit = renameElement(*file_.source, element, rule->name);
        return rule;
    }

    void checkAttribute(XmlAttribute& attribute, const ElementRule& owner) {
        const AttributeRule* rule = ruleNamed(owner.attributes, attribute.name);
        if (!rule && owner.name == "Fuses")
            attribute.tree = parseExpression(file_.source, attribute.value);
        // The other attributes of these name settings.
        if (!rule && (owner.name == "Preset" || owner.name == "Case" || owner.name == "Fuses"))
            return;
        if (!rule) {
            std::vector<std::string> known(owner.attributes.size());
            std::ranges::transform(owner.attributes, known.begin(), &AttributeRule::name);
            const std::string message = formatText("<{}> has no attribute '{}'", owner.name, attribute.name);
            rule = ruleNamed(owner.attributes, unknown(attribute.nameSpan, message, known));
        }
        file_.hasGaps = file_.hasGaps || !rule;
        attribute.name = rule ? rule->name : "";
        const bool computesType = rule && (rule->flags & typeChoice) != 0 &&
                                  attribute.text().find_first_of(".?'\"(") != std::string_view::npos;
        if (computesType || (rule && (rule->flags & expression) != 0))
            attribute.tree = parseExpression(file_.source, attribute.value);
    }

    /// Reports an unknown name and gives the one that was probably meant, if any.
    std::string unknown(Span span, std::string message, const std::vector<std::string>& known) {
        Diagnostic& diagnostic = error(span, code::unknownName, std::move(message));
        suggest(diagnostic, known);
        if (!diagnostic.fix && !known.empty())
            diagnostic.notes.push_back(formatText("known here: {}", joinItems(known, ", ")));
        return diagnostic.fix ? diagnostic.fix->edit.text : "";
    }

    Diagnostic& error(Span span, const char* errorCode, std::string message) {
        Diagnostic diagnostic = errorAt(file_.source, span, {errorCode, std::move(message)});
        chargeDiagnostic(diagnostic);
        return file_.diagnostics.emplace_back(std::move(diagnostic));
    }

    LayerFile& file_;
    std::map<std::string_view, size_t> elementCounts_;
};

/// A later version may mean other things by the same words, so nothing more is read of it.
std::optional<Diagnostic> refusalOf(const XmlElement& root, const SourcePtr& source) {
    const XmlAttribute* attribute = ruleNamed(root.attributes, "version");
    if (!attribute || !sameIgnoringCase(root.name, "Layer"))
        return std::nullopt;
    const auto version = parseNumber(attribute->text());
    if (version && toDouble(*version) == formatVersion)
        return std::nullopt;
    return errorAt(source, attribute->span,
                   {code::version, formatText("this file has format version '{}', and this Layersmith reads version {}",
                                              attribute->text(), formatVersion)});
}

LayerFile parseLayerFile(const SourcePtr& source) {
    XmlDocument document = readXml(source, holdsElements, [](std::string_view name) {
        return ruleNamed(vocabulary(), name) || simplegpu::isElement(name);
    });
    LayerFile file{source, std::nullopt, std::move(document.errors), std::move(document.guessedLines)};
    if (simplegpu::isDialect(document.roots)) {
        file.customLayers = std::move(document.roots);
        return file;
    }
    if (const auto refusal = document.roots.empty() ? std::nullopt : refusalOf(document.roots[0], source)) {
        file.diagnostics.push_back(*refusal);
        return file;
    }
    VocabularyCheck(file).checkChildren(document.roots, "");
    if (document.roots.size() > 1)
        file.diagnostics.push_back(
            errorAt(source, document.roots[1].nameSpan, {code::duplicate, "a file holds one <Layer>"}));
    if (!document.roots.empty())
        file.root = std::move(document.roots[0]);
    else if (file.diagnostics.empty())
        file.diagnostics.push_back(errorAt(source, {}, {code::xmlSyntax, "this file holds no <Layer> element"}));
    return file;
}

} // namespace

LayerFile readLayerFile(const SourcePtr& source) {
    LayerFile file{source};
    if (auto exceeded = runWithBudget("layer", maxLayerItems, [&] { file = parseLayerFile(source); }))
        file.diagnostics.push_back(std::move(*exceeded));
    return file;
}

void checkAsLayerChildren(std::vector<XmlElement>& elements, LayerFile& file) {
    VocabularyCheck(file).checkChildren(elements, "Layer");
}

std::vector<ElementWords> elementWords() {
    std::vector<ElementWords> elements;
    for (const ElementRule& rule : vocabulary()) {
        elements.push_back({std::string(rule.name), std::string(rule.parent), {}, {}, rule.holdsText});
        for (const AttributeRule& attribute : rule.attributes)
            ((attribute.flags & required) != 0 ? elements.back().required : elements.back().optional)
                .emplace_back(attribute.name);
    }
    return elements;
}

bool holdsExpression(std::string_view element, std::string_view attribute) {
    if (simplegpu::holdsExpression(element, attribute))
        return true;
    const ElementRule* owner = ruleNamed(vocabulary(), element);
    const AttributeRule* rule = owner ? ruleNamed(owner->attributes, attribute) : nullptr;
    return rule ? (rule->flags & expression) != 0 : owner && owner->name == "Fuses";
}

} // namespace ls
