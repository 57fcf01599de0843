#pragma once

#include "core/expr/tree.h"
#include "core/layer/files.h"
#include "core/tensor/fill.h"

// Tensors in files: .npy arrays and pictures.
namespace ls {

inline constexpr int64_t maxPicturePixels = int64_t{1} << 28;

/// How to make a tensor that the parent supplies. Nothing is loaded until a worker asks for it.
struct DataRecipe {
    std::filesystem::path file; ///< Empty to use `fill`.
    FileStamp stamp;
    Fill fill;
    ElementType type = ElementType::F32;
    Shape shape;
    std::vector<double> mean; ///< One for each channel, or one for all.
    Operator meanOperator = Operator::Subtract;

    /// Differs whenever the tensor would.
    std::string key() const;
};

Result<DataHeader> readDataHeader(const std::filesystem::path& path);
/// Whether a picture can be scaled to this shape: rank 4 with 1, 3 or 4 channels.
bool fitsPicture(const Shape& shape);
Result<Tensor> loadData(const DataRecipe& recipe);

/// The file's ending chooses between .npy and a picture.
Result<void> saveTensor(const std::filesystem::path& path, Tensor tensor);

} // namespace ls
