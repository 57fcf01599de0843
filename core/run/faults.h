#pragma once

#include "core/layer/analysis.h"

// From what a worker reports to diagnostics at the user's own text.
namespace ls {

Diagnostics diagnose(const Fault& fault, const Analysis& analysis);

/// Reads the logs of Clang, NVRTC and ptxas. If the compile `failed`, there is always at least one error.
Diagnostics parseCompilerLog(const std::string& log, bool failed, const Analysis& analysis);

} // namespace ls
