#include "core/layer/sweep.h"

#include "core/expr/budget.h"
#include "core/layer/edits.h"
#include "core/layer/resolver.h"

#include <algorithm>
#include <cmath>

namespace ls {
namespace {

void addInputTargets(const Scope& scope, std::vector<SweepTarget>& targets) {
    const auto shapeOf = [&](int index) -> const Shape& { return scope.tensors[index].storage.shape; };
    for (int input = scope.inputs.size() > 1 ? Scope::anyInput : 0; input < std::ssize(scope.inputs); ++input) {
        const std::vector<int> moved = input == Scope::anyInput ? scope.inputs : std::vector{scope.inputs[input]};
        const Shape& shape = shapeOf(moved[0]);
        for (size_t axis = 0; axis < shape.size(); ++axis) {
            if (!std::ranges::all_of(
                    moved, [&](int i) { return axis < shapeOf(i).size() && shapeOf(i)[axis] == shape[axis]; }))
                continue;
            const std::string owner = input == Scope::anyInput ? "all inputs" : scope.tensors[moved[0]].name;
            targets.push_back(
                {formatText("{} of {}", scope.symbolName(axis, input), owner), shape[axis], moved, -1, axis});
        }
    }
}

void addSettingTargets(const Setting& setting, int index, std::vector<SweepTarget>& targets) {
    constexpr size_t mostItems = 8;
    using Kind = Setting::Kind;
    if (setting.kind != Kind::Int && setting.kind != Kind::Size && setting.kind != Kind::IntList)
        return;
    const auto items = itemsOf(setting.value);
    for (size_t item = 0; item < std::min(items.size(), mostItems); ++item) {
        const std::string part = setting.kind == Kind::Int    ? ""
                                 : setting.kind == Kind::Size ? formatText(".{}", "xyz"[item])
                                                              : formatText("[{}]", item);
        targets.push_back({setting.key() + part, std::get<int64_t>(items[item].number), {}, index, item});
    }
}

Value withItem(Value value, size_t item, int64_t number) {
    auto* list = std::get_if<List>(&value);
    (list ? list->items[item] : std::get<Scalar>(value)) = integer(number);
    return value;
}

/// Sets up the next pass over the shapes, which overwrites what the last one inferred.
void place(Analysis& state, const SweepTarget& target, int64_t value) {
    state.diagnostics.clear();
    for (const int index : target.inputs)
        (*state.ports[index].givenShape)[target.item] = value;
    if (target.setting >= 0) {
        const Setting& setting = state.settings[target.setting];
        Binding& binding = (setting.isOption ? state.scope.options : state.scope.names)[setting.name];
        binding.value = withItem(std::move(binding.value), target.item, value);
        if (static_cast<double>(value) < setting.min.value_or(-HUGE_VAL) ||
            static_cast<double>(value) > setting.max.value_or(HUGE_VAL))
            state.diagnostics.push_back(errorAt(nullptr, {}, {code::badValue, "outside the option's min and max"}));
    }
}

void inferPoint(Resolver& resolver, const SweepTarget& target, SweepPoint& point) {
    Analysis& state = resolver.result;
    chargeItems(resolver.layer().children.size() + state.scope.inputs.size(), state.file->source, {});
    place(state, target, point.value);
    resolveInputShapes(resolver);
    resolveShapes(resolver);
    if (!state.diagnostics.empty()) {
        point.problem = std::move(state.diagnostics[0].message);
        return;
    }
    for (const int index : state.scope.outputs) {
        const ScopeTensor& output = state.scope.tensors[index];
        if (output.state != Binding::State::Ready)
            point.problem = "the layer has an error";
        point.ranks.push_back(std::ssize(output.storage.shape));
        point.dims.insert(point.dims.end(), output.storage.shape.begin(), output.storage.shape.end());
    }
    if (!point.problem.empty())
        point.dims.clear();
}

} // namespace

std::vector<SweepTarget> sweepTargets(const Analysis& analysis) {
    std::vector<SweepTarget> targets;
    addInputTargets(analysis.scope, targets);
    for (int index = 0; index < std::ssize(analysis.settings); ++index)
        addSettingTargets(analysis.settings[index], index, targets);
    return targets;
}

std::vector<SweepPoint> sweep(const Analysis& analysis, const SweepTarget& target, int64_t first, int64_t last) {
    Analysis state{
        .file = analysis.file, .settings = analysis.settings, .scope = analysis.scope, .ports = analysis.ports};
    state.scope.symbolic = false;
    for (const int index : target.inputs)
        state.ports[index].givenShape = state.scope.tensors[index].storage.shape;
    Resolver resolver(state, nullptr);

    std::vector<SweepPoint> points;
    const uint64_t steps = std::min<uint64_t>(static_cast<uint64_t>(last) - first, maxSweepPoints - 1);
    std::optional<Diagnostic> pointError;
    const auto sweepError = runWithBudget("sweep", maxRepeatedItems, [&] {
        // A point that is unwound leaves `state` inconsistent, so it is the last.
        while (first <= last && points.size() <= steps && !pointError) {
            SweepPoint& point = points.emplace_back(SweepPoint{.value = first + std::ssize(points)});
            pointError = runWithBudget("layer", maxLayerItems, [&] { inferPoint(resolver, target, point); });
        }
    });
    if (const auto& error = sweepError ? sweepError : pointError)
        points.back().problem = error->message + "; later values are omitted";
    return points;
}

std::vector<TextEdit> adoptSweepValue(const Analysis& analysis, const SweepTarget& target, int64_t value) {
    if (target.setting >= 0) {
        const Setting& setting = analysis.settings[target.setting];
        return {editForSetting(analysis, setting, formatValue(withItem(setting.value, target.item, value)))};
    }
    std::vector<TextEdit> edits;
    for (const int index : target.inputs) {
        Shape shape = analysis.scope.tensors[index].storage.shape;
        shape[target.item] = value;
        std::ranges::move(editsForShape(analysis.ports[index], shape), std::back_inserter(edits));
    }
    return edits;
}

} // namespace ls
