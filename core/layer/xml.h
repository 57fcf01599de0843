#pragma once

#include "core/expr/parser.h"

#include <functional>

namespace ls {

struct XmlAttribute {
    std::string name;
    Span nameSpan;
    ExpressionText value;
    Span span;                ///< Between the quotes.
    std::optional<Tree> tree; ///< For the attributes that hold an expression.
    size_t end = 0;           ///< Past the closing quote, or where that is missing.

    std::string_view text() const;
};

struct XmlElement {
    std::string name;
    Span nameSpan;
    std::vector<XmlAttribute> attributes;
    std::vector<XmlElement> children;
    std::string text;
    Span textSpan;

    const XmlAttribute* find(std::string_view attribute) const;
    /// Without blanks around it; empty if the attribute is absent.
    std::string_view value(std::string_view attribute) const;
    /// The attribute's value, or else the element's name.
    Span spanOf(std::string_view attribute) const;
    /// From the name to the last attribute's closing quote.
    Span tagSpan() const;
};

/// A question about an element, by its name.
using NameTest = std::function<bool(std::string_view)>;

struct XmlDocument {
    std::vector<XmlElement> roots;
    Diagnostics errors;
    /// Lines that were read by guessing at what was meant. Further errors on them are noise.
    std::vector<Span> guessedLines;
};

/// Reads XML with the byte span of everything in it. Broken text is mended in a copy, so that the rest can be read.
/// `holdsElements` tells a lost end tag from a lost `/`, and `isKnown` which of two tags is the misspelt one.
XmlDocument readXml(const SourcePtr& source, const NameTest& holdsElements, const NameTest& isKnown = {});

/// The edit that gives an attribute this value, adding the attribute if need be.
TextEdit setAttribute(const XmlElement& element, std::string_view attribute, std::string_view value);
TextEdit removeAttribute(const XmlAttribute& attribute);

} // namespace ls
