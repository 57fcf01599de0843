#pragma once

#include "core/translation/declarations.h"

namespace ls::translation {

/// A built-in arithmetic type, such as `uint4`.
struct TypeName {
    std::string_view element;
    int laneCount = 1;
};
std::optional<TypeName> parseTypeName(std::string_view name);

/// `global` and `__global` are one keyword.
std::string_view stripUnderscores(std::string_view word);
/// A name that is a keyword only in C++ gets a prefix.
std::string escapeKeyword(std::string_view name);
/// The integers that make a built-in name, or a lane, between `prefix` and `suffix`.
std::vector<std::string> listBuiltInInfixes(std::string_view prefix, std::string_view suffix);
/// Whether a bracket at `open` begins an operand, rather than arguments, parameters or a statement's condition.
bool canStartOperand(const Rewriter& rewriter, size_t open);

/// Rewrites `#pragma` and `_Pragma`. False if one of them forbids contracting `a * b + c`.
bool translatePragmas(Rewriter& rewriter);
/// Translates what one token decides: keywords, the names of built-in functions, and literals.
void translateNames(Rewriter& rewriter, const Declarations& declarations, bool hasFloatConstants);

} // namespace ls::translation
