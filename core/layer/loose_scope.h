#pragma once

#include "core/layer/analysis.h"

namespace ls {

/// A scope with no layer, for `eval`: the overrides declare its inputs, and each value as both a parameter
/// and an option.
Result<Scope> looseScope(const Overrides& overrides);

} // namespace ls
