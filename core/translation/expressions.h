#pragma once

#include "core/translation/declarations.h"

namespace ls::translation {

/// Translates the expressions that C++ lacks, or reads otherwise: literals of vectors, arrays and structs, swizzles,
/// shifts, `?:`, and the type of a comparison.
void translateExpressions(Rewriter& rewriter, const Declarations& declarations);

} // namespace ls::translation
