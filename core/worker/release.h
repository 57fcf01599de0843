#pragma once

#include "core/worker/messages.h"

namespace ls {

/// What a worker answers to --version. A parent uses no remote worker that answers otherwise.
inline std::string workerRelease() {
    return formatText("layersmith-worker {} (protocol {})", LAYERSMITH_VERSION, message::protocolVersion);
}

} // namespace ls
