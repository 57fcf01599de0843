#pragma once

#include "core/expr/evaluate.h"

namespace ls {

/// The subtree at `node`, one node to a line, each with its value.
std::string printTree(const Tree& tree, int node, const Trace& trace, const Scope& scope);

} // namespace ls
