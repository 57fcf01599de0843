#pragma once

#include "core/run/runner.h"

namespace ls {

struct SanitizeOutcome {
    std::string tool;
    Diagnostics diagnostics;
};

/// Runs the layer again under Oclgrind or, on a CUDA device, compute-sanitizer. They see every bad access and
/// race, at its line, where the guard zones see only what it leaves behind.
SanitizeOutcome sanitize(const Analysis& analysis, const DeviceEntry& device,
                         const WorkerProcess::ShouldCancel& shouldCancel = {});

/// One diagnostic for each kind of finding on each line, from either tool's log.
Diagnostics parseSanitizerLog(const std::string& log, const Analysis& analysis);

} // namespace ls
