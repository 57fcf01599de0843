#pragma once

#include "core/layer/analysis.h"

// The sample range of a layer's tensors as images, which the viewer and saved files share.
namespace ls {

/// 16 if the tensor's type holds 16-bit samples and the layer reads a 16-bit image, or if the type is u16 and the
/// layer reads no image. Otherwise 8. A tensor that was read from an image goes by that image alone.
int getImageBitDepth(const Analysis& analysis, int tensorIndex);

/// As saveTensor, with the bit depth of getImageBitDepth for an image.
Result<void> saveOutput(const std::filesystem::path& path, Tensor tensor, const Analysis& analysis, int tensorIndex);

} // namespace ls
