#pragma once

#include "core/tensor/tensor.h"

namespace ls {

/// A cell may be off by `relative` times its own size, plus `absolute`. Without `absolute`, by `relative` times
/// the size of a typical cell: a fixed figure would pass anything where the values are tiny.
struct Tolerance {
    double relative = 0;
    std::optional<double> absolute;
};

/// What rounding in this type explains. Integers must match exactly.
double usualTolerance(ElementType type);

/// What every cell of `type` may be off by, whatever its own size.
double absoluteAllowance(const Tensor& expected, ElementType type, const Tolerance& tolerance);

/// The elements in logical order.
std::vector<double> toDoubles(const Tensor& tensor);

struct Comparison {
    /// Each cell's error over what it is allowed, so that above 1 is wrong.
    std::vector<float> errors;
    int64_t wrong = 0;
    int64_t worst = 0;
    bool expectsOnlyZeros = true;
    bool zerosWouldFail = false;
};

/// The shapes must be equal. `slack`, if not empty, is a further allowance for each cell.
Comparison compare(const Tensor& actual, const Tensor& expected, const Tolerance& tolerance,
                   const std::vector<double>& slack = {});

/// How far each cell can move under rounding alone, given the reference's answers to slightly shaken inputs.
std::vector<double> slackFrom(const Tensor& expected, const std::vector<Tensor>& shaken);

} // namespace ls
