#pragma once

#include "core/layer/files.h"

// Pictures as tensors. Floats run from 0 to 1, and integers from 0 to 255, or to 65535 for 16-bit samples.
namespace ls {

/// False for the integer types into which a 16-bit image is scaled to 8 bits.
bool holds16BitSamples(ElementType type);
/// The bit depth of a tensor that does not derive from an image.
int getDefaultBitDepth(ElementType type);
/// The value of full intensity.
double getMaxSample(ElementType type, int bitDepth);

/// The shape is 1 × 3 × H × W, after the rotation that the file asks for; the type is u8 or u16. No stamp is set.
Result<DataHeader> readImageHeader(const std::filesystem::path& path);
/// Scaled to the shape's size, as grey, RGB or RGBA by its channels, and repeated over its batch.
Result<Tensor> readPicture(const std::filesystem::path& path, ElementType type, const Shape& shape);
/// The bytes of a file in the format that the path's ending names. `bitDepth` is 8 or 16; JPEG scales 16 to 8.
Result<std::string> encodePicture(const std::filesystem::path& path, const Tensor& tensor, int bitDepth);
Result<void> saveImage(const std::filesystem::path& path, const Tensor& tensor, int bitDepth);

} // namespace ls
