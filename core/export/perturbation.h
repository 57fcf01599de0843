#pragma once

#include "core/verify/oracle.h"

// Copies of a run whose floats differ by a few rounding errors, as they may on another device.
namespace ls {

struct Perturbation {
    /// Each value moves by half to all of this many machine epsilons, in a random direction. The negated scale gives
    /// the opposite movement of every value.
    double scale = 0;
    uint64_t dataSeed = 0; ///< For the float arguments, inputs and weights.
    /// For the source's float literals and the results of its inexact math functions. Each seed needs a compilation.
    std::optional<uint64_t> sourceSeed;
    bool disablesContraction = false;   ///< Rounds the product in `a * b + c`.
    bool movesIntegralArguments = true; ///< Such as 3.0, which a kernel may also truncate or test for equality.
};

/// `operands` holds the run's inputs and weights by buffer index. Their perturbed copies are saved in `directory`.
Result<AnalysisPtr> perturbAnalysis(const Analysis& analysis, const Tensors& operands, const Perturbation& perturbation,
                                    const std::filesystem::path& directory);

} // namespace ls
