#pragma once

#include "core/tensor/tensor.h"

namespace ls {

/// A recipe for a tensor's values. It gives the same values on every device.
struct Fill {
    enum class Kind : uint8_t {
        Constant, ///< `low` everywhere
        Normal,
        Uniform, ///< from `low` to `high`
        Integers ///< from `low` up to but not including `high`
    };

    Kind kind = Kind::Normal;
    Number low;
    Number high;
    uint64_t seed = 0;

    bool operator==(const Fill&) const = default;
};

/// Normal for floats; for integers a wide range that leaves room to add two values.
Fill defaultFill(ElementType type, uint64_t seed);

Tensor generate(const Fill& fill, ElementType type, const Shape& shape);

} // namespace ls
