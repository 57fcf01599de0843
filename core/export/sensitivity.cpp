#include "core/export/sensitivity.h"

#include "core/export/perturbation.h"

#include <QTemporaryDir>

#include <algorithm>

namespace ls {
namespace {

/// The search moves values much further than another device does, so that it finds all that this device could move.
constexpr double searchScale = 16, validationScale = 2;
constexpr uint64_t sourceSeedCount = 2, searchPairCount = 8, validationPairCount = 4;

class SensitivitySearch {
public:
    SensitivitySearch(Exporter& exporter, StoredVector& vector) : exporter_(exporter), vector_(vector) {}

    bool run() {
        probeIntegralArguments();
        for (uint64_t seed = 0; seed < searchPairCount; ++seed) {
            if (seed == 1 && countSensitiveElements(vector_) == 0)
                return true;
            runPair({.scale = searchScale, .dataSeed = seed, .sourceSeed = seed % sourceSeedCount});
        }
        int64_t mismatchCount = recordOutputs(runPerturbed({.disablesContraction = true}));
        for (uint64_t seed = 0; seed < validationPairCount && mismatchCount == 0; ++seed)
            mismatchCount += runPair({.scale = validationScale, .dataSeed = searchPairCount + seed});
        return mismatchCount == 0;
    }

private:
    /// Moving 3.0 changes a kernel's meaning, not its rounding, if the kernel truncates it or declares an integer.
    void probeIntegralArguments() {
        constexpr double maxMovedFraction = 0.05;
        for (const double scale : {searchScale, -searchScale}) {
            const std::optional<Tensors> outputs = runPerturbed({.scale = scale});
            movesIntegralArguments_ = movesIntegralArguments_ && outputs;
            for (size_t output = 0; movesIntegralArguments_ && output < outputs->size(); ++output)
                movesIntegralArguments_ =
                    static_cast<double>(vector_.outputs[output].countMismatches((*outputs)[output])) <=
                    maxMovedFraction * static_cast<double>(elementCount((*outputs)[output].shape));
        }
    }

    /// One of two opposite movements crosses any threshold that is near. Gives the count of elements that they
    /// moved beyond the margins found so far.
    int64_t runPair(Perturbation perturbation) {
        int64_t mismatchCount = 0;
        for (int run = 0; run < 2; ++run, perturbation.scale = -perturbation.scale) {
            std::optional<Tensors> outputs = runPerturbed(perturbation);
            if (!outputs && perturbation.sourceSeed && std::exchange(perturbsSource_, false))
                outputs = runPerturbed(perturbation);
            mismatchCount += recordOutputs(outputs);
        }
        return mismatchCount;
    }

    int64_t recordOutputs(const std::optional<Tensors>& outputs) {
        int64_t mismatchCount = 0;
        for (size_t output = 0; outputs && output < outputs->size(); ++output) {
            mismatchCount += vector_.outputs[output].countMismatches((*outputs)[output]);
            vector_.outputs[output].widenMargins((*outputs)[output]);
        }
        return mismatchCount;
    }

    /// A run that does not compile, faults or changes a length is no evidence about any element.
    std::optional<Tensors> runPerturbed(Perturbation perturbation) {
        constexpr int maxFailureCount = 6; // each may take the whole timeout
        perturbation.movesIntegralArguments = movesIntegralArguments_;
        if (!perturbsSource_)
            perturbation.sourceSeed.reset();
        if (failureCount_ == maxFailureCount)
            return std::nullopt;
        const QTemporaryDir directory;
        const auto analysis = directory.isValid() ? perturbAnalysis(*vector_.analysis, vector_.tensors, perturbation,
                                                                    directory.path().toStdString())
                                                  : fail(code::badFile, "there is no temporary directory");
        Runner& runner = exporter_.runner;
        if (analysis && runner.run(*analysis, exporter_.request.deviceId).report &&
            !hasErrors(runner.check().diagnostics)) {
            const auto getExpectedShape = [&](int index) { return vector_.tensors[index].shape; };
            if (auto outputs = downloadOutputs(runner);
                outputs &&
                std::ranges::equal(*outputs, vector_.analysis->scope.outputs, {}, &Tensor::shape, getExpectedShape))
                return std::move(*outputs);
        }
        ++failureCount_;
        return std::nullopt;
    }

    Exporter& exporter_;
    StoredVector& vector_;
    bool movesIntegralArguments_ = true, perturbsSource_ = true;
    int failureCount_ = 0;
};

} // namespace

bool findSensitiveElements(Exporter& exporter, StoredVector& vector) {
    return SensitivitySearch(exporter, vector).run();
}

} // namespace ls
