#include "core/exchange/steps.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <ranges>

namespace ls::exchange {
namespace {

constexpr int64_t lowestIndex = std::numeric_limits<int64_t>::min();
constexpr int64_t firstNumpyOpset = 7, firstNegativeAxisOpset = 11, firstClipInputsOpset = 11, firstOneAxisSoftmax = 13;

/// Whether the axes after this one hold a single element. One out of range passes, for the layer to refuse.
bool isLastAxis(const Shape& shape, int64_t axis) {
    const int64_t at = axis < 0 ? axis + std::ssize(shape) : axis;
    return at < 0 || at >= std::ssize(shape) ||
           std::all_of(shape.begin() + at + 1, shape.end(), [](int64_t dim) { return dim == 1; });
}

/// Beside weights that are fed at run time it has no data, since its length may change with theirs.
void addZeroBias(Translation& node, int64_t length) {
    if (node.inputs.size() == 2)
        node.inputs.push_back(node.inputs[1].isConstant ? constantOperand("", Tensor::zeros(ElementType::F32, {length}))
                                                        : Operand{.shape = Shape{length}, .isConstant = true});
}

/// The layer reduces one axis, where the node reduces that axis and all later ones.
void requireLastAxis(Translation& node) {
    if (node.get<int64_t>("axis") != -1)
        node.requirements.push_back(
            {"inner == 1", formatText("The imported {} reduces all axes from 'axis' on and this "
                                      "layer reduces one, so the later axes must have size 1.",
                                      node.original->type)});
}

/// Whether ONNX Runtime refuses SAME padding, as it does with a dilation, or would pad by a negative amount.
bool needsExplicitPads(const Translation& layer) {
    return std::ranges::any_of(std::array{0, 1}, [&](int axis) {
        return layer.get<Shape>("dilations")[axis] > 1 ||
               layer.get<Shape>("strides")[axis] > layer.get<Shape>("kernel_shape")[axis] + 1;
    });
}

Shape computeSamePads(const Translation& layer, bool isUpper) {
    Shape pads(4);
    for (const size_t axis : {0, 1}) {
        const int64_t span = (layer.get<Shape>("kernel_shape")[axis] - 1) * layer.get<Shape>("dilations")[axis] + 1;
        const int64_t extent = (layer.outputShape[axis + 2] - 1) * layer.get<Shape>("strides")[axis] + span;
        const int64_t total = std::max<int64_t>(extent - layer.getInputShape(0)[axis + 2], 0);
        pads[axis] = isUpper ? total / 2 : total - total / 2;
        pads[axis + 2] = total - pads[axis];
    }
    return pads;
}

} // namespace

Result<void> fromArithmetic(Translation& node) {
    if (node.opset >= firstNumpyOpset && node.get<int64_t>("broadcast") != 0)
        return fail(code::badValue, "'broadcast' ended with opset {}", firstNumpyOpset - 1);
    return {};
}

/// Legacy broadcasting needs opset 6, which ONNX Runtime does not run. A Reshape aligns B for NumPy's rule instead.
Result<void> toArithmetic(Translation& layer) {
    const bool isLegacy = layer.take<int64_t>("broadcast") != 0;
    const int64_t axis = layer.take<int64_t>("axis");
    const Shape a = layer.getInputShape(0), b = layer.getInputShape(1);
    const bool isScalar = elementCount(b) == 1;
    if (!isLegacy || (b.size() <= a.size() && (isScalar || axis == -1 || axis + b.size() == a.size())))
        return {};
    Shape aligned(isScalar ? 0 : a.size() - axis, 1);
    std::fill_n(aligned.begin(), std::min(aligned.size(), b.size()), 0); // 0 copies the input's size
    layer.inputTransforms.push_back(
        {1, {.type = "Reshape"}, {constantOperand("shape", tensorOf(aligned, ElementType::I64))}});
    return {};
}

Result<void> fromCast(Translation& node) {
    node.values["wrap_integers"] = int64_t{1};
    return {};
}

Result<void> toCast(Translation& layer) {
    const ElementType from = *layer.inputs.at(0).type, to = *parseElementType(layer.get<std::string>("to"));
    const auto isWhole = [](ElementType type) { return !traits(type).isFloat && type != ElementType::Bool; };
    const bool holdsAll = traits(to).lowest <= traits(from).lowest && traits(to).highest >= traits(from).highest &&
                          (from != ElementType::U64 || to == from);
    if (layer.take<int64_t>("wrap_integers") == 0 && isWhole(from) && isWhole(to) && !holdsAll)
        return beyondLibrary("Cast wraps integers, and the layer saturates them");
    return {};
}

/// As attributes, the bounds default to the limits of f32 for every type.
Result<void> fromClip(Translation& node) {
    constexpr double limit = std::numeric_limits<float>::max();
    if (node.opset >= firstClipInputsOpset || node.inputs.empty() || node.inputs[0].type != ElementType::F64)
        return {};
    for (const auto& [name, bound] : {std::pair("min", -limit), std::pair("max", limit)}) {
        if (!node.original->find(name))
            node.values[name] = bound;
    }
    return {};
}

/// Writes the bounds that the kernel applies: rounded to f32, and within the type's finite range.
Result<void> toClip(Translation& layer) {
    const ElementType type = *layer.inputs.at(0).type;
    // With attributes for bounds, ONNX Runtime takes only f32, and no min above the max.
    if (layer.opset < firstClipInputsOpset &&
        (type != ElementType::F32 || layer.get<double>("min") > layer.get<double>("max")))
        layer.opset = newestOpset;
    for (const auto& [name, sign] : {std::pair("min", -1.0), std::pair("max", 1.0)}) {
        auto& bound = std::get<double>(layer.values.at(name));
        if (type != ElementType::F64)
            bound = static_cast<float>(bound);
        if (traits(type).isFloat && (std::isnan(bound) || sign * bound > toDouble(traits(type).highest)))
            bound = sign * std::numeric_limits<double>::infinity(); // the default, which is left out
        if (std::isinf(bound) && sign * bound > 0)
            layer.values.erase(name);
    }
    return {};
}

Result<void> fromClipInputs(Translation& node) {
    // The layer Clip takes no infinity for a bound, and an integer only as far as an f32 holds it.
    const auto fitsClip = [](const Operand& bound) {
        const auto tensor = bound.isConstant ? bound.load() : fail(code::incomplete, "");
        return tensor &&
               (elementCount(tensor->shape) != 1 ||
                (traits(tensor->type).isFloat ? !std::isinf(tensor->at(0)) : std::abs(tensor->at(0)) < 1 << 24));
    };
    const auto isFed = [&](size_t i) { return i < node.inputs.size() && !node.inputs[i].name.empty(); };
    if ((!isFed(1) || fitsClip(node.inputs[1])) && (!isFed(2) || fitsClip(node.inputs[2])))
        return beyondLibrary("its bounds are constants");
    node.values["given"] = std::string(!isFed(1) ? "max" : !isFed(2) ? "min" : "both");
    std::erase_if(node.inputs, [](const Operand& input) { return input.name.empty(); });
    return {};
}

Result<void> toClipInputs(Translation& layer) {
    const std::string given = layer.take<std::string>("given");
    const ElementType type = *layer.inputs.at(0).type;
    // Version 1 of the kernel lets an infinity pass an absent bound.
    if (given != "both" && layer.definitionVersion == 1 && traits(type).isFloat) {
        const double infinity = std::numeric_limits<double>::infinity();
        Tensor bound = tensorOf(Floats{given == "max" ? -infinity : infinity}, type);
        bound.shape.clear();
        layer.inputs.insert(layer.inputs.begin() + (given == "max" ? 1 : 2), constantOperand("bound", bound));
    } else if (given == "max") {
        layer.inputs.emplace(layer.inputs.begin() + 1);
    }
    for (Operand& bound : layer.inputs | std::views::drop(1)) { // ONNX takes only scalars
        if (bound.shape && !bound.shape->empty())
            layer.inputTransforms.push_back({static_cast<size_t>(&bound - layer.inputs.data()), {.type = "Squeeze"}});
    }
    return {};
}

Result<void> toConcat(Translation& layer) {
    if (layer.get<int64_t>("axis") < 0 && layer.opset < firstNegativeAxisOpset)
        layer.opset = newestOpset;
    return {};
}

Result<void> fromMatMul(Translation& node) {
    if (node.getInputShape(0).size() == 1 && node.getInputShape(1).size() == 1)
        return beyondLibrary("two vectors give a scalar in ONNX, and shape 1 in the layer");
    node.values = {{"trans_a", int64_t{0}}, {"trans_b", int64_t{0}}, {"broadcast", int64_t{1}}};
    node.requirements.push_back({"a.rank > 1 || b.rank > 1", "The imported MatMul gives a scalar for two vectors, "
                                                             "which this layer cannot."});
    return {};
}

Result<void> toMatMul(Translation& layer) {
    if (layer.get<int64_t>("trans_a") != 0 || layer.get<int64_t>("trans_b") != 0)
        return beyondLibrary("MatMul does not transpose");
    return fromMatMul(layer).transform([&] { layer.values.clear(); });
}

Result<void> fromGather(Translation& node) {
    node.values["wrap_indices"] = int64_t{1};
    return {};
}

/// Wrapping only gives a meaning to indices that are otherwise an error.
Result<void> toGather(Translation& layer) {
    layer.values.erase("wrap_indices");
    return {};
}

Result<void> fromExpand(Translation& node) {
    node.values["bidirectional"] = int64_t{1};
    return {};
}

/// Broadcasting the shape too only gives a meaning to inputs that are otherwise an error.
Result<void> toExpand(Translation& layer) {
    layer.values.erase("bidirectional");
    return {};
}

Result<void> fromSoftmax(Translation& node) {
    const bool flattens = node.opset < firstOneAxisSoftmax;
    if (node.get<int64_t>("axis") == lowestIndex) // the default changed with the meaning
        node.values["axis"] = int64_t{flattens ? 1 : -1};
    if (flattens && !isLastAxis(node.getInputShape(0), node.get<int64_t>("axis")))
        return beyondLibrary("before opset {} it sums over several axes", firstOneAxisSoftmax);
    if (flattens)
        requireLastAxis(node);
    node.values["temperature"] = 1.0;
    return {};
}

Result<void> toSoftmax(Translation& layer) {
    if (layer.take<double>("temperature") != 1)
        return beyondLibrary("Softmax has no temperature");
    return {};
}

Result<void> fromLayerNorm(Translation& node) {
    if (!isLastAxis(node.getInputShape(0), node.get<int64_t>("axis")))
        return beyondLibrary("it normalises over several axes");
    requireLastAxis(node);
    addZeroBias(node, elementCount(node.getInputShape(1)));
    return {};
}

Result<void> toLayerNorm(Translation& layer) {
    const int64_t axis = layer.get<int64_t>("axis");
    if (axis != -1 && axis != std::ssize(layer.getInputShape(0)) - 1)
        return beyondLibrary("LayerNormalization takes only the last axes");
    return {};
}

Result<void> fromConv(Translation& node) {
    const Shape x = node.getInputShape(0), filters = node.getInputShape(1);
    if (const int64_t groups = node.take<int64_t>("group");
        x.size() != 4 || filters.size() != 4 || groups != x[1] || groups == 0)
        return beyondLibrary("the library has only the depthwise convolution of pictures");
    node.values["multiplier"] = filters[0] / x[1];
    if (node.get<Shape>("kernel_shape").empty())
        node.values["kernel_shape"] = Shape{filters[2], filters[3]};
    addZeroBias(node, filters[0]);
    return {};
}

Result<void> toConv(Translation& layer) {
    layer.values.erase("multiplier");
    layer.values["group"] = layer.getInputShape(0)[1];
    const std::string padding = layer.take<std::string>("auto_pad");
    if (padding.starts_with("SAME") && needsExplicitPads(layer)) {
        layer.values["pads"] = computeSamePads(layer, padding == "SAME_UPPER");
    } else if (padding != "NOTSET") {
        layer.values["auto_pad"] = padding;
        layer.values.erase("pads");
    }
    return {};
}

Result<void> fromGridSample(Translation& node) {
    if (node.getInputShape(0).size() != 4)
        return beyondLibrary("the library samples only pictures");
    // Opset 20 renamed them.
    if (const std::string mode = node.get<std::string>("mode"); mode == "linear" || mode == "cubic")
        node.values["mode"] = "bi" + mode;
    return {};
}

Result<void> toDepthToSpace(Translation& layer) {
    if (layer.getInputShape(0).size() != 4)
        return beyondLibrary("DepthToSpace takes only rank 4");
    return {};
}

} // namespace ls::exchange
