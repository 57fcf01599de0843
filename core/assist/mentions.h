#pragma once

#include "core/assist/caret.h"

namespace ls::assist {

struct Symbol {
    /// Each is a set of names of its own. A Value is a parameter, a Let or a tensor.
    enum class Kind : uint8_t { Value, Option, Weights, Code };

    Kind kind = Kind::Value;
    std::string name;

    bool operator==(const Symbol&) const = default;
};

struct Mention {
    Symbol symbol;
    Span span; ///< Without an option's `@`.
    bool isDefinition = false;
};

/// Every name in a layer's XML. Macros and entries are Code, like the names in kernels.
std::vector<Mention> mentionsInXml(const SourcePtr& source);

} // namespace ls::assist
