#pragma once

#include "core/tensor/number.h"
#include "core/text/failure.h"

#include <span>
#include <vector>

namespace ls {

/// resources/kernels/inspect.cl switches on these values.
enum class ElementType : uint8_t { F16, BF16, F32, F64, I8, U8, I16, U16, I32, U32, I64, U64, Bool };

using Bytes = std::vector<std::byte>;

struct ElementTraits {
    ElementType type;
    std::string_view name;
    std::string_view openClName;
    std::string_view cudaName;
    int bytes;
    bool isFloat;
    Number lowest;
    Number highest; ///< For u64 the highest Number, which is below the type's own.
};

std::span<const ElementTraits> elementTypes();
const ElementTraits& traits(ElementType type);
inline std::string_view typeName(ElementType type) {
    return traits(type).name;
}
std::optional<ElementType> parseElementType(std::string_view name);
std::vector<std::string> typeNames(std::span<const ElementType> types);
std::vector<std::string> allTypeNames();

/// Floats round to nearest. Overflow, or a fraction into an integer, is refused.
Result<Bytes> encodeExactly(const Number& number, ElementType type);
double decodeElement(const std::byte* element, ElementType type);
/// Exact for 64-bit integers too.
std::string formatElement(const std::byte* element, ElementType type);

/// Floats round to nearest; into integers values truncate and saturate, and NaN gives 0.
void convertElements(const void* from, ElementType fromType, void* to, ElementType toType, size_t count);

} // namespace ls
