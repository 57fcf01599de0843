#pragma once

#include "core/preprocessor/expander.h"

namespace ls::preprocessor {

struct Condition {
    std::optional<bool> value; ///< None if it depends on variable macros, or is not an expression that we know.
    std::string text;          ///< With the known macros expanded, for the compiler to evaluate.
};

/// Evaluates an `#if`, `#ifdef`, `#ifndef`, `#elif` or `#else` line, given from its `#` on.
Condition evaluateCondition(TokenSpan directive, Expander& expander);

bool opensConditional(std::string_view directiveName);
bool continuesConditional(std::string_view directiveName);

} // namespace ls::preprocessor
