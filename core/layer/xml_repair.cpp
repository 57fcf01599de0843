#include "core/layer/xml_repair.h"

#include "core/expr/budget.h"
#include "core/text/strings.h"

#include <pugixml.hpp>

#include <algorithm>

namespace ls {
namespace {

constexpr int mostRepairs = 6;
constexpr size_t innermostSuspects = 4;
constexpr size_t reparsedBytesPerItem = 128;
constexpr size_t noError = std::string::npos;

struct OpenElement {
    std::string name;
    size_t offset; ///< Of its name.
};

struct Attempt {
    size_t errorOffset = noError;
    std::string description;
    bool endTagsDiffer = false;
    std::vector<OpenElement> suspects; ///< The last element read and its ancestors, innermost first.
};

Attempt attemptParse(std::string buffer) {
    pugi::xml_document document;
    const pugi::xml_parse_result result = parseInPlace(document, buffer);
    if (result)
        return {};
    Attempt attempt{static_cast<size_t>(result.offset),
                    lowered(result.description()),
                    result.status == pugi::status_end_element_mismatch,
                    {}};
    const auto isElement = [](pugi::xml_node node) { return node.type() == pugi::node_element; };
    for (pugi::xml_node node = document.last_child(); node;) {
        if (isElement(node))
            attempt.suspects.push_back({node.name(), static_cast<size_t>(node.name() - buffer.data())});
        node = isElement(node) ? node.last_child() : node.previous_sibling();
    }
    std::ranges::reverse(attempt.suspects);
    return attempt;
}

/// Inserts its text and blanks its span, so that no byte of the source is lost from the count.
struct Repair {
    TextEdit edit;
    Span blame;
    std::string message;
    std::string fixTitle; ///< Empty if the repair only lets reading go on.

