#include "core/exchange/steps.h"

#include "core/export/templates.h"
#include "core/text/strings.h"

#include <algorithm>
#include <limits>

namespace ls::exchange {
namespace {

using Kind = ArgumentRule::Kind;
using Use = ArgumentRule::Use;
using Rules = std::vector<OperatorRule>;

constexpr double infinity = std::numeric_limits<double>::infinity();

ArgumentRule whole(std::string_view name, int64_t fallback, std::string_view parameter = {}) {
    return {name, Kind::Int, fallback, parameter};
}
ArgumentRule real(std::string_view name, double fallback, std::string_view parameter = {}) {
    return {name, Kind::Float, fallback, parameter};
}
ArgumentRule word(std::string_view name, const char* fallback) {
    return {name, Kind::Text, std::string(fallback)};
}
ArgumentRule list(std::string_view name, Shape fallback = {}) {
    return {name, Kind::Ints, std::move(fallback)};
}
ArgumentRule needed(std::string_view name, Kind kind, std::string_view parameter = {}) {
    return {name, kind, std::nullopt, parameter};
}
ArgumentRule fixed(ArgumentRule rule) {
    rule.use = Use::Fixed;
    return rule;
}
ArgumentRule ignored(ArgumentRule rule) {
    rule.use = Use::Ignored;
    return rule;
}
ArgumentRule markExtension(ArgumentRule rule) {
    rule.use = Use::Extension;
    return rule;
}
ArgumentRule input(size_t position, int64_t sinceOpset, ArgumentRule rule) {
    rule.input = position;
    rule.inputSince = sinceOpset;
    return rule;
}

// clang-format off
Rules caffe2Rules() {
    const auto rule = [](std::string_view type, std::string_view folder, std::vector<ArgumentRule> arguments = {},
                         OperatorRule::Step toLayer = nullptr, OperatorRule::Step toNode = nullptr) {
        return OperatorRule{NodeFormat::Caffe2, type, folder, type, std::move(arguments), toLayer, toNode};
    };

    const std::vector arithmetic{whole("broadcast", 0), whole("axis", -1), fixed(word("axis_str", "")), ignored(word("order", "NCHW"))};
    const std::vector segments{needed("num_segments", Kind::Int), real("init_value", 0)};
    const std::vector caffe2Segments{segments[0], markExtension(segments[1])};
    const std::vector hashing{list("max_lengths"), list("salts"), list("max_values"), whole("hash_into_int32", 0)};
    std::vector chosenHashing = hashing;
    chosenHashing.insert(chosenHashing.begin(), list("feature_indices"));
    return {
        rule("Add", "add", arithmetic, shapeArithmetic),
        rule("Mul", "mul", arithmetic, shapeArithmetic),
        rule("BatchGather", "batch-gather", {markExtension(whole("axis", 1)), markExtension(whole("wrap_indices", 0)), fixed(whole("match_outer", 0))},
             nullptr, toCaffe2Gather),
        rule("BatchMatMul", "batch-matmul", {whole("trans_a", 0), whole("trans_b", 0), whole("broadcast", 0)}, shapeMatMul),
        rule("Broadcast", "broadcast", {list("shape"), markExtension(whole("bidirectional", 0))}, shapeBroadcast, toCaffe2Broadcast),
        rule("Cast", "cast", {{"to", Kind::Type, std::string("FLOAT")}, whole("wrap_integers", 0), ignored(whole("from_type", 0))},
             fromCaffe2Cast, toCast),
        rule("Clip", "clip", {real("min", -infinity), real("max", infinity)}),
        rule("ClipRanges", "clip-ranges", {whole("max_length", 0)}),
        rule("ClipRangesGatherSigridHash", "clip-ranges-gather-sigrid-hash", chosenHashing, shapeFeatures),
        rule("ClipRangesGatherSigridHashV2", "clip-ranges-gather-sigrid-hash-v2", hashing, shapeFeatures),
        rule("Concat", "concat", {whole("axis", 1), fixed(whole("add_axis", 0)), fixed(word("order", "NCHW"))}, shapeConcat),
        rule("ConcatAddMulReplaceNaNClip", "concat-add-mul-replace-nan-clip", {real("clip_min", -infinity), real("clip_max", infinity)}, shapeFusedConcat),
        rule("GatherRanges", "gather-ranges"),
        rule("ReplaceNaN", "replace-nan", {real("value", 0)}),
        rule("SigridHash", "sigrid-hash", {whole("salt", 0), whole("maxValue", 0), whole("hashIntoInt32", 0)}),
        rule("Slice", "slice", {input(1, 0, list("starts")), input(2, 0, list("ends")), markExtension(list("steps")),
                                markExtension(list("axes")), markExtension(whole("onnx_bounds", 0))}, shapeSlice, toCaffe2Slice),
        rule("UnsortedSegmentMax", "unsorted-segment-max", segments, shapeSegments),
        rule("UnsortedSegmentMean", "unsorted-segment-mean", caffe2Segments, shapeSegments, toCaffe2Segments),
        rule("UnsortedSegmentMin", "unsorted-segment-min", segments, shapeSegments),
        rule("UnsortedSegmentProd", "unsorted-segment-prod", segments, shapeSegments),
        rule("UnsortedSegmentSum", "unsorted-segment-sum", caffe2Segments, shapeSegments, toCaffe2Segments),
    };
}

Rules onnxRules() {
    constexpr NodeFormat onnx = NodeFormat::Onnx;
    const std::vector arithmetic{whole("broadcast", 0), whole("axis", -1)};
    return {
        {onnx, "Add", "add", "Add", arithmetic, fromArithmetic, toArithmetic},
        {onnx, "Mul", "mul", "Mul", arithmetic, fromArithmetic, toArithmetic},
        {onnx, "Cast", "cast", "Cast", {needed("to", Kind::Type), ignored(whole("saturate", 1)), ignored(word("round_mode", "up"))},
         fromCast, toCast},
        {onnx, "Clip", "clip-between", "ClipBetween", {}, fromClipInputs, toClipInputs, 11},
        {onnx, "Clip", "clip", "Clip", {input(1, 11, real("min", -infinity)), input(2, 11, real("max", infinity))}, fromClip, toClip},
        {onnx, "Concat", "concat", "Concat", {needed("axis", Kind::Int)}, nullptr, toConcat},
        {onnx, "Conv", "depthwise-conv", "DepthwiseConv",
         {list("kernel_shape"), list("strides", {1, 1}), list("dilations", {1, 1}), list("pads", {0, 0, 0, 0}), whole("group", 1),
          word("auto_pad", "NOTSET")}, fromConv, toConv},
        {onnx, "DepthToSpace", "pixel-shuffle", "PixelShuffle", {needed("blocksize", Kind::Int, "upscale_factor"), word("mode", "DCR")},
         nullptr, toDepthToSpace, 11},
        {onnx, "Expand", "broadcast", "Broadcast", {input(1, 1, needed("shape", Kind::Ints))}, fromExpand, toExpand, 8},
        {onnx, "Gather", "batch-gather", "BatchGather", {whole("axis", 0)}, fromGather, toGather},
        {onnx, "GridSample", "grid-sample", "GridSample", {word("mode", "bilinear"), word("padding_mode", "zeros"), whole("align_corners", 0)},
         fromGridSample, nullptr, newestOpset},
        {onnx, "LayerNormalization", "layer-norm", "LayerNorm", {whole("axis", -1), real("epsilon", 1e-5, "eps"), ignored(whole("stash_type", 1))},
         fromLayerNorm, toLayerNorm, 17},
        {onnx, "MatMul", "batch-matmul", "BatchMatMul", {}, fromMatMul, toMatMul},
        {onnx, "Resize", "bilinear-upsample", "BilinearUpsample",
         {word("mode", "nearest"), word("coordinate_transformation_mode", "half_pixel"), input(1, 11, ignored({"roi", Kind::Floats, Floats()})),
          input(2, 11, {"scales", Kind::Floats, Floats()}), input(3, 11, list("sizes")), fixed(whole("antialias", 0)), list("axes"),
          fixed(word("keep_aspect_ratio_policy", "stretch")), ignored(real("cubic_coeff_a", -0.75)), ignored(whole("exclude_outside", 0)),
          ignored(real("extrapolation_value", 0)), ignored(word("nearest_mode", "round_prefer_floor"))}, fromResize, toResize, 13},
        {onnx, "Slice", "slice", "Slice",
         {input(1, 10, needed("starts", Kind::Ints)), input(2, 10, needed("ends", Kind::Ints)), input(3, 10, list("axes")), input(4, 10, list("steps"))},
         fromSlice, toSlice, 10},
        {onnx, "Softmax", "softmax", "Softmax", {whole("axis", std::numeric_limits<int64_t>::min())}, fromSoftmax, toSoftmax, 13},
    };
}
// clang-format on

const Rules& allRules() {
    static const Rules rules = [] {
        Rules both = caffe2Rules();
        std::ranges::move(onnxRules(), std::back_inserter(both));
        return both;
    }();
    return rules;
}

} // namespace

bool isOwnOperator(NodeFormat format, const Node& node) {
    return format == NodeFormat::Onnx ? node.domain == ownDomain : node.type.starts_with(ownTypePrefix);
}

bool isReservedOperator(NodeFormat format, const Node& node) {
    if (!rulesForNode(format, node).empty())
        return true;
    if (format == NodeFormat::Onnx)
        return node.domain.empty() || node.domain.starts_with("ai.onnx") || node.domain.starts_with("com.microsoft");
    static const Texts caffe2Operators = splitWords(exportResource("caffe2-operators.txt"));
    return node.type.ends_with("Gradient") || std::ranges::contains(caffe2Operators, node.type);
}

std::vector<const OperatorRule*> rulesForNode(NodeFormat format, const Node& node) {
    // Our own operators have the arguments of Caffe2's, in either format.
    const bool isOwn = isOwnOperator(format, node);
    const NodeFormat dialect = isOwn ? NodeFormat::Caffe2 : format;
    const std::string type = node.type.substr(isOwn && format == NodeFormat::Caffe2 ? ownTypePrefix.size() : 0);
    std::vector<const OperatorRule*> found;
    for (const OperatorRule& rule : allRules()) {
        if (rule.format == dialect && rule.type == type && (node.domain.empty() || isOwn))
            found.push_back(&rule);
    }
    return found;
}

const OperatorRule* ruleForLayer(NodeFormat format, std::string_view layer) {
    const auto found = std::ranges::find_if(
        allRules(), [&](const OperatorRule& rule) { return rule.format == format && rule.layer == layer; });
    return found == allRules().end() ? nullptr : &*found;
}

} // namespace ls::exchange
