#include "core/exchange/steps.h"

#include <algorithm>
#include <limits>

// The layer Slice, which takes bounds by Caffe2's convention or by ONNX's, and the operators of both.
namespace ls::exchange {
namespace {

constexpr int64_t minSliceBound = std::numeric_limits<int64_t>::min();
constexpr int64_t maxSliceBound = std::numeric_limits<int64_t>::max();

struct AxisSlice {
    int64_t axis = 0, start = 0, end = 0, step = 1;
    int64_t size = 0; ///< Of the input along that axis.
};

/// Removes the layer's lists. Each axis is counted from the front, and has all three values.
std::vector<AxisSlice> takeAxisSlices(Translation& layer, bool hasOnnxBounds) {
    const Shape input = layer.getInputShape(0), axes = layer.take<Shape>("axes");
    Shape starts = layer.take<Shape>("starts"), ends = layer.take<Shape>("ends"), steps = layer.take<Shape>("steps");
    const size_t count = std::max({starts.size(), ends.size(), steps.size(), std::min<size_t>(input.size(), 1)});
    starts.resize(count, 0);
    ends.resize(count, hasOnnxBounds ? maxSliceBound : -1);
    steps.resize(count, 1);
    std::vector<AxisSlice> slices;
    for (size_t i = 0; i < count; ++i) {
        const int64_t axis = axes.empty() ? static_cast<int64_t>(i) : axes[i] + (axes[i] < 0 ? std::ssize(input) : 0);
        slices.push_back({axis, starts[i], ends[i], steps[i], input[axis]});
    }
    return slices;
}

AxisSlice convertToOnnxBounds(const AxisSlice& slice) {
    const auto convertForward = [](int64_t bound) { return bound == -1 ? maxSliceBound : bound + (bound < 0 ? 1 : 0); };
    const auto convertBackward = [](int64_t bound) { return bound == 0 ? minSliceBound : bound - (bound > 0 ? 1 : 0); };
    if (slice.step > 0)
        return {slice.axis, convertForward(slice.start), convertForward(slice.end), slice.step};
    if (slice.end == 0 || slice.end == -slice.size - 1) // empty, but ONNX would clamp the start to element 0
        return {slice.axis, 0, 0, slice.step};
    return {slice.axis, convertBackward(slice.end), convertBackward(slice.start), slice.step};
}

/// Fails where ONNX clamps a bound that Caffe2 refuses.
Result<AxisSlice> convertToCaffe2Bounds(const AxisSlice& slice) {
    const auto resolveBound = [&](int64_t bound) {
        return bound < 0 ? bound + slice.size : std::min(bound, slice.size);
    };
    const auto convertBound = [](int64_t bound) { return bound == maxSliceBound ? -1 : bound - (bound < 0 ? 1 : 0); };
    if (resolveBound(slice.start) < 0 || resolveBound(slice.end) < resolveBound(slice.start))
        return beyondLibrary("Caffe2's Slice refuses start {} and end {} on an axis of size {}", slice.start, slice.end,
                             slice.size);
    return AxisSlice{slice.axis, convertBound(slice.start), convertBound(slice.end)};
}

std::vector<Attribute> makeCaffe2Bounds(const AxisSlice& slice, size_t rank) {
    Shape starts(rank, 0), ends(rank, -1);
    starts[slice.axis] = slice.start;
    ends[slice.axis] = slice.end;
    return {{"starts", starts}, {"ends", ends}};
}

bool hasOriginalBounds(const Translation& layer) {
    return layer.original && layer.get<Shape>("axes").empty() &&
           std::ranges::all_of(std::array{"starts", "ends"}, [&](const char* name) {
               const Attribute* attribute = layer.original->find(name);
               return attribute && attribute->value == layer.values.at(name);
           });
}

} // namespace

Result<void> fromSlice(Translation& node) {
    const size_t count = node.get<Shape>("starts").size();
    for (const std::string name : {"ends", "axes", "steps"}) {
        if (const size_t length = node.get<Shape>(name).size(); length != count && (length > 0 || name == "ends"))
            return fail(code::badValue, "'starts' has {} items, but '{}' has {}", count, name, length);
    }
    for (int64_t& step : std::get<Shape>(node.values.at("steps")))
        step = std::max(step, -maxSliceBound); // the layer takes its magnitude
    node.values["onnx_bounds"] = int64_t{1};
    return {};
}

Result<void> toSlice(Translation& layer) {
    const bool hasOnnxBounds = layer.take<int64_t>("onnx_bounds") != 0;
    if (layer.getInputShape(0).empty())
        return beyondLibrary("Slice takes no input of rank 0");
    Shape starts, ends, axes, steps;
    for (const AxisSlice& given : takeAxisSlices(layer, hasOnnxBounds)) {
        const AxisSlice slice = hasOnnxBounds ? given : convertToOnnxBounds(given);
        // ONNX clamps these ends to the last element, but ONNX Runtime reads them as "past the first".
        const bool isMisread =
            slice.step < 0 && (slice.end == maxSliceBound || slice.end == std::numeric_limits<int32_t>::max());
        starts.push_back(slice.start);
        ends.push_back(isMisread ? slice.end - 1 : slice.end);
        axes.push_back(slice.axis);
        steps.push_back(slice.step);
    }
    layer.values = {{"starts", starts}, {"ends", ends}, {"axes", axes}, {"steps", steps}};
    return {};
}

/// Caffe2 slices one axis in each node.
Result<void> toCaffe2Slice(Translation& layer) {
    if (!std::ranges::all_of(layer.get<Shape>("steps"), [](int64_t step) { return step == 1; }))
        return beyondLibrary("Caffe2's Slice ignores 'steps'");
    const size_t rank = layer.getInputShape(0).size();
    if (rank == 0)
        return beyondLibrary("Slice takes no input of rank 0");
    const bool hasOnnxBounds = layer.take<int64_t>("onnx_bounds") != 0;
    if (!hasOnnxBounds && hasOriginalBounds(layer)) {
        layer.values.erase("steps");
        return {};
    }
    std::vector<AxisSlice> slices;
    for (const AxisSlice& given : takeAxisSlices(layer, hasOnnxBounds)) {
        const auto slice = hasOnnxBounds ? convertToCaffe2Bounds(given) : given;
        if (!slice)
            return failureOf(slice);
        if (slice->start != 0 || slice->end != -1)
            slices.push_back(*slice);
    }
    for (Attribute& bounds : makeCaffe2Bounds(slices.empty() ? AxisSlice{.end = -1} : slices.back(), rank))
        layer.values[bounds.name] = std::move(bounds.value);
    for (size_t i = 0; i + 1 < slices.size(); ++i)
        layer.inputTransforms.push_back({0, {.type = "Slice", .attributes = makeCaffe2Bounds(slices[i], rank)}});
    return {};
}

} // namespace ls::exchange
