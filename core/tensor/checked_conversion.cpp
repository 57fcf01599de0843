#include "core/tensor/checked_conversion.h"

#include <algorithm>
#include <cmath>

namespace ls {

bool overflowsType(double value, ElementType type) {
    return type != ElementType::Bool && !encodeExactly(traits(type).isFloat ? value : std::trunc(value), type);
}

std::string formatTypeRange(ElementType type) {
    const ElementTraits& element = traits(type);
    if (element.isFloat)
        return formatText("{} ({:g} to {:g})", element.name, toDouble(element.lowest), toDouble(element.highest));
    return formatText("{} ({} to {})", element.name, formatNumber(element.lowest),
                      type == ElementType::U64 ? toText(UINT64_MAX) : formatNumber(element.highest));
}

Result<Tensor> convertChecked(Tensor tensor, ElementType type) {
    const ElementTraits& target = traits(type);
    // For 64-bit integers the maximum rounds up as a double, so it takes the exact test too.
    const double min = toDouble(target.lowest), max = toDouble(target.highest);
    const int64_t count = tensor.type == type ? 0 : elementCount(tensor.shape);
    std::array<double, 4096> block;
    for (int64_t first = 0; first < count; first += std::ssize(block)) {
        const int64_t length = std::min(std::ssize(block), count - first);
        convertElements(&tensor.data[first * traits(tensor.type).bytes], tensor.type, block.data(), ElementType::F64,
                        length);
        for (int64_t i = 0; i < length; ++i) {
            const double value = block[i];
            if ((value >= min && value < max) || (target.isFloat && !std::isfinite(value)) ||
                !overflowsType(value, type))
                continue;
            return fail(code::overflow, "element [{}] is {}, which overflows {}",
                        joinItems(coordinatesOf(first + i, tensor.shape), ", "),
                        tensor.type == ElementType::F32 ? toText(static_cast<float>(value)) : toText(value),
                        formatTypeRange(type));
        }
    }
    return converted(std::move(tensor), type);
}

} // namespace ls
