#include "core/layer/xml.h"

#include "core/expr/budget.h"
#include "core/layer/xml_repair.h"
#include "core/text/strings.h"

#include <pugixml.hpp>

#include <algorithm>
#include <cstring>

namespace ls {
namespace {

constexpr int deepestElement = 64;
constexpr size_t maxAttributes = 1024;

/// The text of an entity such as `&lt;` or `&#10;`, by the parser's own rules.
std::string decodeEntity(std::string_view entity) {
    pugi::xml_document document;
    document.load_buffer(entity.data(), entity.size(), pugi::parse_escapes | pugi::parse_fragment, pugi::encoding_utf8);
    return document.child_value();
}

class Reader {
public:
    Reader(const SourcePtr& source, const MendedXml& mended, const char* buffer, XmlDocument& document)
        : source_(source), mended_(mended), buffer_(buffer), document_(document) {}

    void readChildren(pugi::xml_node parent, XmlElement& into, int depth) {
        for (const pugi::xml_node node : parent.children()) {
            if (node.type() == pugi::node_element)
                into.children.push_back(readElement(node, depth));
            else
                readText(node, into);
        }
    }

private:
    XmlElement readElement(pugi::xml_node node, int depth) {
        XmlElement element{.name = node.name(), .nameSpan = spanOf(node.name())};
        chargeItems(itemsPerXmlNode, source_, element.nameSpan);
        for (const pugi::xml_attribute attribute : node.attributes()) {
            if (!isInBuffer(attribute.value()))
                continue;
            if (element.attributes.size() == maxAttributes) {
                document_.errors.push_back(
                    errorAt(source_, spanOf(attribute.name()),
                            {code::tooLarge, formatText("an element has at most {} attributes", maxAttributes)}));
                break;
            }
            chargeItems(itemsPerXmlNode, source_, element.nameSpan);
            const std::string_view value = attribute.value();
            element.attributes.push_back(
                {attribute.name(),
                 spanOf(attribute.name()),
                 decoded(value),
                 spanOf(value),
                 {},
                 std::min(spanOf({value.data(), value.size() + 1}).end, source_->text().size())});
        }
        if (depth < deepestElement) {
            readChildren(node, element, depth + 1);
        } else if (document_.errors.empty()) {
            document_.errors.push_back(
                errorAt(source_, element.nameSpan,
                        {code::tooLarge, formatText("elements nest more than {} deep", deepestElement)}));
        }
        return element;
    }

    void readText(pugi::xml_node node, XmlElement& into) const {
        const std::string_view text = trimmed(node.value());
        if (text.empty())
            return;
        if (into.text.empty())
            into.textSpan = spanOf(text);
        into.text += node.type() == pugi::node_cdata ? node.value() : decoded(node.value()).text;
    }

    bool isInBuffer(const char* text) const { return text >= buffer_ && text <= buffer_ + mended_.text.size(); }

    Span spanOf(std::string_view text) const {
        const auto begin = static_cast<size_t>(text.data() - buffer_);
        return {mended_.sourceOffset(begin), mended_.sourceOffset(begin + text.size())};
    }

    ExpressionText decoded(std::string_view raw) const {
        const Span span = spanOf(raw);
        if (raw.find('&') == std::string_view::npos && span.size() == raw.size())
            return {std::string(raw), span.begin, {}};
        constexpr size_t longestEntity = 10;
        ExpressionText result;
        for (size_t i = 0; i < raw.size();) {
            const size_t length = raw[i] == '&' ? raw.substr(i, longestEntity).find(';') + 1 : 0;
            std::string piece = length > 0 ? decodeEntity(raw.substr(i, length)) : "";
            const bool isEntity = !piece.empty() && characterCount(piece) == 1;
            result.text += isEntity ? piece : std::string(1, raw[i]);
            result.offsets.resize(result.text.size(), spanOf(raw.substr(i)).begin);
            i += isEntity ? length : 1;
        }
        result.offsets.push_back(span.end);
        return result;
    }

    const SourcePtr& source_;
    const MendedXml& mended_;
    const char* buffer_;
    XmlDocument& document_;
};

} // namespace

std::string_view XmlAttribute::text() const {
    return trimmed(value.text);
}

const XmlAttribute* XmlElement::find(std::string_view attribute) const {
    const auto found = std::ranges::find(attributes, attribute, &XmlAttribute::name);
    return found == attributes.end() ? nullptr : &*found;
}

std::string_view XmlElement::value(std::string_view attribute) const {
    const XmlAttribute* found = find(attribute);
    return found ? found->text() : std::string_view();
}

Span XmlElement::spanOf(std::string_view attribute) const {
    const XmlAttribute* found = find(attribute);
    return found ? found->span : nameSpan;
}

Span XmlElement::tagSpan() const {
    return {nameSpan.begin, attributes.empty() ? nameSpan.end : attributes.back().end};
}

XmlDocument readXml(const SourcePtr& source, const NameTest& holdsElements, const NameTest& isKnown) {
    chargeText(source->text().size(), source, {});
    MendedXml mended = mendXml(source, holdsElements, isKnown);
    XmlDocument document{{}, std::move(mended.errors), std::move(mended.guessedLines)};
    std::string buffer = mended.text;
    pugi::xml_document parsed;
    parseInPlace(parsed, buffer);
    XmlElement top;
    Reader(source, mended, buffer.data(), document).readChildren(parsed, top, 0);
    document.roots = std::move(top.children);
    if (!top.text.empty() && document.errors.empty())
        document.errors.push_back(
            errorAt(source, top.textSpan, {code::xmlSyntax, "this text stands outside every element"}));
    return document;
}

TextEdit setAttribute(const XmlElement& element, std::string_view attribute, std::string_view value) {
    std::string text = replaced(replaced(replaced(value, "&", "&amp;"), "\"", "&quot;"), "'", "&apos;");
    if (const XmlAttribute* found = element.find(attribute))
        return {found->span, std::move(text)};
    const size_t end = element.tagSpan().end;
    return {{end, end}, formatText(" {}=\"{}\"", attribute, text)};
}

TextEdit removeAttribute(const XmlAttribute& attribute) {
    return {{attribute.nameSpan.begin - 1, attribute.end}, ""};
}

} // namespace ls
