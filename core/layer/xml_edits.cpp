#include "core/layer/xml_edits.h"

#include "core/text/strings.h"

#include <algorithm>

namespace ls {
namespace {

size_t past(std::string_view text, std::string_view mark, size_t from) {
    const size_t at = text.find(mark, from);
    return at == std::string_view::npos ? text.size() : at + mark.size();
}

/// The `/>` of an empty element, else its end tag.
Span closingOf(const Source& source, const XmlElement& element) {
    const std::string_view text = source.text();
    size_t at = past(text, ">", element.tagSpan().end);
    if (text.substr(0, at).ends_with("/>"))
        return {at - 2, at};
    if (!element.children.empty())
        at = closingOf(source, element.children.back()).end;
    while ((at = text.find('<', at)) != std::string_view::npos) {
        const std::string_view rest = text.substr(at);
        if (rest.starts_with("</"))
            return {at, past(text, ">", at)};
        at = past(text, rest.starts_with("<!--") ? "-->" : rest.starts_with("<![CDATA[") ? "]]>" : "<", at);
    }
    return {text.size(), text.size()};
}

/// The blanks before this byte, if nothing else stands before it on its line.
std::optional<std::string_view> indentAt(const Source& source, size_t offset) {
    const std::string_view before = source.text({source.lineAround(offset).begin, offset});
    return std::ranges::all_of(before, isBlank) ? std::optional(before) : std::nullopt;
}

} // namespace

std::string_view lineEndOf(const Source& source) {
    return source.text().find("\r\n") == std::string::npos ? "\n" : "\r\n";
}

Span extentOf(const Source& source, const XmlElement& element) {
    return {std::max<size_t>(element.nameSpan.begin, 1) - 1, closingOf(source, element).end};
}

TextEdit renameElement(const Source& source, const XmlElement& element, std::string_view name) {
    const Span closing = closingOf(source, element);
    if (!source.text(closing).starts_with(formatText("</{}", source.text(element.nameSpan))))
        return {element.nameSpan, std::string(name)};
    return {{element.nameSpan.begin, closing.begin + 2 + element.nameSpan.size()},
            formatText("{0}{1}{0}", name, source.text({element.nameSpan.end, closing.begin + 2}))};
}

TextEdit removeElement(const Source& source, const XmlElement& element) {
    const Span extent = extentOf(source, element);
    if (!indentAt(source, extent.begin) || source.lineAround(extent.end).end != extent.end)
        return {extent, ""};
    return {{source.lineAround(extent.begin).begin, past(source.text(), "\n", extent.end)}, ""};
}

TextEdit appendChildren(const Source& source, const XmlElement& parent, const std::vector<std::string>& lines) {
    const std::string lineEnd(lineEndOf(source));
    const std::string outer(indentAt(source, extentOf(source, parent).begin).value_or(""));
    const std::string_view inner =
        parent.children.empty() ? "" : indentAt(source, extentOf(source, parent.children[0]).begin).value_or("");
    const std::string step(inner.size() > outer.size() ? inner.substr(outer.size()) : "  ");
    std::string text;
    for (const std::string& line : lines)
        text.append(outer).append(step).append(line.starts_with('\t') ? step + line.substr(1) : line).append(lineEnd);
    const Span closing = closingOf(source, parent);
    if (source.text(closing) == "/>")
        return {closing, formatText(">{}{}{}</{}>", lineEnd, text, outer, source.text(parent.nameSpan))};
    if (const auto indent = indentAt(source, closing.begin))
        return {{closing.begin - indent->size(), closing.begin - indent->size()}, text};
    return {{closing.begin, closing.begin}, lineEnd + text + outer};
}

std::string escapedForXml(std::string_view text) {
    return replaced(replaced(replaced(replaced(text, "&", "&amp;"), "\"", "&quot;"), "<", "&lt;"), "]]>", "]]&gt;");
}

} // namespace ls
