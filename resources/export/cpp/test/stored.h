// The tensors in vectors.bin, and how results are held against them.
#pragma once

#include "layer_runtime/tensor.h"

#include <algorithm>
#include <fstream>
#include <iostream>
#include <iterator>

namespace stored {

using layer_runtime::Shape;
using layer_runtime::Type;

inline std::string bytes;

inline void load(const char* path) {
    std::ifstream file(path, std::ios::binary);
    layer_runtime::require(file.good(), "cannot read the stored vectors");
    bytes.assign(std::istreambuf_iterator<char>(file), {});
}

inline Type type_called(const std::string& name) {
    int type = 0;
    while (name != layer_runtime::type_name(Type(type)))
        ++type;
    return Type(type);
}

struct Tensor {
    std::string type;
    Shape shape;
    int64_t offset; ///< -1 if only the shape is known.
    double relative = 0, absolute = 0;
    int64_t margins_offset = -1; ///< Of one byte for each element; -1 if no element is sensitive to rounding.

    layer_runtime::Tensor described() const { return {type_called(type), shape}; }
    std::string data() const { return bytes.substr(size_t(offset), described().bytes()); }
};

inline double read_element(const char* data, Type type) {
    const auto read = [&](auto value) { return std::memcpy(&value, data, sizeof value), value; };
    switch (type) {
    case Type::f16:
    case Type::bf16: return layer_runtime::widened(read(uint16_t()), type);
    case Type::f32: return read(float());
    case Type::f64: return read(double());
    case Type::i8: return read(int8_t());
    case Type::i16: return read(int16_t());
    case Type::u16: return read(uint16_t());
    case Type::i32: return read(int32_t());
    case Type::u32: return read(uint32_t());
    case Type::i64: return double(read(int64_t()));
    case Type::u64: return double(read(uint64_t()));
    default: return read(uint8_t());
    }
}

/// An element may be off by `absolute + relative * |expected|`, both 0 for integers. One that moved when Layersmith
/// perturbed the run by rounding errors has a margin byte m, which adds 2^(m - 128); 255 accepts any value.
inline void compare(const std::string& actual, const Tensor& expected) {
    const Type type = type_called(expected.type);
    const std::string expected_data = expected.data();
    layer_runtime::require(actual.size() == expected_data.size(), "an output has another size than the stored one");
    const size_t width = size_t(layer_runtime::item_bytes(type)), count = actual.size() / width;
    size_t mismatch_count = 0;
    for (size_t index = 0; index < count; ++index) {
        const int margin = expected.margins_offset < 0 ? 0 : uint8_t(bytes.at(size_t(expected.margins_offset) + index));
        if (margin == 255 || actual.compare(index * width, width, expected_data, index * width, width) == 0)
            continue;
        const double value = read_element(&actual[index * width], type), target = read_element(&expected_data[index * width], type);
        const double tolerance = expected.absolute + expected.relative * std::fabs(target) + (margin ? std::ldexp(1.0, margin - 128) : 0);
        // A double cannot tell neighbouring 64-bit integers apart.
        const double error = layer_runtime::is_float(type) ? std::fabs(value - target) : std::max(std::fabs(value - target), 1.0);
        const bool is_close = std::isfinite(target) ? error <= tolerance : std::isnan(target) && std::isnan(value);
        if (!is_close && mismatch_count++ == 0)
            std::cout << "element " << index << ": actual " << value << ", expected " << target << " (tolerance " << tolerance << ")\n";
    }
    if (mismatch_count > 0)
        throw layer_runtime::Error(std::to_string(mismatch_count) + " of " + std::to_string(count) + " elements differ");
}

} // namespace stored
