#include "core/expr/evaluate.h"
#include "core/text/strings.h"

namespace ls {
namespace {

std::string describeGroup(Group group, const Scope& scope, bool asFormula) {
    switch (group) {
    case Group::Weights: return "weights";
    case Group::Activation: return formatValue(itemsOf(scope.activation.value)[0]);
    case Group::Listed: return counted(scope.listedInputs().size(), "input");
    case Group::ListedShapes: return counted(scope.listedInputs().size(), "shape");
    default: return describe(TensorRef{(group == Group::Inputs ? scope.inputs : scope.outputs)[0]}, scope, asFormula);
    }
}

} // namespace

std::string describe(const Value& value, const Scope& scope, bool asFormula) {
    if (const auto* group = std::get_if<Group>(&value))
        return describeGroup(*group, scope, asFormula);
    const auto* tensor = std::get_if<TensorRef>(&value);
    if (!tensor)
        return asFormula ? formatFormula(value) : formatValue(value);
    const ScopeTensor& entry = scope.tensor(tensor->index);
    if (entry.state != Binding::State::Ready)
        return entry.name;
    return formatText("{} [{}]", typeName(entry.storage.type),
                      entry.storage.shape.empty()
                          ? ""
                          : describe(scope.shapeOf(tensor->index), scope, asFormula || entry.lengthFrom));
}

} // namespace ls
