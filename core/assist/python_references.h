#pragma once

#include "core/text/source.h"

namespace ls::assist {

/// Where the `reference` function takes or uses the setting or weights `name`: as a parameter after its `inputCount`
/// inputs, or as a key of its `**` parameter, also in the functions of the file to which it forwards that.
std::vector<Span> findPythonReferences(const Source& python, std::string_view name, size_t inputCount);

/// Whether `name` occurs as an identifier, other than as an attribute.
bool hasPythonIdentifier(const Source& python, std::string_view name);

} // namespace ls::assist
