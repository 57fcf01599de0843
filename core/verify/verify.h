#pragma once

#include "core/verify/trial.h"

namespace ls {

inline constexpr int defaultCaseCount = 120;

struct VerifyRequest {
    std::string deviceId;
    std::string otherDeviceId;                             ///< To compare with, in place of the layer's reference.
    std::map<std::string, std::filesystem::path> expected; ///< Or arrays for the example's outputs.
    std::map<std::string, std::string> otherValues;        ///< Or the same layer with these settings.
    Runner* runner = nullptr;                              ///< One that is already warm.
    int cases = defaultCaseCount;
    uint64_t seed = 1;
    double timeoutSeconds = defaultTimeoutSeconds;
    WorkerProcess::ShouldCancel shouldCancel;
    /// Past `cases` it is shrinking a failure.
    std::function<void(int done)> onProgress;
    /// Called once the drawn cases have passed. What it gives runs after them.
    std::function<std::vector<TestCase>()> findExtraCases;
    /// Once this many programs have been compiled, a drawn case that needs another is left out.
    size_t maxDrawnProgramCount = SIZE_MAX;
    std::function<void(const Analysis&)> onCasePassed;
};

struct VerifyFailure {
    TestCase smallest;
    Trial trial;
    std::optional<Mismatch> clearest;
    std::string pattern; ///< Such as "only the last column, when w is odd". It may be empty.
    bool isStored = false;
};

struct VerifyOutcome {
    Diagnostics diagnostics;
    std::optional<DeviceEntry> device;
    std::string authority; ///< What the outputs were compared with.
    int cases = 0;         ///< That ran and were compared, the failing one too.
    int skipped = 0;
    std::optional<VerifyFailure> failure;
};

/// Whether the layer names something that gives the expected outputs of any case.
inline bool hasOracle(const Analysis& analysis) {
    return analysis.reference || !analysis.fusedPaths.empty();
}

/// Runs the kept cases, the example, and cases drawn from the layer's rules, up to the first that fails.
VerifyOutcome verify(const std::filesystem::path& layer, Files files, Overrides overrides,
                     const VerifyRequest& request);

} // namespace ls
