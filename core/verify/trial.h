#pragma once

#include "core/verify/compare.h"
#include "core/verify/oracle.h"

namespace ls {

struct Mismatch {
    size_t output = 0;
    Shape shape;
    std::vector<float> errors; ///< As in Comparison.
};

/// What came of running one case.
struct Trial {
    enum class Verdict : uint8_t {
        Passed,
        Skipped, ///< The oracle has no answer for it.
        Failed,
        Aborted ///< No other case would fare better.
    };

    Verdict verdict = Verdict::Passed;
    Diagnostics diagnostics; ///< Errors only.
    AnalysisPtr analysis;
    Tensors operands, expected;
    std::optional<Mismatch> mismatch;
    std::vector<Comparison> comparisons; ///< One for each output, without its errors.
};

/// Relative. An output can be no more exact than the narrowest float that the kernels write on the way to it.
double getRoundingTolerance(const Analysis& analysis, ElementType type);
/// `testCase` is null for the example.
Tolerance toleranceFor(const Analysis& analysis, ElementType type, const TestCase* testCase);

/// Runs cases with the memory checks, and holds their outputs against an oracle's.
class Examiner {
public:
    /// `oracle` may be null if every case brings its own answer.
    Examiner(Runner& runner, std::string deviceId, Oracle* oracle)
        : runner_(runner), deviceId_(std::move(deviceId)), oracle_(oracle) {}

    Trial examine(const TestCase* testCase, const AnalysisPtr& analysis, std::optional<Tensors> stored = {});

private:
    void judge(Trial& trial, const Question& question, const Tensors& outputs, const std::string& authority) const;

    Runner& runner_;
    std::string deviceId_;
    Oracle* oracle_;
};

} // namespace ls
