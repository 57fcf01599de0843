#pragma once

#include "core/layer/analysis.h"

namespace ls {

/// An output of a stored case, with the tolerance that the exported tests apply to it.
/// resources/export/cpp/test/stored.h and resources/export/pytorch/tests hold the same comparison.
class ExpectedOutput {
public:
    /// The margin that accepts every value: a perturbed run gave a NaN or an infinity in place of a number, or the
    /// reverse.
    static constexpr uint8_t unboundedMargin = 255;

    ExpectedOutput(const Analysis& analysis, const Tensor& tensor);

    /// `actual` has the expected element count. Without `usesMargins`, no element counts as sensitive to rounding.
    int64_t countMismatches(const Tensor& actual, bool usesMargins = true) const;
    /// Gives a margin to each element that `perturbed` moves by a noticeable part of its tolerance.
    void widenMargins(const Tensor& perturbed);

    double getRelativeTolerance() const { return relativeTolerance_; }
    double getAbsoluteTolerance() const { return absoluteTolerance_; }
    /// One byte for each element, or empty if none is sensitive. 0 is no margin, and m adds 2^(m - 128) to the
    /// tolerance.
    const std::string& getMargins() const { return margins_; }
    int64_t countSensitiveElements() const;

private:
    /// For each element: 0 if equal, and infinite if just one side is finite or they are different non-finite values.
    std::vector<double> computeErrors(const Tensor& actual) const;
    double getTolerance(size_t index) const;

    Tensor tensor_;
    std::vector<double> values_;
    double relativeTolerance_ = 0, absoluteTolerance_ = 0;
    std::string margins_;
};

} // namespace ls
