#include "core/expr/value.h"

#include <array>

namespace ls {
namespace {

template <class Format>
std::string joinedItems(const Value& value, const char* separator, Format format) {
    if (const auto* text = std::get_if<std::string>(&value))
        return formatText("'{}'", *text);
    std::string result;
    for (const Scalar& item : itemsOf(value))
        result += (result.empty() ? "" : separator) + format(item);
    return result.empty() && isNumeric(value) ? "( )" : result;
}

} // namespace

List listOf(const Shape& values, List::Kind kind) {
    List list{.kind = kind};
    list.items.reserve(values.size());
    for (const int64_t value : values)
        list.items.push_back(integer(value));
    return list;
}

std::span<const Scalar> itemsOf(const Value& value) {
    if (const auto* list = std::get_if<List>(&value))
        return list->items;
    const auto* scalar = std::get_if<Scalar>(&value);
    return {scalar, scalar ? 1U : 0U};
}

bool isNumeric(const Value& value) {
    return std::holds_alternative<Scalar>(value) || std::holds_alternative<List>(value);
}

std::string_view kindOf(const Value& value) {
    constexpr std::array kinds{"a number", "a list", "text", "a tensor", "a tensor"};
    const auto* group = std::get_if<Group>(&value);
    if (group && *group >= Group::Listed)
        return *group == Group::Listed ? "a list of inputs" : "several shapes";
    return kinds[value.index()];
}

std::string formatValue(const Value& value) {
    const auto* list = std::get_if<List>(&value);
    return joinedItems(value, list && list->kind == List::Kind::Size ? "x" : ", ",
                       [](const Scalar& item) { return formatNumber(item.number); });
}

std::string formatFormula(const Value& value) {
    return joinedItems(value, ", ", [](const Scalar& item) { return item.formulaOrConstant().text(); });
}

} // namespace ls
