#pragma once

#include "core/layer/files.h"

namespace ls {

/// The bytes of each file, by its path inside a layer's folder.
using LayerFiles = std::map<std::string, std::string>;

struct LayerCopy {
    LayerFiles files;
    /// The path from which each of `files` was read.
    std::map<std::string, std::filesystem::path> origins;
};

/// The layer with all that it uses: kernels, includes, reference, data, kept cases and fused layers. What lay outside
/// its folder is brought in, and the paths to it are rewritten. A file that is missing stays missing, and so does one
/// whose `#include` the preprocessor excludes. `extraTexts` are copied even if the layer does not use them.
Result<LayerCopy> makeLayerCopy(const std::filesystem::path& layer, Files& files,
                                const std::vector<std::filesystem::path>& extraTexts = {});
/// The files of `makeLayerCopy`.
Result<LayerFiles> selfContainedCopy(const std::filesystem::path& layer, Files& files);

/// Fails unless the folder is new or empty.
Result<void> checkFolderIsFree(const std::filesystem::path& folder);
/// The folder must be new or empty, so nothing is overwritten.
Result<void> writeLayerFiles(const std::filesystem::path& folder, const LayerFiles& files);

} // namespace ls
