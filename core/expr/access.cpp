#include "core/expr/access.h"

#include "core/expr/arithmetic.h"
#include "core/text/strings.h"

#include <algorithm>

namespace ls {
namespace {

/// One-letter members, in the order of the items that they name.
std::string_view lettersOf(List::Kind kind) {
    switch (kind) {
    case List::Kind::Shape: return "nchw";
    case List::Kind::Size: return "xyz";
    case List::Kind::Color: return "rgb";
    case List::Kind::Point: return "xy";
    default: return "";
    }
}

size_t letterIndex(List::Kind kind, std::string_view name) {
    return name.size() == 1 ? lettersOf(kind).find(name[0]) : std::string_view::npos;
}

List stridesOf(const Scope& scope, int tensor) {
    const Storage& storage = scope.tensor(tensor).storage;
    List strides = listOf(storage.strides());
    if (!scope.symbolic)
        return strides;
    Scalar running = integer(1);
    for (size_t step = strides.items.size(); step-- > 0;) {
        const size_t axis = storage.axisOrder()[step];
        strides.items[axis].formula = storage.padded.empty() ? running.formula : Formula::unknown();
        running = *applyOperator(Operator::Multiply, running, scope.dimension(tensor, axis));
    }
    return strides;
}

std::optional<Value> tensorMember(const Scope& scope, int tensor, std::string_view name) {
    const Storage& storage = scope.tensor(tensor).storage;
    if (const size_t axis = letterIndex(List::Kind::Shape, name); axis != std::string_view::npos)
        return scope.dimension(tensor, axis);
    if (name == "shape")
        return scope.shapeOf(tensor);
    if (name == "rank")
        return integer(std::ssize(storage.shape));
    if (name == "size")
        return *applyFunction("product", std::array<Value, 1>{scope.shapeOf(tensor)});
    if (name == "itemsize")
        return integer(traits(storage.type).bytes);
    if (name == "stride")
        return stridesOf(scope, tensor);
    if (name == "type")
        return std::string(typeName(storage.type));
    return std::nullopt;
}

std::optional<Value> listMember(const List& list, std::string_view name) {
    if (const size_t index = letterIndex(list.kind, name); index != std::string_view::npos)
        return index < list.items.size() ? list.items[index] : integer(1);
    if (name == "length")
        return integer(std::ssize(list.items));
    return std::nullopt;
}

/// A number of one input is a list of them all.
std::optional<Value> listedMember(const Scope& scope, std::string_view name) {
    if (name == "count")
        return integer(std::ssize(scope.listedInputs()));
    if (name == "shape")
        return Group::ListedShapes;
    List each;
    for (const int input : scope.listedInputs()) {
        auto member = tensorMember(scope, input, name);
        if (!member || !std::holds_alternative<Scalar>(*member))
            return name == "type" ? member : std::nullopt;
        each.items.push_back(std::get<Scalar>(std::move(*member)));
    }
    return each;
}

Result<Value> axisOfEachListed(const Scope& scope, const Scalar& axis) {
    List each;
    for (const int input : scope.listedInputs()) {
        auto size = itemOf(scope, scope.shapeOf(input), axis);
        if (!size)
            return fail(code::badValue, "'{}' has no axis {}", scope.tensors[input].name, formatNumber(axis.number));
        each.items.push_back(std::get<Scalar>(std::move(*size)));
    }
    return each;
}

std::optional<Value> groupMember(const Scope& scope, Group group, std::string_view name) {
    if (group >= Group::Listed)
        return group == Group::Listed ? listedMember(scope, name) : std::nullopt;
    if (group == Group::Weights) {
        const auto found =
            std::ranges::find(scope.weights, name, [&](int i) -> auto& { return scope.tensors[i].name; });
        return found == scope.weights.end() ? std::nullopt : std::optional<Value>(TensorRef{*found});
    }
    if (group == Group::Activation) {
        if (name != "alpha" && name != "alpha_left" && name != "alpha_right")
            return std::nullopt;
        return itemsOf(scope.activation.value)[name == "alpha_right" ? 2 : 1];
    }
    const std::vector<int>& tensors = group == Group::Inputs ? scope.inputs : scope.outputs;
    if (name == "count")
        return integer(std::ssize(tensors));
    const bool isShared = group == Group::Inputs && scope.symbolic && name != "type";
    return tensorMember(scope, isShared ? Scope::anyInput : tensors[0], name);
}

/// A position among `count` things. A slice's bound may also lie one past the last.
Result<size_t> position(const Scalar& index, size_t count, bool isBound, std::string_view noun) {
    if (!isInteger(index.number))
        return fail(code::badValue, "an index must be an integer, not {}", formatNumber(index.number));
    const int64_t given = std::get<int64_t>(index.number);
    const int64_t fromFront = given < 0 ? given + static_cast<int64_t>(count) : given;
    if (fromFront < 0 || fromFront > static_cast<int64_t>(count) - (isBound ? 0 : 1))
        return fail(code::badValue, "index {} is out of range for {}", given, counted(count, noun));
    return fromFront;
}

/// Which item is picked has no formula if the index itself depends on a dimension.
Scalar picked(Scalar item, const Scalar& index) {
    if (index.formula)
        item.formula = Formula::unknown();
    return item;
}

} // namespace

std::vector<std::string> knownNames(const Scope& scope) {
    std::vector<std::string> known{"in", "out", "weights", "act"};
    for (const auto& [name, binding] : scope.names)
        known.push_back(name);
    for (const auto& [name, binding] : scope.options)
        known.push_back("@" + name);
    return known;
}

std::vector<std::string> memberNames(const Scope& scope, const Value& object) {
    std::vector<std::string> names;
    const auto* group = std::get_if<Group>(&object);
    if (const auto* list = std::get_if<List>(&object)) {
        for (const char letter : lettersOf(list->kind))
            names.emplace_back(1, letter);
        names.emplace_back("length");
    } else if (group && *group == Group::Weights) {
        for (const int index : scope.weights)
            names.push_back(scope.tensors[index].name);
    } else if (group && *group == Group::Activation) {
        names = {"alpha", "alpha_left", "alpha_right"};
    } else if (group ? *group != Group::ListedShapes : std::holds_alternative<TensorRef>(object)) {
        names = {"n", "c", "h", "w", "shape", "rank", "size", "itemsize", "type"};
        if (!group || *group != Group::Listed)
            names.emplace_back("stride");
        if (group)
            names.emplace_back("count");
    }
    return names;
}

Result<Value> memberOf(const Scope& scope, const Value& object, std::string_view name) {
    std::optional<Value> member;
    if (const auto* tensor = std::get_if<TensorRef>(&object))
        member = tensorMember(scope, tensor->index, name);
    else if (const auto* list = std::get_if<List>(&object))
        member = listMember(*list, name);
    else if (const auto* group = std::get_if<Group>(&object))
        member = groupMember(scope, *group, name);
    else if (isNumeric(object) && name == "length") // what an operator made of a list of one
        member = integer(1);
    if (!member)
        return fail(code::unknownName, "has no member '{}'", name);
    return std::move(*member);
}

Result<Value> itemOf(const Scope& scope, const Value& object, const Value& index) {
    if (!isNumeric(index))
        return fail(code::badValue, "an index must be an integer, not {}", kindOf(index));
    const auto* group = std::get_if<Group>(&object);
    const auto* single = std::get_if<Scalar>(&index);
    if (group && single && *group == Group::ListedShapes)
        return axisOfEachListed(scope, *single);
    if (group && single && *group != Group::Weights && *group != Group::Activation) {
        const std::span<const int> tensors = *group == Group::Listed   ? scope.listedInputs()
                                             : *group == Group::Inputs ? scope.inputs
                                                                       : scope.outputs;
        return position(*single, tensors.size(), false, *group == Group::Outputs ? "output" : "input")
            .transform([&](size_t i) { return Value(TensorRef{tensors[i]}); });
    }
    if (!isNumeric(object))
        return fail(code::badValue, "{} cannot be indexed this way", kindOf(object));
    // A list of one reads as a number, so a number takes an index too.
    const auto items = itemsOf(object);
    List result;
    for (const Scalar& each : itemsOf(index)) {
        const auto at = position(each, items.size(), false, "item");
        if (!at)
            return failureOf(at);
        if (single)
            return picked(items[*at], each);
        result.items.push_back(picked(items[*at], each));
    }
    return result;
}

Result<Value> sliceOf(const Value& object, const std::optional<Value>& from, const std::optional<Value>& to) {
    if (!isNumeric(object))
        return fail(code::badValue, "only a list can be sliced, not {}", kindOf(object));
    const auto items = itemsOf(object);
    Scalar dependence;
    const auto bound = [&](const std::optional<Value>& given, size_t otherwise) -> Result<size_t> {
        const auto* scalar = given ? std::get_if<Scalar>(&*given) : nullptr;
        if (given && !scalar)
            return fail(code::badValue, "a slice's bound must be an integer, not {}", kindOf(*given));
        if (scalar && scalar->formula)
            dependence = *scalar;
        return scalar ? position(*scalar, items.size(), true, "item") : otherwise;
    };
    const auto begin = bound(from, 0), end = bound(to, items.size());
    if (!begin || !end)
        return failureOf(begin ? end : begin);
    List result;
    for (size_t i = *begin; i < *end; ++i)
        result.items.push_back(picked(items[i], dependence));
    return result;
}

} // namespace ls
