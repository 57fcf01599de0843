#include "core/simplegpu/custom_layer.h"

#include "core/layer/xml_edits.h"
#include "core/simplegpu/refusals.h"
#include "core/simplegpu/vocabulary.h"
#include "core/simplegpu/work_sizes.h"
#include "core/text/strings.h"

#include <algorithm>
#include <map>

namespace ls::simplegpu {
namespace {

constexpr int highestIndex = 255;

std::optional<std::string> meantBy(const std::string& word, const std::vector<std::string>& known) {
    const auto same =
        std::ranges::find_if(known, [&](const std::string& each) { return sameIgnoringCase(each, word); });
    return same != known.end() ? *same : nearest(word, known);
}

class LayerReader {
public:
    LayerReader(const SourcePtr& source, CustomLayer& layer) : source_(source), layer_(layer) {}

    void read(XmlElement& element) {
        if (auto refusal = refusalOfLayer(source_, element)) {
            layer_.diagnostics.push_back(std::move(*refusal));
            layer_.isReadable = false;
            return;
        }
        check(element, vocabulary()[0]);
        word(element, "type", {"SimpleGPU"});
        for (const XmlElement& child : element.children)
            readPart(child);
        for (const auto& [part, name] : {std::pair(layer_.kernel, "Kernel"), {layer_.buffers, "Buffers"}}) {
            if (!part)
                error(element.nameSpan, code::incomplete, formatText("<CustomLayer> needs a <{}>", name));
        }
    }

private:
    /// Afterwards an element that OpenVINO would skip has no name.
    void check(XmlElement& element, const ElementRule& rule) {
        checkAttributes(element, rule);
        if (rule.name == setupName)
            return;
        std::vector<std::string> known;
        for (const ElementRule& each : vocabulary()) {
            if (each.parent == rule.name)
                known.push_back(each.name);
        }
        std::set<std::string> seen;
        for (XmlElement& child : element.children) {
            if (std::ranges::count(known, child.name) == 0)
                reportUnknown(child, element, known);
            const auto childRule = std::ranges::find(vocabulary(), child.name, &ElementRule::name);
            if (childRule == vocabulary().end())
                continue;
            if (seen.insert(child.name).second || childRule->repeats) {
                check(child, *childRule);
                continue;
            }
            warning(child.nameSpan, code::ignored, formatText("OpenVINO reads only the first <{}>", child.name)).fix =
                Fix{"Remove this one", removeElement(*source_, child)};
            child.name.clear();
        }
    }

    /// A misspelt part that the layer cannot do without is an error, and is read as it was meant.
    void reportUnknown(XmlElement& child, const XmlElement& parent, const std::vector<std::string>& known) {
        const auto meant = meantBy(child.name, known);
        const bool isNeeded =
            meant == "Tensor" || ((meant == "Kernel" || meant == "Buffers" || meant == "Source") &&
                                  std::ranges::count(parent.children, *meant, &XmlElement::name) == 0);
        Diagnostic& diagnostic = warning(child.nameSpan, isNeeded ? code::unknownName : code::ignored,
                                         formatText("OpenVINO skips <{}> without a word{}", child.name,
                                                    meant ? formatText("; did you mean <{}>?", *meant) : ""));
        if (meant)
            diagnostic.fix = Fix{"Change to " + *meant, renameElement(*source_, child, *meant)};
        if (meant == "WorkSizes")
            diagnostic.notes.emplace_back("it then launches one work-item for each output element, in one dimension");
        if (isNeeded)
            diagnostic.severity = Severity::Error;
        child.name = isNeeded ? *meant : "";
    }

    void checkAttributes(XmlElement& element, const ElementRule& rule) {
        std::vector<std::string> known = rule.required;
        known.insert(known.end(), rule.optional.begin(), rule.optional.end());
        for (XmlAttribute& attribute : element.attributes) {
            if (holdsExpression(rule.name, attribute.name) && !attribute.text().empty())
                attribute.tree = parseExpression(source_, attribute.value);
            if (std::ranges::count(known, attribute.name) > 0)
                continue;
            const auto meant =
                rule.name == "Define" && attribute.name == "value" ? "default" : meantBy(attribute.name, known);
            Diagnostic& diagnostic = warning(attribute.nameSpan, code::ignored,
                                             formatText("OpenVINO skips the attribute '{}'{}", attribute.name,
                                                        meant ? formatText("; did you mean '{}'?", *meant) : ""));
            if (!meant || element.find(*meant))
                continue;
            diagnostic.fix = Fix{"Change to " + *meant, {attribute.nameSpan, *meant}};
            if (std::ranges::count(rule.required, *meant) > 0) {
                diagnostic.severity = Severity::Error;
                diagnostic.code = code::unknownName;
                attribute.name = *meant;
            }
        }
        for (const std::string& name : rule.required) {
            if (!element.value(name).empty())
                continue;
            Diagnostic& diagnostic = error(element.spanOf(name), code::incomplete,
                                           formatText("<{}> needs the attribute '{}'", rule.name, name));
            if (rule.parent.empty() && name != "name")
                diagnostic.fix = Fix{"Add it", setAttribute(element, name, name == "type" ? "SimpleGPU" : "1")};
        }
    }

