#pragma once

#include "core/exchange/operators.h"

// The steps that the table of operators names.
namespace ls::exchange {

// A Caffe2 net states no shapes. These give example shapes that suit the arguments to the inputs that lack one.
Result<void> shapeArithmetic(Translation& node);
Result<void> shapeMatMul(Translation& node);
Result<void> shapeConcat(Translation& node);
Result<void> shapeFusedConcat(Translation& node);
Result<void> shapeSlice(Translation& node);
Result<void> shapeBroadcast(Translation& node);
Result<void> shapeSegments(Translation& node);
Result<void> shapeFeatures(Translation& node);

// Caffe2 operators that do less than the layer, or have another default.
Result<void> fromCaffe2Cast(Translation& node);
Result<void> toCaffe2Broadcast(Translation& layer);
Result<void> toCaffe2Gather(Translation& layer);
Result<void> toCaffe2Segments(Translation& layer);
Result<void> toCaffe2Slice(Translation& layer);

// ONNX operators whose arguments differ in meaning from the layer's parameters.
Result<void> fromArithmetic(Translation& node);
Result<void> toArithmetic(Translation& layer);
Result<void> fromCast(Translation& node);
Result<void> toCast(Translation& layer);
Result<void> fromClip(Translation& node);
Result<void> toClip(Translation& layer);
Result<void> fromClipInputs(Translation& node);
Result<void> toClipInputs(Translation& layer);
Result<void> toConcat(Translation& layer);
Result<void> fromMatMul(Translation& node);
Result<void> toMatMul(Translation& layer);
Result<void> fromGather(Translation& node);
Result<void> toGather(Translation& layer);
Result<void> fromSlice(Translation& node);
Result<void> toSlice(Translation& layer);
Result<void> fromExpand(Translation& node);
Result<void> toExpand(Translation& layer);
Result<void> fromSoftmax(Translation& node);
Result<void> toSoftmax(Translation& layer);
Result<void> fromLayerNorm(Translation& node);
Result<void> toLayerNorm(Translation& layer);
Result<void> fromConv(Translation& node);
Result<void> toConv(Translation& layer);
Result<void> fromResize(Translation& node);
Result<void> toResize(Translation& layer);
Result<void> fromGridSample(Translation& node);
Result<void> toDepthToSpace(Translation& layer);

} // namespace ls::exchange
