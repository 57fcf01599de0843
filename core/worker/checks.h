#pragma once

#include "core/worker/executor.h"

namespace ls {

/// Looks for what the last run did wrong: writes outside a buffer, changed inputs, cells never written, and
/// NaN or infinity. Where a finding could have an innocent cause, it runs the kernels again to tell.
message::CheckReport checkLastRun(Executor& executor);

} // namespace ls
