#pragma once

#include "core/tensor/number.h"
#include "core/text/failure.h"

namespace ls::assist {

/// The type of a numeric literal, on a device where `int` has 32 bits and `long` has 64.
struct LiteralType {
    std::string_view name;
    std::string_view parameterType; ///< A type that every kernel language accepts for a parameter, with these values.
    std::string_view suffix;        ///< In lower case.
    double maxValue;
};

struct NumericLiteral {
    LiteralType type;
    /// An integer from 2^63 is stored as the `long` with the same bits. A float converts to `type` as the literal does.
    Number value;
};

/// Parses a number token of OpenCL C or CUDA C++.
Result<NumericLiteral> parseNumericLiteral(std::string_view token);

} // namespace ls::assist
