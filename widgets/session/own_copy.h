#pragma once

#include "core/layer/files.h"

// An installed sample belongs to the package, so edits to it are saved as the user's own layer.
namespace ls {

/// The samples of a build folder are the checkout's own files, and do not count.
bool isInstalledSample(const std::filesystem::path& layer);

/// The layer's folder; for an installed sample, one of the same name among the user's documents.
std::filesystem::path ownFolderFor(const std::filesystem::path& layer);

/// A new or empty directory for a copy of `sample`: `ownFolderFor`, with a number if that is in use.
std::filesystem::path findFreeCopyDirectory(const std::filesystem::path& sample);

} // namespace ls
