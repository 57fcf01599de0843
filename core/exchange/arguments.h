#pragma once

#include "core/exchange/operators.h"

// A node's arguments, read and written by the table.
namespace ls::exchange {

/// Takes the arguments that are inputs out of `translation.inputs`. On failure `place` is the argument at fault.
Result<void> readArguments(const OperatorRule& rule, const Node& node, Translation& translation,
                           std::vector<Failure>& warnings, Span& place);

/// Sets the node's attributes, and adds the arguments that are inputs to `translation.inputs`. One with its default
/// value is left out, unless the node had it.
Result<void> writeArguments(const OperatorRule& rule, NodeFormat format, Translation& translation, Node& node);

} // namespace ls::exchange
