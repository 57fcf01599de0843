#pragma once

#include "core/layer/analysis.h"

#include <set>
#include <utility>

// The user's files whose contents are part of an export.
namespace ls {

struct CarriedFile {
    enum class Kind : uint8_t { Kernel, Include, Weights, Input, Origin };
    static constexpr std::array<std::string_view, 5> kindNames{"kernel", "include", "weights", "input", "origin"};

    Kind kind;
    std::filesystem::path path;         ///< Absolute, with symbolic links resolved.
    std::set<std::string> destinations; ///< The files of the export that hold its contents.
};

class CarriedFiles {
public:
    void addFile(CarriedFile::Kind kind, const std::filesystem::path& path, const std::string& destination);
    /// The source of the analysis's kernel, and every file that it includes.
    void addKernelSources(const Analysis& analysis, const std::string& destination);
    /// The data file of an input or of weights, unless the tensor's values are generated.
    void addTensorData(const Analysis& analysis, int tensorIndex, const std::string& destination);

    /// Sorted by kind, then by path.
    const std::vector<CarriedFile>& getFiles() const { return files_; }

private:
    std::vector<CarriedFile> files_;
};

/// Compiler flags without their `-I` directories. An export has its includes in place, and would only disclose them.
std::vector<std::string> removeIncludeFlags(std::vector<std::string> flags);

/// Such as "../common/math.h: included file, in kernel.cl". The path is relative to the directory of `layerPath`.
std::string describeCarriedFile(const CarriedFile& file, const std::filesystem::path& layerPath);

} // namespace ls
