#pragma once

#include "core/run/runner.h"

namespace ls {

/// The layers that `fused` replaces, joined into one plan that starts from the same data and ends in the same outputs.
/// Where a step's length depends on data, `runner` runs the steps so far, which replaces its last result.
std::expected<AnalysisPtr, Diagnostic> unfusedChain(const Analysis& fused, Runner& runner, std::string_view deviceId);

} // namespace ls
