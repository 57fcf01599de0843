#pragma once

#include <filesystem>

namespace ls {

/// The identity of a file: `path` with its symbolic links resolved. The file need not exist.
inline std::filesystem::path getRealPath(const std::filesystem::path& path) {
    std::error_code error;
    std::filesystem::path realPath = std::filesystem::weakly_canonical(path, error);
    return error ? path : realPath;
}

} // namespace ls
