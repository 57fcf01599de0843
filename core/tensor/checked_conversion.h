#pragma once

#include "core/tensor/tensor.h"

namespace ls {

/// Whether `value` overflows `type`: a finite value would become infinite, or an integer would saturate.
/// Rounding, truncation and underflow are not overflow.
bool overflowsType(double value, ElementType type);
/// "f16 (-65504 to 65504)", for messages.
std::string formatTypeRange(ElementType type);

/// As `converted`, but fails with `overflow`, the index and the value of the first element that overflows `type`.
Result<Tensor> convertChecked(Tensor tensor, ElementType type);

} // namespace ls
