#include "core/tensor/element_type.h"

#include "core/tensor/short_floats.h"
#include "core/text/strings.h"

#include <algorithm>
#include <array>
#include <cfloat>
#include <cmath>
#include <cstring>
#include <utility>

namespace ls {
namespace {

template <class T>
constexpr ElementTraits integerTraits(ElementType type, std::string_view name, std::string_view openCl,
                                      std::string_view cuda) {
    const auto highest = static_cast<int64_t>(std::min<uint64_t>(std::numeric_limits<T>::max(), INT64_MAX));
    return {type, name, openCl, cuda, sizeof(T), false, int64_t{std::numeric_limits<T>::min()}, highest};
}

constexpr std::array allTraits{
    ElementTraits{ElementType::F16, "f16", "ls_f16", "__half", 2, true, -65504.0, 65504.0},
    ElementTraits{ElementType::BF16, "bf16", "ls_bf16", "__nv_bfloat16", 2, true, -0x1.FEp127, 0x1.FEp127},
    ElementTraits{ElementType::F32, "f32", "float", "float", 4, true, -0x1.FFFFFEp127, 0x1.FFFFFEp127},
    ElementTraits{ElementType::F64, "f64", "double", "double", 8, true, -DBL_MAX, DBL_MAX},
    integerTraits<int8_t>(ElementType::I8, "i8", "char", "signed char"),
    integerTraits<uint8_t>(ElementType::U8, "u8", "uchar", "unsigned char"),
    integerTraits<int16_t>(ElementType::I16, "i16", "short", "short"),
    integerTraits<uint16_t>(ElementType::U16, "u16", "ushort", "unsigned short"),
    integerTraits<int32_t>(ElementType::I32, "i32", "int", "int"),
    integerTraits<uint32_t>(ElementType::U32, "u32", "uint", "unsigned int"),
    integerTraits<int64_t>(ElementType::I64, "i64", "long", "long long"),
    ElementTraits{ElementType::U64, "u64", "ulong", "unsigned long long", 8, false, int64_t{0}, int64_t{INT64_MAX}},
    ElementTraits{ElementType::Bool, "bool", "uchar", "bool", 1, false, int64_t{0}, int64_t{1}},
};

/// A byte, since a file or a kernel may leave any value in it.
enum class StoredBool : uint8_t {};

template <class Function>
auto withStoredType(ElementType type, Function function) {
    switch (type) {
    case ElementType::F16: return function(Float16{});
    case ElementType::BF16: return function(BFloat16{});
    case ElementType::F32: return function(float{});
    case ElementType::F64: return function(double{});
    case ElementType::I8: return function(int8_t{});
    case ElementType::U8: return function(uint8_t{});
    case ElementType::I16: return function(int16_t{});
    case ElementType::U16: return function(uint16_t{});
    case ElementType::I32: return function(int32_t{});
    case ElementType::U32: return function(uint32_t{});
    case ElementType::I64: return function(int64_t{});
    case ElementType::U64: return function(uint64_t{});
    case ElementType::Bool: break;
    }
    return function(StoredBool{});
}

/// The element as a built-in type that holds it exactly.
template <class T>
auto loadWide(const void* elements, size_t index) {
    T value;
    std::memcpy(static_cast<void*>(&value), static_cast<const char*>(elements) + index * sizeof(T), sizeof(T));
    if constexpr (std::is_same_v<T, StoredBool>)
        return int64_t{value != StoredBool{}};
    else if constexpr (std::is_class_v<T>)
        return value.toFloat();
    else if constexpr (std::is_integral_v<T> && sizeof(T) < 8)
        return int64_t{value};
    else
        return value;
}

template <class To, class From>
To narrowed(From value) {
    using Limits = std::numeric_limits<To>;
    if constexpr (std::is_same_v<To, StoredBool>)
        return static_cast<StoredBool>(value != 0);
    else if constexpr (std::is_class_v<To> && std::is_same_v<From, float>)
        return To::fromFloat(value);
    else if constexpr (std::is_class_v<To>)
        return To::fromFloat(roundToOdd(static_cast<double>(value)));
    else if constexpr (std::is_floating_point_v<To>)
        return static_cast<To>(value);
    else if constexpr (std::is_integral_v<From>)
        return std::in_range<To>(value) ? static_cast<To>(value) : value > 0 ? Limits::max() : Limits::min();
    else if (value >= static_cast<From>(Limits::max()))
        return Limits::max();
    else
        return std::isnan(value) ? 0 : static_cast<To>(std::max(value, static_cast<From>(Limits::min())));
}

template <class From, class To>
void convertRange(const void* __restrict from, void* __restrict to, size_t count) {
    for (size_t i = 0; i < count; ++i) {
        const To value = narrowed<To>(loadWide<From>(from, i));
        std::memcpy(static_cast<char*>(to) + i * sizeof(To), &value, sizeof(To));
    }
}

} // namespace

std::span<const ElementTraits> elementTypes() {
    return allTraits;
}

const ElementTraits& traits(ElementType type) {
    return allTraits.at(static_cast<size_t>(type));
}

std::optional<ElementType> parseElementType(std::string_view name) {
    for (const ElementTraits& entry : allTraits) {
        if (sameIgnoringCase(entry.name, trimmed(name)))
            return entry.type;
    }
    return std::nullopt;
}

std::vector<std::string> typeNames(std::span<const ElementType> types) {
    std::vector<std::string> names;
    for (const ElementType type : types)
        names.emplace_back(typeName(type));
    return names;
}

std::vector<std::string> allTypeNames() {
    std::vector<std::string> names(allTraits.size());
    std::ranges::transform(allTraits, names.begin(), &ElementTraits::name);
    return names;
}

Result<Bytes> encodeExactly(const Number& number, ElementType type) {
    const ElementTraits& target = traits(type);
    const double value = toDouble(number);
    Bytes bytes(target.bytes);
    const auto encode = [&](auto held) {
        convertElements(&held, isInteger(number) ? ElementType::I64 : ElementType::F64, bytes.data(), type, 1);
    };
    std::visit(encode, number);

    if (!target.isFloat && value != std::trunc(value))
        return fail(code::argumentType, "{} is not a whole number, as {} must be", formatNumber(number), target.name);
    bool fits = std::isinf(value) || !std::isinf(decodeElement(bytes.data(), type));
    if (!target.isFloat) {
        const double pastHighest = type == ElementType::U64 ? 0x1p64 : toDouble(target.highest) + 1;
        fits = isInteger(number) ? target.lowest <= number && number <= target.highest
                                 : toDouble(target.lowest) <= value && value < pastHighest;
    }
    if (!fits)
        return fail(code::argumentType, "{} does not fit in {}", formatNumber(number), target.name);
    return bytes;
}

double decodeElement(const std::byte* element, ElementType type) {
    return withStoredType(type, [&]<class T>(T) { return static_cast<double>(loadWide<T>(element, 0)); });
}

std::string formatElement(const std::byte* element, ElementType type) {
    if (traits(type).isFloat)
        return formatText("{:.{}g}", decodeElement(element, type), traits(type).bytes == 2 ? 4 : 6);
    return withStoredType(type, [&]<class T>(T) { return toText(loadWide<T>(element, 0)); });
}

void convertElements(const void* from, ElementType fromType, void* to, ElementType toType, size_t count) {
    withStoredType(fromType, [&]<class From>(From) {
        withStoredType(toType, [&]<class To>(To) { convertRange<From, To>(from, to, count); });
    });
}

} // namespace ls
