#pragma once

#include "core/export/carried_files.h"
#include "core/run/runner.h"

// A layer as code for another program. docs/export.md describes each target.
namespace ls {

enum class ExportTarget : uint8_t { Cpp, PyTorch, OpenVino, Caffe2, Onnx };
inline constexpr std::array<std::string_view, 5> exportTargetNames{"cpp", "pytorch", "openvino", "caffe2", "onnx"};

/// A Caffe2 or ONNX node has no kernel, so nothing in it is run or verified.
inline bool carriesKernels(ExportTarget target) {
    return target < ExportTarget::Caffe2;
}

/// An error names what the target cannot express; a warning, where the export is narrower than the layer.
inline constexpr auto portabilityCode = "portability";
/// A kernel that the export would carry could not be put through the `verify` that its layer asks for.
inline constexpr auto unverifiedCode = "unverified";

struct ExportRequest {
    ExportTarget target = ExportTarget::Cpp;
    std::string deviceId; ///< Runs the layer for the stored test vectors.
    int cases = 6;
    double timeoutSeconds = defaultTimeoutSeconds;
    WorkerProcess::ShouldCancel shouldCancel;
    bool allowsUnverified = false; ///< Makes warnings of the errors of verification.
};

struct ExportVerification {
    enum class Status : uint8_t { NotRequested, Passed, Unverified };
    static constexpr std::array<std::string_view, 3> statusNames{"none", "passed", "unverified"};

    Status status = Status::NotRequested;
    /// What the kernels matched, or why they are unverified. The export's README has these, so they name no path or
    /// host.
    std::vector<std::string> details;

    /// One or two sentences.
    std::string describe() const;
};

struct ExportOutcome {
    Diagnostics report;
    std::map<std::string, std::string> files;   ///< By relative path. Empty if the report has an error.
    std::vector<std::filesystem::path> sources; ///< The layer's own files, which no export may replace.
    CarriedFiles carried;
    ExportVerification verification;
};

/// Writes nothing. It verifies and runs the layer, except for Caffe2 and ONNX.
ExportOutcome exportLayer(const std::filesystem::path& layer, Files files, Overrides overrides,
                          const ExportRequest& request);

/// The files in `folder` that writing the outcome would change.
std::vector<std::string> filesInTheWay(const ExportOutcome& outcome, const std::filesystem::path& folder);
/// Writes nothing if a file is in the way, unless it `mayReplace`.
Result<void> writeExport(const ExportOutcome& outcome, const std::filesystem::path& folder, bool mayReplace);

} // namespace ls
