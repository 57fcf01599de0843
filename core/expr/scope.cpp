#include "core/expr/scope.h"

namespace ls {

std::string Scope::symbolName(size_t axis, int input) const {
    constexpr std::string_view letters = "NCHW";
    std::string name = axis < letters.size() ? std::string(1, letters[axis]) : formatText("D{}", axis);
    if (input < 0 || inputs.size() == 1)
        return name;
    return formatText("{}{}{}", name, axis < letters.size() ? "" : "_", input);
}

void Scope::nameInputSymbols(int index) {
    if (!symbolic)
        return;
    const auto name = [&](ScopeTensor& entry, int input) {
        entry.formulas.resize(entry.storage.shape.size());
        for (size_t axis = 0; axis < entry.formulas.size(); ++axis)
            entry.formulas[axis] = Formula::symbol(symbolName(axis, input));
    };
    name(tensors[index], static_cast<int>(std::lower_bound(inputs.begin(), inputs.end(), index) - inputs.begin()));
    if (index == inputs[0])
        name(sharedInput = tensors[index], anyInput);
}

Scalar Scope::dimension(int index, size_t axis) const {
    const ScopeTensor& entry = tensor(index);
    if (axis >= entry.storage.shape.size())
        return integer(1);
    return {entry.storage.shape[axis], symbolic && !entry.formulas.empty() ? entry.formulas[axis] : Formula()};
}

std::string Scope::shapeText(int index) const {
    const ScopeTensor& entry = tensor(index);
    const std::string text = formatShape(entry.storage.shape);
    return entry.lengthFrom ? tensors[*entry.lengthFrom].name + text.substr(1) : text;
}

List Scope::shapeOf(int index) const {
    List list{std::vector<Scalar>(tensor(index).storage.shape.size()), List::Kind::Shape};
    for (size_t axis = 0; axis < list.items.size(); ++axis)
        list.items[axis] = dimension(index, axis);
    return list;
}

} // namespace ls
