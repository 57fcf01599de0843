#include "core/assist/c_literal.h"

#include "core/text/strings.h"

#include <algorithm>
#include <array>
#include <cfloat>
#include <charconv>

namespace ls::assist {
namespace {

/// In the order in which C tries them.
constexpr std::array<LiteralType, 6> integerLiteralTypes{{
    {"int", "int", "", INT32_MAX},
    {"unsigned int", "unsigned int", "u", UINT32_MAX},
    {"long", "long", "l", 0x1p63},
    {"unsigned long", "unsigned long", "ul", 0x1p64},
    {"long long", "long", "ll", 0x1p63},
    {"unsigned long long", "unsigned long", "ull", 0x1p64},
}};

constexpr std::array<LiteralType, 3> floatLiteralTypes{{
    {"double", "double", "", DBL_MAX},
    {"float", "float", "f", FLT_MAX},
    {"half", "float", "h", 65504},
}};

std::unexpected<Failure> rejectSuffix(std::string_view token, std::string_view suffix) {
    return fail(code::badValue, "the literal {} has the unsupported suffix '{}'", token, suffix);
}

std::unexpected<Failure> rejectValue(std::string_view token) {
    return fail(code::badValue, "the literal {} is malformed, or out of range for its type", token);
}

Result<NumericLiteral> parseIntegerLiteral(std::string_view token, std::string_view digits, int base) {
    uint64_t value = 0;
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value, base);
    const std::string_view written(end, digits.end());
    if (error != std::errc() || (!written.empty() && isDigit(written[0])))
        return rejectValue(token);
    const std::string_view suffix = written == "lu" ? "ul" : written == "llu" ? "ull" : written;
    const auto* type = std::ranges::find(integerLiteralTypes, suffix, &LiteralType::suffix);
    if (type == integerLiteralTypes.end())
        return rejectSuffix(token, written);
    // A decimal literal without `u` stays signed, but compilers make it unsigned when no signed type holds it.
    const bool allowsUnsigned = suffix.starts_with('u') || base != 10 || value > INT64_MAX;
    const auto fits = [&](const LiteralType& candidate) {
        const bool isUnsigned = candidate.suffix.starts_with('u');
        const uint64_t max = (candidate.suffix.ends_with('l') ? UINT64_MAX : UINT32_MAX) >> (isUnsigned ? 0 : 1);
        return value <= max && (isUnsigned ? allowsUnsigned : !suffix.starts_with('u'));
    };
    NumericLiteral literal{*std::find_if(type, integerLiteralTypes.end(), fits), static_cast<int64_t>(value)};
    if (value > INT64_MAX) // the option is negative, which an unsigned parameter would reject
        literal.type.parameterType = "long";
    return literal;
}

Result<NumericLiteral> parseFloatLiteral(std::string_view token, std::string_view digits, std::chars_format format) {
    double value = 0;
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value, format);
    if (error != std::errc())
        return rejectValue(token);
    const std::string_view suffix(end, digits.end());
    const auto* type = std::ranges::find(floatLiteralTypes, suffix, &LiteralType::suffix);
    if (type == floatLiteralTypes.end())
        return rejectSuffix(token, suffix);
    // An option is a double that reaches the kernel as a float. Rounding in steps can differ from rounding once.
    float single = 0;
    if (!suffix.empty() && std::from_chars(digits.begin(), end, single, format).ec != std::errc())
        return rejectValue(token);
    if (suffix == "f" && static_cast<float>(value) != single)
        value = single;
    if (suffix == "h" && static_cast<_Float16>(static_cast<float>(value)) != static_cast<_Float16>(value))
        value = static_cast<double>(static_cast<_Float16>(value));
    return NumericLiteral{*type, value};
}

} // namespace

Result<NumericLiteral> parseNumericLiteral(std::string_view token) {
    const std::string text = lowered(token);
    const bool isHex = text.starts_with("0x"), isBinary = text.starts_with("0b");
    const std::string_view digits = std::string_view(text).substr(isHex || isBinary ? 2 : 0);
    if (digits.find_first_of(isHex ? ".p" : ".e") != std::string_view::npos)
        return parseFloatLiteral(token, digits, isHex ? std::chars_format::hex : std::chars_format::general);
    return parseIntegerLiteral(token, digits, isHex ? 16 : isBinary ? 2 : text.starts_with('0') ? 8 : 10);
}

} // namespace ls::assist
