#pragma once

#include <bit>
#include <cmath>
#include <cstdint>

// 16-bit floats as storage. On baseline x86-64, _Float16 and __bf16 convert through a libgcc call for each element;
// these conversions inline and vectorise. They round to nearest even, and NaN keeps only its sign.
namespace ls {

/// `magnitude < limit ? below : otherwise`, for operands under 2^31. A `?:` on these would compile to a branch.
inline uint32_t selectBelow(uint32_t magnitude, uint32_t limit, uint32_t below, uint32_t otherwise) {
    const auto mask = static_cast<uint32_t>(static_cast<int32_t>(magnitude - limit) >> 31);
    return (below & mask) | (otherwise & ~mask);
}

struct Float16 {
    uint16_t bits;

    static Float16 fromFloat(float value) {
        const auto source = std::bit_cast<uint32_t>(value);
        const uint32_t magnitude = source & 0x7FFFFFFF;
        // The spacing of floats from 0.5 up is 2^-24, that of f16 subnormals, so the addition does the rounding.
        const uint32_t subnormal = std::bit_cast<uint32_t>(std::abs(value) + 0.5F) - std::bit_cast<uint32_t>(0.5F);
        const uint32_t normal = (magnitude - exponentShift + 0xFFF + (magnitude >> 13 & 1)) >> 13;
        const uint32_t finite = selectBelow(magnitude, std::bit_cast<uint32_t>(0x1p-14F), subnormal, normal);
        const uint32_t infinityOrNan = selectBelow(magnitude, std::bit_cast<uint32_t>(HUGE_VALF) + 1, 0x7C00, 0x7E00);
        const uint32_t result = selectBelow(magnitude, std::bit_cast<uint32_t>(0x1p16F), finite, infinityOrNan);
        return {static_cast<uint16_t>((source >> 16 & 0x8000) | result)};
    }

    float toFloat() const {
        const int32_t magnitude = bits & 0x7FFF;
        const uint32_t normal = (magnitude << 13) + selectBelow(magnitude, 0x7C00, exponentShift, 2 * exponentShift);
        const auto subnormal = std::bit_cast<uint32_t>(static_cast<float>(magnitude) * 0x1p-24F);
        return std::bit_cast<float>((bits & 0x8000U) << 16 | selectBelow(magnitude, 0x400, subnormal, normal));
    }

    /// The difference between the exponent biases of f32 and f16, in the exponent field of an f32.
    static constexpr uint32_t exponentShift = (127 - 15) << 23;
};

struct BFloat16 {
    uint16_t bits;

    static BFloat16 fromFloat(float value) {
        const auto source = std::bit_cast<uint32_t>(value);
        const uint32_t rounded =
            std::isnan(value) ? (source & 0x80000000) | 0x7FC00000 : source + 0x7FFF + (source >> 16 & 1);
        return {static_cast<uint16_t>(rounded >> 16)};
    }

    float toFloat() const { return std::bit_cast<float>(uint32_t{bits} << 16); }
};

/// Truncates, and sets the lowest bit if that was inexact. A second rounding, to 16 bits, then gives what a single
/// one would.
inline float roundToOdd(double value) {
    const auto nearest = static_cast<float>(value);
    const uint32_t truncated = std::bit_cast<uint32_t>(nearest) - (std::abs(nearest) > std::abs(value) ? 1 : 0);
    return std::bit_cast<float>(truncated | (nearest != value ? 1 : 0));
}

} // namespace ls
