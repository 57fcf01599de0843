#pragma once

#include "core/tensor/tensor.h"

#include <array>

// Tensors stay with the worker. These are the ways to look at one.
namespace ls {

/// Any tensor as batch, channels, rows and columns: lower ranks gain leading axes, higher ones merge theirs.
std::array<int64_t, 4> asFourAxes(const Shape& shape);

struct ValueRange {
    double low = 0, high = 1;

    bool operator==(const ValueRange&) const = default;
};

struct Summary {
    std::optional<ValueRange> range; ///< Of the finite, written cells.
    int64_t nans = 0, infinities = 0, unwritten = 0;
    int64_t firstUnwritten = 0, firstNotFinite = 0;
};

/// Channels laid out as tiles on a canvas that is measured in cells.
struct Canvas {
    int64_t batch = 0;
    int64_t firstChannel = 0;
    bool isRgb = false; ///< One tile that shows three channels.
    int tileCount = 1, tilesAcross = 1, gap = 0;

    bool operator==(const Canvas&) const = default;
};

/// A part of the canvas, at the screen's resolution.
struct View {
    int buffer = 0;
    Canvas canvas;
    int64_t left = 0, top = 0, cellsAcross = 0, cellsDown = 0;
    int width = 0, height = 0;
    std::optional<ValueRange> range; ///< None to fit the tensor's own.
    std::vector<uint32_t> palette;   ///< ARGB: 256 colours, then NaN, infinity and unwritten.

    bool operator==(const View&) const = default;
};

/// Cells at regular steps of the logical index.
struct Lattice {
    int buffer = 0;
    int64_t first = 0;
    int64_t across = 1, stepAcross = 1;
    int64_t down = 1, stepDown = 0;

    bool operator==(const Lattice&) const = default;
};

struct Cells {
    ElementType type = ElementType::F32;
    std::vector<uint64_t> bits;
    std::optional<uint64_t> poison;

    bool isUnwritten(size_t i) const { return bits[i] == poison; }
    double value(size_t i) const { return decodeElement(reinterpret_cast<const std::byte*>(&bits[i]), type); }
    std::string text(size_t i) const {
        return isUnwritten(i) ? "unwritten" : formatElement(reinterpret_cast<const std::byte*>(&bits[i]), type);
    }
};

} // namespace ls
