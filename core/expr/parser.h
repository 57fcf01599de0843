#pragma once

#include "core/expr/tree.h"

namespace ls {

inline constexpr int maxExpressionDepth = 500;

/// An expression's text with its XML entities decoded, and the way back to the source.
struct ExpressionText {
    std::string text;
    size_t start = 0;            ///< Where the text begins in the source.
    std::vector<size_t> offsets; ///< The source offset of each byte and of the end; empty if they lie one to one.

    size_t sourceOffset(size_t index) const { return offsets.empty() ? start + index : offsets[index]; }
};

enum class Grammar {
    List, ///< `a, b`. One item with no comma is not a list.
    Parts ///< `a, b; c`
};

/// Always gives a tree, also for half-typed text.
Tree parseExpression(SourcePtr source, const ExpressionText& text, Grammar grammar = Grammar::List);
/// For text that stands alone, such as a command-line argument.
Tree parseExpression(const std::string& text, Grammar grammar = Grammar::List);

} // namespace ls
