#include "core/layer/data_files.h"

#include "core/exchange/tensor_file.h"
#include "core/layer/archives.h"
#include "core/layer/pictures.h"
#include "core/tensor/checked_conversion.h"
#include "core/text/strings.h"

#include <cmath>

namespace ls {
namespace {

auto aboutFile(const std::filesystem::path& path) {
    return [&path](const Failure& failure) {
        return Failure{failure.code, formatText("cannot use '{}': {}", path.string(), failure.message)};
    };
}

Result<Tensor> loadFile(const DataRecipe& recipe, ElementType pictureType) {
    if (!isArrayFile(recipe.file))
        return readPicture(recipe.file, pictureType, recipe.shape);
    auto tensor = readArray(recipe.file, true);
    if (tensor && tensor->shape != recipe.shape)
        return fail(code::badFile, "it changed while it was being read");
    return tensor;
}

Result<Tensor> applyMean(Tensor source, const DataRecipe& recipe) {
    Tensor tensor = converted(std::move(source), ElementType::F64);
    auto* values = reinterpret_cast<double*>(tensor.data.data());
    const int64_t plane = tensor.shape.size() < 2 ? 1 : Storage{.shape = tensor.shape}.strides()[1];
    for (int64_t i = 0, count = elementCount(tensor.shape); i < count; ++i) {
        const double value = values[i], mean = recipe.mean[i / plane % recipe.mean.size()];
        values[i] = recipe.meanOperator == Operator::Subtract   ? value - mean
                    : recipe.meanOperator == Operator::Multiply ? value * mean
                                                                : value / mean;
        if (std::isinf(values[i]) && std::isfinite(value) && std::isfinite(mean))
            return fail(code::overflow, "element [{}] is {} {} {}, which overflows f64",
                        joinItems(coordinatesOf(i, tensor.shape), ", "), value, spelling(recipe.meanOperator), mean);
    }
    return tensor;
}

} // namespace

std::string DataRecipe::key() const {
    return formatText("{}|{}|{}|{}|{}|{}|{}|{}|{}|{}|{}", file.string(), stamp.modified.time_since_epoch().count(),
                      stamp.bytes, static_cast<int>(fill.kind), formatNumber(fill.low), formatNumber(fill.high),
                      fill.seed, typeName(type), joinItems(shape, ","), joinItems(mean, ","), spelling(meanOperator));
}

Result<DataHeader> readDataHeader(const std::filesystem::path& path) {
    const auto stamp = stampOf(containerOf(path));
    if (!stamp)
        return failureOf(stamp);
    if (!isArrayFile(path)) {
        return readImageHeader(path).transform_error(aboutFile(path)).transform([&](DataHeader header) {
            header.stamp = *stamp;
            return header;
        });
    }
    return readArray(path, false).transform_error(aboutFile(path)).transform([&](Tensor header) {
        return DataHeader{false, header.type, std::move(header.shape), *stamp};
    });
}

bool fitsPicture(const Shape& shape) {
    return shape.size() == 4 && (shape[1] == 1 || shape[1] == 3 || shape[1] == 4) && elementCount(shape) > 0 &&
           shape[2] * shape[3] <= maxPicturePixels;
}

Result<Tensor> loadData(const DataRecipe& recipe) {
    const bool staysExact = !recipe.mean.empty() && traits(recipe.type).isFloat;
    const ElementType type = staysExact ? ElementType::F64 : recipe.type;
    auto tensor = recipe.file.empty() ? generate(recipe.fill, type, recipe.shape) : loadFile(recipe, type);
    const auto convert = [&](Tensor source) { return convertChecked(std::move(source), recipe.type); };
    if (tensor && !recipe.mean.empty()) {
        tensor = applyMean(std::move(*tensor), recipe).and_then(convert).transform_error([](const Failure& failure) {
            return Failure{failure.code, "after 'mean' is applied, " + failure.message};
        });
    } else if (tensor) {
        tensor = convert(std::move(*tensor));
    }
    if (recipe.file.empty())
        return tensor;
    return std::move(tensor).transform_error(aboutFile(recipe.file));
}

Result<void> saveTensor(const std::filesystem::path& path, Tensor tensor) {
    if (sameIgnoringCase(path.extension().string(), ".pb"))
        return writeBytes(path, {exchange::tensorFileBytes(tensor)});
    if (!sameIgnoringCase(path.extension().string(), ".npy"))
        return saveImage(path, tensor, getDefaultBitDepth(tensor.type));
    if (tensor.type == ElementType::BF16)
        tensor = converted(std::move(tensor), ElementType::F32);
    return writeBytes(path, {npyHeader(tensor.type, tensor.shape),
                             std::string_view(reinterpret_cast<const char*>(tensor.data.data()), tensor.data.size())});
}

} // namespace ls