    std::string appliedTo(std::string text) const {
        return text.replace(edit.span.begin, edit.span.size(), edit.text + std::string(edit.span.size(), ' '));
    }
};

Span trimmedLine(const Source& text, size_t offset) {
    return text.trimmedLine(text.position(offset).line);
}

Repair insertion(size_t at, const std::string& text, Span blame, std::string message) {
    return {{{at, at}, text}, blame, std::move(message), "Add " + std::string(trimmed(text))};
}

/// Ways to finish a tag on the given line.
void addTagRepairs(const Source& text, Span line, std::vector<Repair>& repairs) {
    const std::string_view content = text.text(line);
    const size_t ending = content.ends_with("/>") ? 2 : content.ends_with('>') ? 1 : 0;
    const Span last{line.end - std::min<size_t>(1, line.size()), line.end};
    const std::string unquoted = "a value has no closing quote";
    if (std::ranges::count(content, '"') % 2 == 1) {
        // The quote may be missing before any later attribute on the line.
        for (size_t equals = content.find("=\""), tries = 0; equals != std::string_view::npos && tries < 12;
             equals = content.find("=\"", equals + 1), ++tries) {
            const size_t gap = content.rfind(' ', equals);
            if (gap != std::string_view::npos && std::ranges::count(content.substr(0, gap), '"') % 2 == 1)
                repairs.push_back(
                    insertion(line.begin + gap, "\"", {line.begin + gap - 1, line.begin + gap}, unquoted));
        }
        repairs.push_back(
            insertion(line.end - ending, ending > 0 ? "\"" : "\"/>", {last.begin - ending, line.end}, unquoted));
    }
    if (ending == 0) {
        for (const char* rest : {"/>", ">", "\"\"/>", "=\"\"/>"})
            repairs.push_back(
                insertion(line.end, content.ends_with('/') ? ">" : rest, last, "this tag is not finished"));
    }
}

Repair closingRepair(const Source& text, const OpenElement& element, Span errorLine, bool holdsElements) {
    const Span name{element.offset, element.offset + element.name.size()};
    const std::string message = formatText("<{}> is never closed", element.name);
    const std::string endTag = formatText("</{}>", element.name);
    const Span line = trimmedLine(text, element.offset);
    if (holdsElements)
        return insertion(errorLine.begin, endTag + "\n", name, message);
    return text.text(line).ends_with('>') ? insertion(line.end - 1, "/", name, message)
                                          : insertion(line.end, endTag, name, message);
}

/// Where an end tag nearly matches an open element, one of the two names is misspelt.
void addRenamings(const Source& text, const Attempt& attempt, const NameTest& isKnown, std::vector<Repair>& repairs) {
    const size_t begin = std::min(attempt.errorOffset, text.text().size());
    const auto nameEnd =
        std::find_if_not(text.text().begin() + static_cast<ptrdiff_t>(begin), text.text().end(), isNamePart);
    const Span endSpan{begin, static_cast<size_t>(nameEnd - text.text().begin())};
    const std::string endName(text.text(endSpan));
    for (size_t i = 0; i < std::min(attempt.suspects.size(), innermostSuspects); ++i) {
        const OpenElement& element = attempt.suspects[i];
        if (endName == element.name || !nearest(endName, {element.name}))
            continue;
        const bool blamesStart = isKnown && isKnown(endName) && !isKnown(element.name);
        const Span blame = blamesStart ? Span{element.offset, element.offset + element.name.size()} : endSpan;
        const std::string& meant = blamesStart ? endName : element.name;
        repairs.push_back(
            {{blame, meant}, blame, formatText("<{}> ends with </{}>", element.name, endName), "Change to " + meant});
    }
}

std::vector<Repair> candidates(const Source& text, const Attempt& attempt, const NameTest& holdsElements,
                               const NameTest& isKnown) {
    std::vector<Repair> repairs;
    const Span errorLine = trimmedLine(text, attempt.errorOffset);
    const Span tagLine = attempt.suspects.empty() ? errorLine : trimmedLine(text, attempt.suspects[0].offset);
    if (!attempt.endTagsDiffer)
        addTagRepairs(text, tagLine, repairs);
    if (!attempt.endTagsDiffer && tagLine != errorLine)
        addTagRepairs(text, errorLine, repairs);
    if (attempt.endTagsDiffer)
        addRenamings(text, attempt, isKnown, repairs);
    const Span end{text.text().size(), text.text().size()};
    for (size_t i = 0; attempt.endTagsDiffer && i < std::min(attempt.suspects.size(), innermostSuspects); ++i) {
        const OpenElement& element = attempt.suspects[i];
        repairs.push_back(closingRepair(text, element, errorLine, holdsElements(element.name)));
        if (holdsElements(element.name))
            repairs.push_back(closingRepair(text, element, end, true));
    }
    if (attempt.endTagsDiffer && text.text(errorLine).starts_with("</"))
        repairs.push_back({{errorLine, ""}, errorLine, "this end tag matches no open element", ""});
    const size_t at = std::min(attempt.errorOffset, end.begin);
    const std::string message = "this is not well-formed XML: " + attempt.description;
    repairs.push_back({{errorLine, ""}, {at, std::max(at, errorLine.end)}, message, ""});
    repairs.push_back({{tagLine, ""}, tagLine, message, ""});
    return repairs;
}

void report(const Repair& repair, const SourcePtr& source, MendedXml& mended) {
    const auto inSource = [&](Span span) {
        return Span{mended.sourceOffset(span.begin), mended.sourceOffset(span.end)};
    };
    Diagnostic error = errorAt(source, inSource(repair.blame), {code::xmlSyntax, repair.message});
    if (!repair.fixTitle.empty())
        error.fix = Fix{repair.fixTitle, {inSource(repair.edit.span), repair.edit.text}};
    // A dropped line may have defined anything, so nothing else can be trusted.
    mended.guessedLines.push_back(repair.edit.text.empty() ? Span{0, source->text().size()}
                                                           : source->lineAround(error.span.begin));
    mended.errors.push_back(std::move(error));
}

} // namespace

pugi::xml_parse_result parseInPlace(pugi::xml_document& document, std::string& buffer) {
    // The terminator is included because the parser overwrites the last byte that it is given.
    return document.load_buffer_inplace(buffer.data(), buffer.size() + 1, pugi::parse_cdata | pugi::parse_fragment,
                                        pugi::encoding_utf8);
}

size_t MendedXml::sourceOffset(size_t offset) const {
    for (auto inserted = insertions.rbegin(); inserted != insertions.rend(); ++inserted)
        offset -= std::clamp(offset, inserted->begin, inserted->end) - inserted->begin;
    return offset;
}

MendedXml mendXml(const SourcePtr& source, const NameTest& holdsElements, const NameTest& isKnown) {
    MendedXml mended{.text = source->text()};
    Attempt attempt = attemptParse(mended.text);
    for (int count = 0; attempt.errorOffset != noError && count < mostRepairs; ++count) {
        const Source text({}, mended.text);
        const std::vector<Repair> repairs = candidates(text, attempt, holdsElements, isKnown);
        const Repair* best = nullptr;
        size_t furthest = text.lineAround(attempt.errorOffset).end;
        for (const Repair& repair : repairs) {
            chargeItems(mended.text.size() / reparsedBytesPerItem, source,
                        source->lineAround(mended.sourceOffset(attempt.errorOffset)));
            Attempt next = attemptParse(repair.appliedTo(mended.text));
            const size_t reach = next.errorOffset -
                                 std::min(next.errorOffset, next.errorOffset == noError ? 0 : repair.edit.text.size());
            if (reach > furthest) {
                furthest = reach;
                best = &repair;
                attempt = std::move(next);
            }
        }
        report(best ? *best : repairs[repairs.size() - 2], source, mended);
        if (!best)
            break;
        mended.insertions.push_back({best->edit.span.begin, best->edit.span.begin + best->edit.text.size()});
        mended.text = best->appliedTo(std::move(mended.text));
    }
    return mended;
}

} // namespace ls
