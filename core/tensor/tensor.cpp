#include "core/tensor/tensor.h"

#include "core/tensor/pages.h"
#include "core/text/strings.h"

#include <cstring>
#include <numeric>

namespace ls {
namespace {

template <size_t ElementBytes>
void copyRow(const std::byte* from, int64_t fromStep, std::byte* to, int64_t toStep, int64_t count) {
    for (int64_t i = 0; i < count; ++i)
        std::memcpy(to + i * toStep * ElementBytes, from + i * fromStep * ElementBytes, ElementBytes);
}

Shape denseStrides(const Shape& shape) {
    return Storage{.shape = shape}.strides();
}

} // namespace

int64_t elementCount(const Shape& shape) {
    return std::accumulate(shape.begin(), shape.end(), int64_t{1}, std::multiplies());
}

Result<void> checkShape(const Shape& shape, ElementType type) {
    if (shape.size() > maxRank)
        return fail(code::tooLarge, "a tensor has at most {} axes, and this one has {}", maxRank, shape.size());
    // Axes of 0 count as 1, so that the strides of an empty tensor cannot overflow either.
    double bytes = traits(type).bytes;
    for (const int64_t dim : shape) {
        if (dim < 0)
            return fail(code::badDimension, "a dimension cannot be negative, and {} has {}", formatShape(shape), dim);
        bytes *= static_cast<double>(std::max<int64_t>(dim, 1));
    }
    if (bytes > maxTensorBytes) {
        return fail(code::tooLarge, "{} of {} takes {}; the limit for one tensor is 1 TiB", formatShape(shape),
                    typeName(type), formatBytes(bytes));
    }
    return {};
}

std::string formatShape(const Shape& shape) {
    return shape.empty() ? "scalar" : joinItems(shape, " × ");
}

Shape coordinatesOf(int64_t index, const Shape& shape) {
    Shape coordinates(shape.size());
    for (size_t axis = shape.size(); axis-- > 0; index /= shape[axis])
        coordinates[axis] = index % shape[axis];
    return coordinates;
}

Tensor Tensor::zeros(ElementType type, Shape shape) {
    Bytes data = zeroedBytes(elementCount(shape) * traits(type).bytes);
    return {type, std::move(shape), std::move(data)};
}

Tensor converted(Tensor tensor, ElementType type) {
    if (tensor.type == type)
        return tensor;
    Tensor result = Tensor::zeros(type, tensor.shape);
    convertElements(tensor.data.data(), tensor.type, result.data.data(), type, elementCount(tensor.shape));
    return result;
}

void copyStrided(const std::byte* from, const Shape& fromStrides, std::byte* to, const Shape& toStrides,
                 const Shape& shape, int elementBytes) {
    if (shape.empty()) {
        std::memcpy(to, from, elementBytes);
        return;
    }
    const auto copy = elementBytes == 1   ? copyRow<1>
                      : elementBytes == 2 ? copyRow<2>
                      : elementBytes == 4 ? copyRow<4>
                                          : copyRow<8>;
    const int64_t count = elementCount(shape);
    for (int64_t first = 0; first < count; first += shape.back()) {
        int64_t fromOffset = 0, toOffset = 0, rest = first;
        for (size_t axis = shape.size(); axis-- > 0; rest /= shape[axis]) {
            fromOffset += rest % shape[axis] * fromStrides[axis];
            toOffset += rest % shape[axis] * toStrides[axis];
        }
        copy(from + fromOffset * elementBytes, fromStrides.back(), to + toOffset * elementBytes, toStrides.back(),
             shape.back());
    }
}

std::vector<size_t> Storage::axisOrder() const {
    constexpr std::array<std::array<size_t, 4>, 4> orders{{{0, 1, 2, 3}, {0, 2, 3, 1}, {1, 2, 3, 0}, {2, 3, 1, 0}}};
    std::vector<size_t> order;
    for (size_t step = 0; step < std::max<size_t>(shape.size(), 4); ++step) {
        if (const size_t axis = step < 4 ? orders[static_cast<size_t>(layout)][step] : step; axis < shape.size())
            order.push_back(axis);
    }
    return order;
}

Shape Storage::strides() const {
    const std::vector<size_t> order = axisOrder();
    Shape result(order.size());
    int64_t stride = 1;
    for (size_t step = order.size(); step-- > 0; stride *= extent()[order[step]])
        result[order[step]] = stride;
    return result;
}

int64_t Storage::offset() const {
    return origin.empty() ? 0 : std::inner_product(origin.begin(), origin.end(), strides().begin(), int64_t{0});
}

Bytes packed(Bytes logical, const Storage& storage) {
    if (storage.isDense())
        return logical;
    const int width = traits(storage.type).bytes;
    Bytes stored(storage.bytes(), storage.origin.empty() ? std::byte{0} : std::byte{0xFF});
    copyStrided(logical.data(), denseStrides(storage.shape), stored.data() + storage.offset() * width,
                storage.strides(), storage.shape, width);
    return stored;
}

Bytes unpacked(Bytes stored, const Storage& storage) {
    if (storage.isDense())
        return stored;
    Bytes logical = Tensor::zeros(storage.type, storage.shape).data;
    const int width = traits(storage.type).bytes;
    copyStrided(stored.data() + storage.offset() * width, storage.strides(), logical.data(),
                denseStrides(storage.shape), storage.shape, width);
    return logical;
}

} // namespace ls
