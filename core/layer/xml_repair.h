#pragma once

#include "core/layer/xml.h"
#include "core/text/diagnostic.h"

#include <functional>

namespace pugi {
class xml_document;
struct xml_parse_result;
} // namespace pugi

namespace ls {

/// A source's text with the small changes that make it parse.
struct MendedXml {
    std::string text;
    std::vector<Span> insertions; ///< In the order made, each placed in the text of that time.
    Diagnostics errors;
    std::vector<Span> guessedLines;

    size_t sourceOffset(size_t offset) const;
};

/// Half-typed XML is the usual state of an editor. This tries the likely repairs at each error, keeps the one
/// that lets the parser get furthest, and reports it as the error's fix.
MendedXml mendXml(const SourcePtr& source, const NameTest& holdsElements, const NameTest& isKnown = {});

/// Leaves values as typed, so that each points at its own bytes in `buffer`.
pugi::xml_parse_result parseInPlace(pugi::xml_document& document, std::string& buffer);

} // namespace ls
