#include "core/exchange/steps.h"

#include <algorithm>
#include <cmath>

// ONNX's Resize and the layer BilinearUpsample.
namespace ls::exchange {
namespace {

constexpr size_t imageRank = 4;

/// One item for each axis of an image, with `defaultValue` for those that `axes` leaves out. Empty if they do not fit.
template <class Values>
Values expandToAllAxes(const Shape& axes, const Values& values, typename Values::value_type defaultValue) {
    if (axes.empty() || values.size() != axes.size())
        return values;
    Values expanded(imageRank, defaultValue);
    for (size_t i = 0; i < axes.size(); ++i) {
        const int64_t axis = axes[i] < 0 ? axes[i] + std::ssize(expanded) : axes[i];
        if (axis < 0 || axis >= std::ssize(expanded))
            return {};
        expanded[axis] = values[i];
    }
    return expanded;
}

bool givesFractionalSize(const Shape& input, const Floats& spatialScales) {
    return std::ranges::any_of(std::array{0, 1}, [&](int axis) {
        const double size = spatialScales[axis] * static_cast<double>(input[axis + 2]);
        return size != std::floor(size);
    });
}

/// ONNX Runtime multiplies by an f32 scale in f32, and ONNX's shape inference in f64, so 10 × 0.7 is 7 and 6. This is
/// the f32 next to `scale` for which both give `outputSize`.
Result<double> findUnambiguousScale(double scale, int64_t inputSize, int64_t outputSize) {
    const auto nearest = static_cast<float>(scale);
    for (const float candidate : {nearest, std::nextafter(nearest, 2 * nearest), std::nextafter(nearest, 0.0F)}) {
        if (static_cast<int64_t>(candidate * static_cast<float>(inputSize)) == outputSize &&
            static_cast<int64_t>(candidate * static_cast<double>(inputSize)) == outputSize)
            return candidate;
    }
    return beyondLibrary("no f32 scale near {} resizes {} to {}", scale, inputSize, outputSize);
}

} // namespace

Result<void> fromResize(Translation& node) {
    const Shape input = node.getInputShape(0), axes = node.get<Shape>("axes"), statedSizes = node.get<Shape>("sizes");
    const std::string mode = node.get<std::string>("coordinate_transformation_mode");
    const bool alignsCorners = mode == "align_corners", isPyTorchMode = mode == "pytorch_half_pixel";
    if (node.get<std::string>("mode") != "linear" || node.opset < 11 ||
        (!alignsCorners && !isPyTorchMode && mode != "half_pixel"))
        return beyondLibrary("the library resizes only bilinearly, by half pixels or with aligned corners");
    if (std::ranges::any_of(statedSizes, [](int64_t size) { return size <= 0; }))
        return beyondLibrary("the library takes only positive 'sizes', not {}", joinItems(statedSizes, ", "));
    // In the layer, a size of 0 leaves that axis to its scale.
    const Shape sizes = statedSizes.empty() ? Shape(imageRank, 0) : expandToAllAxes(axes, statedSizes, 0);
    const Floats scales =
        statedSizes.empty() ? expandToAllAxes(axes, node.get<Floats>("scales"), 1) : Floats(imageRank, 1);
    const auto isUnchanged = [&](size_t axis) {
        return scales[axis] == 1 && (sizes[axis] == 0 || sizes[axis] == input[axis]);
    };
    if (input.size() != imageRank || sizes.size() != imageRank || scales.size() != imageRank || !isUnchanged(0) ||
        !isUnchanged(1))
        return beyondLibrary("the library resizes only the last two of four axes");
    const Floats spatialScales{scales[2], scales[3]};
    if (alignsCorners && givesFractionalSize(input, spatialScales))
        return beyondLibrary("with aligned corners and a fractional output size, ONNX's reference and ONNX Runtime "
                             "sample at different coordinates");
    for (const size_t axis : {0, 1}) {
        if (sizes[axis] > 0)
            node.requirements.push_back({formatText("x.shape[{}] == {}", axis, sizes[axis]),
                                         formatText("The imported Resize sets axis {} to size {}, and this layer "
                                                    "resizes only the last two axes.",
                                                    axis, sizes[axis])});
    }
    node.values = {{"align_corners", int64_t{alignsCorners}},
                   {"float32_scale", int64_t{statedSizes.empty()}},
                   {"single_pixel_at_origin", int64_t{isPyTorchMode}},
                   {"scale_factor", spatialScales},
                   {"size", Shape{sizes[2], sizes[3]}}};
    return {};
}

Result<void> toResize(Translation& layer) {
    const Shape input = layer.getInputShape(0), &output = layer.outputShape, size = layer.take<Shape>("size");
    const Floats scale = layer.take<Floats>("scale_factor");
    const bool alignsCorners = layer.take<int64_t>("align_corners") != 0;
    const bool isPyTorchMode = layer.take<int64_t>("single_pixel_at_origin") != 0;
    layer.values = {{"mode", std::string("linear")},
                    {"coordinate_transformation_mode", std::string(alignsCorners   ? "align_corners"
                                                                   : isPyTorchMode ? "pytorch_half_pixel"
                                                                                   : "half_pixel")}};
    if (elementCount(output) == 0)
        return beyondLibrary("Resize cannot give the empty shape {}", formatShape(output));
    const auto isSized = [&](size_t axis) { return size[axis] > 0 || scale[axis] == 1; };
    const bool hasSize = std::ranges::max(size) > 0;
    if (alignsCorners ? hasSize || givesFractionalSize(input, scale) : hasSize && isSized(0) && isSized(1)) {
        layer.values["sizes"] = output;
        return {};
    }
    if (input == output && !(isSized(0) && isSized(1)))
        return beyondLibrary("ONNX Runtime ignores scales of {} where they leave the shape unchanged",
                             joinItems(scale, ", "));
    Floats scales{1, 1};
    for (const size_t axis : {2, 3}) {
        const double ratio = static_cast<double>(output[axis]) / static_cast<double>(input[axis]);
        const auto found =
            findUnambiguousScale(size[axis - 2] > 0 ? ratio : scale[axis - 2], input[axis], output[axis]);
        if (!found)
            return failureOf(found);
        scales.push_back(*found);
    }
    layer.values["scales"] = scales;
    return {};
}

} // namespace ls::exchange
