#include "core/tensor/fill.h"

#include <array>
#include <cmath>
#include <numbers>
#include <thread>

namespace ls {
namespace {

constexpr int64_t blockLength = 4096;

/// SplitMix64 of a counter: any element can be made alone, so threads need not agree on an order.
uint64_t randomBits(uint64_t seed, uint64_t index) {
    uint64_t bits = seed * 0xD1342543DE82EF95 + (index + 1) * 0x9E3779B97F4A7C15;
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
    return bits ^ (bits >> 31);
}

void makeReals(const Fill& fill, int64_t first, std::span<double> values) {
    const double low = toDouble(fill.low), high = toDouble(fill.high);
    if (fill.kind == Fill::Kind::Constant) {
        std::ranges::fill(values, low);
    } else if (fill.kind == Fill::Kind::Uniform) {
        for (size_t i = 0; i < values.size(); ++i)
            values[i] = std::lerp(low, high, static_cast<double>(randomBits(fill.seed, first + i) >> 11) * 0x1p-53);
    } else {
        for (size_t i = 0; i < values.size(); i += 2) { // Box-Muller makes a pair
            const uint64_t bits = randomBits(fill.seed, first + i);
            const float radius = std::sqrt(-2 * std::log((static_cast<float>(bits >> 40) + 0.5F) * 0x1p-24F));
            const float angle = static_cast<float>(bits & 0xFFFFFF) * 0x1p-23F * std::numbers::pi_v<float>;
            values[i] = radius * std::cos(angle);
            values[i + 1] = radius * std::sin(angle);
        }
    }
}

void makeIntegers(const Fill& fill, int64_t first, std::span<int64_t> values) {
    const auto low = static_cast<uint64_t>(std::get<int64_t>(fill.low));
    const uint64_t range = fill.kind == Fill::Kind::Constant ? 1 : std::get<int64_t>(fill.high) - low;
    for (size_t i = 0; i < values.size(); ++i)
        values[i] = static_cast<int64_t>(low + randomBits(fill.seed, first + i) % range);
}

void fillBlock(const Fill& fill, Tensor& tensor, int64_t first, int64_t count) {
    std::byte* target = &tensor.data[first * traits(tensor.type).bytes];
    const auto evenCount = static_cast<size_t>(count + count % 2);
    if (fill.kind == Fill::Kind::Integers || (fill.kind == Fill::Kind::Constant && isInteger(fill.low))) {
        std::array<int64_t, blockLength> values;
        makeIntegers(fill, first, {values.data(), evenCount});
        convertElements(values.data(), ElementType::I64, target, tensor.type, count);
    } else {
        std::array<double, blockLength> values;
        makeReals(fill, first, {values.data(), evenCount});
        convertElements(values.data(), ElementType::F64, target, tensor.type, count);
    }
}

} // namespace

Fill defaultFill(ElementType type, uint64_t seed) {
    const ElementTraits& element = traits(type);
    if (element.isFloat)
        return {.seed = seed};
    const int64_t high = type == ElementType::Bool ? 2 : std::get<int64_t>(element.highest) / 2 + 1;
    return {Fill::Kind::Integers, std::get<int64_t>(element.lowest) / 2, high, seed};
}

Tensor generate(const Fill& fill, ElementType type, const Shape& shape) {
    Tensor tensor = Tensor::zeros(type, shape);
    const int64_t count = elementCount(shape);
    const int64_t threadCount = std::clamp<int64_t>(count >> 18, 1, std::max(1U, std::thread::hardware_concurrency()));
    const auto fillShare = [&](int64_t share) {
        for (int64_t first = share * blockLength; first < count; first += threadCount * blockLength)
            fillBlock(fill, tensor, first, std::min(blockLength, count - first));
    };
    std::vector<std::jthread> helpers;
    for (int64_t share = 1; share < threadCount; ++share)
        helpers.emplace_back(fillShare, share);
    fillShare(0);
    helpers.clear();
    return tensor;
}

} // namespace ls
