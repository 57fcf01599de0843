#include "core/exchange/steps.h"

#include <algorithm>

namespace ls::exchange {
namespace {

/// Arguments past this are wrong, and the layer says so. They must not size an example first.
constexpr int64_t longestExampleAxis = 1 << 20;

const Shape& guess(Operand& operand, Shape shape) {
    if (!operand.shape) {
        operand.shape = std::move(shape);
        operand.isGuess = true;
    }
    return *operand.shape;
}

/// A small shape that has this axis.
Shape shapeWithAxis(int64_t axis) {
    const int64_t rank = std::clamp<int64_t>(axis < 0 ? -(axis + 1) : axis, 1, maxRank - 1) + 1;
    Shape shape(rank - 2, 2);
    shape.insert(shape.end(), {12, 16});
    return shape;
}

Shape firstKnownShape(std::span<const Operand> operands, const Shape& otherwise) {
    const auto known = std::ranges::find_if(operands, [](const Operand& each) { return each.shape.has_value(); });
    return known == operands.end() ? otherwise : *known->shape;
}

int64_t reach(int64_t index) {
    return std::min(index < 0 ? -(index + 1) : index, longestExampleAxis) + 1;
}

} // namespace

Result<void> shapeArithmetic(Translation& node) {
    if (node.inputs.size() != 2)
        return {};
    const int64_t axis = node.get<int64_t>("axis");
    const bool isLegacy = node.get<int64_t>("broadcast") != 0;
    Shape whole = node.inputs[1].shape.value_or(shapeWithAxis(axis));
    if (isLegacy && node.inputs[1].shape)
        whole.insert(whole.begin(), axis < 0 ? 1 : std::min<int64_t>(axis, maxRank), 2);
    const Shape a = guess(node.inputs[0], whole);
    const bool linesUp = isLegacy && !a.empty() && axis < std::ssize(a);
    guess(node.inputs[1], linesUp ? Shape{axis < 0 ? a.back() : a[axis]} : a);
    return {};
}

Result<void> shapeMatMul(Translation& node) {
    if (node.inputs.size() != 2)
        return {};
    // The axis that is summed over is the last of A and the last but one of B, unless they are transposed.
    const std::array sumsLast{node.get<int64_t>("trans_a") == 0, node.get<int64_t>("trans_b") != 0};
    const size_t known = node.inputs[1].shape ? 1 : 0;
    Shape other = guess(node.inputs[known], sumsLast[0] ? Shape{2, 36, 24} : Shape{2, 24, 36});
    const int64_t k = other.empty() ? 1 : other[other.size() - (sumsLast[known] || other.size() == 1 ? 1 : 2)];
    other.resize(std::max<size_t>(other.size(), 2) - 2);
    other.insert(other.end(), {sumsLast[1 - known] ? 32 : k, sumsLast[1 - known] ? k : 32});
    guess(node.inputs[1 - known], other);
    return {};
}

Result<void> shapeConcat(Translation& node) {
    const Shape shape = firstKnownShape(node.inputs, shapeWithAxis(node.get<int64_t>("axis")));
    for (Operand& input : node.inputs)
        guess(input, shape);
    return {};
}

Result<void> shapeFusedConcat(Translation& node) {
    if (node.inputs.size() < 3)
        return {};
    const auto vectors = std::span(node.inputs).first(2), parts = std::span(node.inputs).subspan(2);
    const Shape model = firstKnownShape(parts, {18, 8}), vector = firstKnownShape(vectors, {});
    const auto widthOf = [](const Shape& shape) { return shape.size() == 2 ? shape[1] : 0; };
    int64_t width = 0, unknown = 0;
    for (const Operand& part : parts)
        part.shape ? width += widthOf(*part.shape) : ++unknown;
    for (Operand& part : parts) {
        if (!part.shape) {
            const int64_t share = vector.size() == 1 ? std::max<int64_t>(vector[0] - width, 0) / unknown-- : 8;
            width += widthOf(guess(part, {model.empty() ? 1 : model[0], share}));
        }
    }
    for (Operand& each : vectors)
        guess(each, {width});
    return {};
}

Result<void> shapeSlice(Translation& node) {
    const Shape &starts = node.get<Shape>("starts"), &ends = node.get<Shape>("ends");
    Shape shape(std::clamp<size_t>(starts.size(), 1, maxRank), 4);
    for (size_t axis = 0; axis < std::min({shape.size(), starts.size(), ends.size()}); ++axis)
        shape[axis] += reach(starts[axis]) + std::min<int64_t>(reach(ends[axis]), ends[axis] < 0 ? 4096 : 64);
    if (node.inputs.size() > 1)
        return beyondLibrary("its starts and ends are inputs");
    for (Operand& input : node.inputs)
        guess(input, shape);
    return {};
}

Result<void> shapeBroadcast(Translation& node) {
    const Shape& target = node.get<Shape>("shape");
    for (Operand& input : node.inputs)
        guess(input, target.empty() ? target : Shape{target.back()});
    return {};
}

Result<void> shapeSegments(Translation& node) {
    if (node.inputs.size() != 2)
        return {};
    Shape rows = node.inputs[1].shape.value_or(Shape{50});
    rows.push_back(32);
    const Shape data = guess(node.inputs[0], rows);
    guess(node.inputs[1], {data.empty() ? 1 : data[0]});
    return {};
}

Result<void> shapeFeatures(Translation& node) {
    int64_t features = std::ssize(node.get<Shape>("max_lengths"));
    for (const int64_t index : node.values.contains("feature_indices") ? node.get<Shape>("feature_indices") : Shape())
        features = std::max(features, reach(index));
    if (node.inputs.size() == 2)
        guess(node.inputs[1], {6, features, 2});
    return {};
}

Result<void> fromCaffe2Cast(Translation& node) {
    if (node.original->type == "Cast" && node.original->domain.empty() && !node.original->find("wrap_integers"))
        node.values["wrap_integers"] = int64_t{1};
    return {};
}

Result<void> toCaffe2Broadcast(Translation& layer) {
    if (!layer.original)
        return beyondLibrary("Caffe2's Broadcast sends a tensor to other processes");
    return {};
}

/// Caffe2 always gathers along axis 1, which a negative axis may name too.
Result<void> toCaffe2Gather(Translation& layer) {
    if (const int64_t axis = layer.get<int64_t>("axis"); axis < 0)
        layer.values["axis"] = axis + std::ssize(layer.getInputShape(0));
    return {};
}

Result<void> toCaffe2Segments(Translation& layer) {
    if (const size_t rank = layer.getInputShape(1).size(); rank != 1)
        return beyondLibrary("Caffe2 takes segment ids of rank 1, not {}", rank);
    return {};
}

} // namespace ls::exchange
