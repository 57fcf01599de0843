#pragma once

#include "core/exchange/model.h"
#include "core/layer/analysis.h"

namespace ls {

struct ExportedNode {
    Diagnostics diagnostics;
    std::map<std::string, std::string> files;     ///< Bytes by name. Empty after an error.
    std::vector<std::filesystem::path> dataFiles; ///< Those whose contents the node carries as constants.
};

/// The layer as one node of a Caffe2 net or an ONNX model. The analysis must have a plan. Writes nothing.
ExportedNode exportNode(const Analysis& analysis, Files& files, NodeFormat format);

} // namespace ls
