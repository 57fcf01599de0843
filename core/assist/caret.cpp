#include "core/assist/caret.h"

#include "core/simplegpu/vocabulary.h"
#include "core/text/strings.h"

#include <algorithm>

namespace ls::assist {
namespace {

size_t endOfXmlName(std::string_view text, size_t at) {
    while (at < text.size() && (isNamePart(text[at]) || text[at] == '-'))
        ++at;
    return at;
}

/// A value that lacks its closing quote ends with its line.
Span valueAfter(std::string_view text, size_t quote) {
    const size_t close = std::min(text.find(text[quote], quote + 1), text.size());
    const size_t lineEnd = std::min(text.find('\n', quote), text.size());
    const bool isRunaway = close > lineEnd && (close == text.size() || text[close - 1] == '=');
    return {quote + 1, isRunaway ? lineEnd : close};
}

/// Reads the tag that opens at `at`, and notes what of it lies at `offset`. Gives where the tag ends.
size_t readTag(std::string_view text, size_t at, size_t offset, XmlPlace& tag) {
    const bool isEnd = text.substr(at).starts_with("</");
    const size_t begin = at + (isEnd ? 2 : 1);
    at = endOfXmlName(text, begin);
    tag.element = text.substr(begin, at - begin);
    tag.kind = isEnd          ? XmlPlace::Kind::EndTag
               : offset <= at ? XmlPlace::Kind::ElementName
                              : XmlPlace::Kind::AttributeName;
    std::string name;
    while (at < text.size() && text[at] != '<' && text[at] != '>') {
        if (isNameStart(text[at])) {
            const Span span{at, endOfXmlName(text, at)};
            name = text.substr(at, span.size());
            span.touches(offset) ? tag.attribute = name : tag.attributes.emplace_back(name);
            at = span.end;
        } else if (text[at] == '"' || text[at] == '\'') {
            const Span value = valueAfter(text, at);
            if (value.touches(offset))
                std::tie(tag.kind, tag.attribute, tag.value) = std::tuple(XmlPlace::Kind::Value, name, value);
            at = std::min(value.end + 1, text.size());
        } else {
            ++at;
        }
    }
    tag.isTagClosed = at < text.size() && text[at] == '>';
    return at;
}

} // namespace

Span Caret::word() const {
    const std::string& text = source->text();
    const bool hasHyphens = isInXml() && placeInXml(text, offset).kind == XmlPlace::Kind::AttributeName;
    const auto isPart = [&](char c) { return isNamePart(c) || (hasHyphens && c == '-'); };
    Span span{offset, offset};
    while (span.begin > 0 && isPart(text[span.begin - 1]))
        --span.begin;
    while (span.end < text.size() && isPart(text[span.end]))
        ++span.end;
    return span;
}

XmlPlace placeInXml(std::string_view text, size_t offset) {
    std::vector<std::string> open;
    for (size_t at = text.find('<'); at < offset; at = text.find('<', at)) {
        if (text.substr(at).starts_with("<!--") || text.substr(at).starts_with("<?")) {
            at = std::min(text.find(text[at + 1] == '?' ? "?>" : "-->", at), text.size());
            if (at >= offset)
                return {XmlPlace::Kind::Comment};
            continue;
        }
        XmlPlace tag{.ancestors = open};
        at = readTag(text, at, offset, tag);
        if (at >= offset)
            return tag;
        if (tag.kind == XmlPlace::Kind::EndTag)
            open.erase(std::ranges::find(open, tag.element), open.end());
        else if (tag.isTagClosed && text[at - 1] != '/')
            open.push_back(tag.element);
    }
    return {.ancestors = open};
}

std::string pageOnElements(const Analysis& analysis, const XmlPlace& place) {
    const bool isOpenVino = analysis.simpleGpu && std::ranges::count(place.ancestors, simplegpu::setupName) == 0;
    return isOpenVino ? "simplegpu.md" : "layer-format.md";
}

Result<std::vector<FileEdits>> checked(const Caret& caret, std::vector<FileEdits> edits) {
    Files files = caret.files;
    for (const FileEdits& file : edits)
        files.setOpenText(file.source->path(), withEdits(file.source->text(), file.edits));
    const Diagnostics& before = caret.analysis.diagnostics;
    const Diagnostics after = analyse(caret.analysis.file->source->path(), files, caret.analysis.overrides).diagnostics;
    const auto errorsIn = [](const Diagnostics& list) {
        return std::ranges::count(list, Severity::Error, &Diagnostic::severity);
    };
    for (const Diagnostic& diagnostic : errorsIn(after) > errorsIn(before) ? after : Diagnostics()) {
        if (diagnostic.severity == Severity::Error &&
            std::ranges::count(before, diagnostic.message, &Diagnostic::message) == 0)
            return std::unexpected(Failure{diagnostic.code, diagnostic.message});
    }
    return edits;
}

} // namespace ls::assist
