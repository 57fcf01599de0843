#pragma once

#include "core/expr/value.h"

namespace ls {

/// C's arithmetic on checked 64-bit integers and on f64. Formulas follow along.
Result<Scalar> applyOperator(Operator op, const Scalar& left, const Scalar& right);
Result<Value> applyFunction(std::string_view name, std::span<const Value> arguments);

const std::vector<std::string>& functionNames();

} // namespace ls