    void readPart(const XmlElement& part) {
        if (part.name == "Kernel") {
            layer_.kernel = &part;
            for (const XmlElement& child : part.children) {
                if (!child.name.empty() && !child.value(child.name == "Source" ? "filename" : "name").empty())
                    (child.name == "Source" ? layer_.sources : layer_.defines).push_back(&child);
            }
            if (layer_.sources.empty() && !layer_.hasGaps)
                error(part.nameSpan, code::incomplete, "<Kernel> needs a <Source>");
        } else if (part.name == "Buffers") {
            layer_.buffers = &part;
            for (const XmlElement& child : part.children)
                readBound(child);
        } else if (part.name == "WorkSizes") {
            layer_.workSizes = &part;
            checkWorkSizes(source_, layer_);
        } else if (part.name == "CompilerOptions") {
            layer_.options = &part;
        } else if (part.name == setupName) {
            layer_.setup = &part;
        }
    }

    void readBound(const XmlElement& element) {
        if (element.name.empty())
            return;
        const auto argument = index(element, "arg-index");
        if (element.name == "Data") {
            if (argument && !element.value("name").empty())
                layer_.bounds.push_back({&element, Bound::Kind::Data, *argument});
            return;
        }
        const auto port = index(element, "port-index");
        const auto kind = word(element, "type", {"input", "output", "internal"});
        const auto format =
            word(element, "format", {"BFYX", "BYXF", "FYXB", "YXFB", "ANY", "bfyx", "byxf", "fyxb", "yxfb", "any"})
                .value_or(0) %
            5;
        if (!argument || !port || !kind)
            return;
        const Bound bound{&element, static_cast<Bound::Kind>(*kind), *argument, *port,
                          format < layoutLetters.size() ? std::optional(static_cast<Layout>(format)) : std::nullopt};
        if (bound.kind == Bound::Kind::Internal && element.value("size").empty())
            error(element.nameSpan, code::incomplete, "an internal buffer needs a 'size', in elements");
        else
            layer_.bounds.push_back(bound);
    }

    std::optional<int> index(const XmlElement& element, std::string_view attribute) {
        if (element.value(attribute).empty())
            return std::nullopt;
        const XmlAttribute& found = *element.find(attribute);
        const auto number = parseNumber(found.text());
        if (!number || !isInteger(*number) || toDouble(*number) < 0 || toDouble(*number) > highestIndex) {
            error(found.span, code::badValue,
                  formatText("'{}' must be an integer from 0 to {}", attribute, highestIndex));
            return std::nullopt;
        }
        if (isBlank(found.value.text.back()))
            error(found.span, code::syntax, "OpenVINO refuses a blank after this number").fix =
                Fix{"Remove the blank", {found.span, std::string(found.text())}};
        return static_cast<int>(std::get<int64_t>(*number));
    }

    /// OpenVINO compares letter for letter, blanks included.
    std::optional<size_t> word(const XmlElement& element, std::string_view attribute,
                               const std::vector<std::string>& words) {
        const XmlAttribute* found = element.find(attribute);
        if (!found || (found->text().empty() && attribute == "type"))
            return std::nullopt;
        if (const auto exact = std::ranges::find(words, found->value.text); exact != words.end())
            return exact - words.begin();
        static const std::map<std::string, std::string> native{{"NCHW", "BFYX"}, {"NHWC", "BYXF"}};
        const auto alias = native.find(uppered(found->text()));
        const auto meant = meantBy(alias == native.end() ? std::string(found->text()) : alias->second, words);
        Diagnostic& diagnostic = error(found->span, code::unknownName,
                                       formatText("OpenVINO refuses the {} '{}'", attribute, found->value.text));
        diagnostic.notes.push_back(formatText("known here: {}", joinItems(words, ", ")));
        if (meant)
            diagnostic.fix = Fix{"Change to " + *meant, {found->span, *meant}};
        return std::nullopt;
    }

    Diagnostic& error(Span span, const char* errorCode, std::string message) {
        layer_.hasGaps = true;
        return layer_.diagnostics.emplace_back(errorAt(source_, span, {errorCode, std::move(message)}));
    }

    Diagnostic& warning(Span span, const char* errorCode, std::string message) {
        return layer_.diagnostics.emplace_back(warningAt(source_, span, {errorCode, std::move(message)}));
    }

    const SourcePtr& source_;
    CustomLayer& layer_;
};

void markReplaced(const SourcePtr& source, std::vector<CustomLayer>& layers) {
    std::map<std::string, const CustomLayer*> latest;
    for (const CustomLayer& layer : layers)
        latest[layer.name] = &layer;
    for (CustomLayer& layer : layers) {
        layer.isReplaced = !layer.name.empty() && latest[layer.name] != &layer;
        if (layer.isReplaced && layer.isReadable) {
            const int line = source->position(latest[layer.name]->element->nameSpan.begin).line;
            layer.diagnostics.push_back(warningAt(
                source, layer.element->spanOf("name"),
                {code::duplicate,
                 formatText("OpenVINO never uses this layer: the '{}' of line {} replaces it", layer.name, line)}));
        }
    }
}

} // namespace

std::vector<const Bound*> CustomLayer::distinct(Bound::Kind kind) const {
    std::vector<const Bound*> found;
    std::set<std::pair<int, std::string_view>> seen;
    for (const Bound& bound : bounds) {
        if (bound.kind == kind &&
            seen.emplace(bound.port, kind == Bound::Kind::Data ? bound.element->value("name") : "").second)
            found.push_back(&bound);
    }
    return found;
}

std::vector<CustomLayer> readCustomLayers(LayerFile& file) {
    unwrapLayers(file);
    std::vector<CustomLayer> layers;
    for (XmlElement& element : file.customLayers) {
        CustomLayer& layer = layers.emplace_back(CustomLayer{&element, std::string(element.value("name"))});
        LayerReader(file.source, layer).read(element);
    }
    markReplaced(file.source, layers);
    return layers;
}

} // namespace ls::simplegpu
