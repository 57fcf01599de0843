#include "core/assist/mentions.h"

#include "core/text/strings.h"

#include <algorithm>

namespace ls::assist {
namespace {

using Kind = Symbol::Kind;

class MentionFinder {
public:
    explicit MentionFinder(const Source& source) : source_(source) {}

    void addElement(const XmlElement& element) {
        for (const XmlAttribute& attribute : element.attributes) {
            if (attribute.tree)
                addTree(*attribute.tree, attribute.name == "call");
            else
                addPlain(element, attribute);
        }
        if (element.name == "Error")
            addPlaceholders(element.textSpan);
        for (const XmlElement& child : element.children)
            addElement(child);
    }

    /// In a <Case>, a bare name means the option only if there is no such parameter.
    std::vector<Mention> finish() {
        for (const size_t index : ambiguous_) {
            if (std::ranges::none_of(
                    mentions_, [&](const Mention& m) { return m.isDefinition && m.symbol == mentions_[index].symbol; }))
                mentions_[index].symbol.kind = Kind::Option;
        }
        return std::move(mentions_);
    }

private:
    /// The name that the span begins with.
    void add(Kind kind, Span span, bool isDefinition = false) {
        const std::string& text = source_.text();
        while (span.begin < span.end && isBlank(text[span.begin]))
            ++span.begin;
        if (span.begin < span.end && text[span.begin] == '@')
            std::tie(kind, span.begin) = std::pair(Kind::Option, span.begin + 1);
        span.end = std::find_if_not(&text[span.begin], &text[span.end], isNamePart) - text.data();
        mentions_.push_back({{kind, std::string(source_.text(span))}, span, isDefinition});
    }

    void addTree(const Tree& tree, bool isCall) {
        for (const Node& node : tree.nodes) {
            if (node.kind == Node::Kind::Name || node.kind == Node::Kind::Option)
                add(Kind::Value, node.nameSpan);
            else if (node.kind == Node::Kind::Member && tree.text(node.children[0]) == "weights")
                add(Kind::Weights, node.nameSpan);
            else if (node.kind == Node::Kind::Call && isCall && &node == &tree.nodes.back())
                add(Kind::Code, node.nameSpan);
        }
    }

    void addPlain(const XmlElement& element, const XmlAttribute& attribute) {
        const std::string& tag = element.name;
        const bool isTensor = tag == "Input" || tag == "Output" || tag == "Scratch" || tag == "Weights";
        if (attribute.name == "name" && tag != "Case") {
            if (tag != "Layer" && tag != "CustomLayer" && tag != "Preset" && tag != "Data")
                add(tag == "Option"    ? Kind::Option
                    : tag == "Weights" ? Kind::Weights
                    : tag == "Define"  ? Kind::Code
                                       : Kind::Value,
                    attribute.span, true);
        } else if (tag == "Preset") {
            add(Kind::Option, attribute.nameSpan);
        } else if (tag == "Case" && attribute.name != "inputs") {
            ambiguous_.push_back(mentions_.size());
            add(Kind::Value, attribute.nameSpan);
        } else if (attribute.name == "entry" || attribute.name == "param" || (attribute.name == "type" && isTensor)) {
            add(attribute.name == "entry" ? Kind::Code : Kind::Value, attribute.span);
        }
    }

    void addPlaceholders(Span text) {
        for (size_t at = source_.text().find('{', text.begin); at < text.end; at = source_.text().find('{', at + 1))
            add(Kind::Value, {at + 1, text.end});
    }

    const Source& source_;
    std::vector<Mention> mentions_;
    std::vector<size_t> ambiguous_;
};

} // namespace

std::vector<Mention> mentionsInXml(const SourcePtr& source) {
    const LayerFile file = readLayerFile(source);
    MentionFinder finder(*source);
    if (file.root)
        finder.addElement(*file.root);
    for (const XmlElement& layer : file.customLayers)
        finder.addElement(layer);
    return finder.finish();
}

} // namespace ls::assist
