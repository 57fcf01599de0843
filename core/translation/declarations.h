#pragma once

#include "core/translation/rewriter.h"

namespace ls::translation {

/// As much of a type as the translation depends on.
struct TypeInfo {
    bool isVector = false, isHalf = false; ///< Also for pointers to such a type, and arrays of it.
    bool isPointer = false;
    bool isLocal = false; ///< An object of this type lies in local memory.
    bool pointsToLocal = false;
};

struct Declarations {
    /// The type in each cast or literal, by the index of its opening bracket.
    std::map<size_t, TypeInfo> casts;
    std::set<size_t> typeOperands; ///< The opening brackets of the types after `sizeof` and its like.
    /// Whatever has one of these names, in any scope, may be a vector or a half, or lead to one.
    std::set<std::string_view> vectorNames, halfNames;
    std::set<std::string_view> memberNames, functionNames;
    std::set<size_t> functionBodies; ///< The indices of their opening braces.
};

/// Translates kernels, address spaces and attributes. With `guardsBounds`, threads past the global size return.
Declarations translateDeclarations(Rewriter& rewriter, bool guardsBounds);

} // namespace ls::translation
