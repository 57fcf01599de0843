#include "core/layer/fusing.h"

#include "core/expr/budget.h"
#include "core/text/strings.h"

#include <algorithm>
#include <set>

namespace ls {
namespace {

constexpr int64_t mostTurns = 256;
constexpr auto turnName = "i";

std::string getStepPrefix(size_t stepIndex) {
    return formatText("_{}_", stepIndex);
}

bool setsParameter(const XmlAttribute& attribute) {
    return attribute.tree && attribute.name != "each";
}

std::vector<std::string> namesOf(const Scope& scope, std::span<const int> tensors) {
    std::vector<std::string> names(tensors.size());
    std::ranges::transform(tensors, names.begin(), [&](int index) { return scope.tensors[index].name; });
    return names;
}

/// As `--set` would be given it.
std::string settingText(const Value& value) {
    if (const auto* text = std::get_if<std::string>(&value))
        return *text;
    return itemsOf(value).empty() ? "" : formatValue(value);
}

std::optional<std::vector<Setting>> parametersOf(Resolver& resolver, const FusedStep& step) {
    const auto source = resolver.files->text(step.path);
    const auto file = source ? std::make_shared<LayerFile>(readLayerFile(*source)) : nullptr;
    if (file && file->root) {
        Analysis other{.file = file};
        Resolver reader(other, resolver.files);
        resolveParameters(reader, {});
        return std::move(other.settings);
    }
    // A copy of the folder that left the chain behind can still run.
    resolver.result.diagnostics.push_back(
        warningAt(resolver.result.file->source, step.element->spanOf("source"),
                  source ? Failure{code::badFile, "this file holds no <Layer>"} : source.error()));
    return std::nullopt;
}

void declareSetParameters(Resolver& resolver, const FusedStep& step, const std::vector<Setting>* parameters) {
    std::vector<std::string> known;
    for (const Setting& parameter : parameters ? *parameters : std::vector<Setting>())
        known.push_back(parameter.name);
    for (const XmlAttribute& attribute : step.element->attributes) {
        if (setsParameter(attribute) && parameters && std::ranges::count(known, attribute.name) == 0)
            suggest(resolver.error(attribute.nameSpan, code::unknownName, "that layer has no parameter '{}'",
                                   attribute.name),
                    resolver.suggests() ? known : std::vector<std::string>());
        if (setsParameter(attribute) && !step.element->find("each"))
            resolver.scope.names[step.prefix + attribute.name].definition = attribute.span;
    }
}

} // namespace

std::vector<FusedStep> fusedSteps(const Analysis& analysis) {
    std::vector<FusedStep> steps;
    const auto listed = [&](const XmlElement& element, std::string_view attribute, std::vector<std::string> otherwise) {
        const auto names = splitList(element.value(attribute));
        chargeItems(names.size(), analysis.file->source, element.spanOf(attribute));
        return element.find(attribute) ? std::vector<std::string>(names.begin(), names.end()) : std::move(otherwise);
    };
    std::vector<std::string> previous = namesOf(analysis.scope, analysis.scope.inputs);
    for (const XmlElement& element : analysis.file->root.value().children) {
        if (element.name != "Fuses" || !element.find("source"))
            continue;
        const std::string prefix = getStepPrefix(steps.size());
        const auto path = analysis.file->source->path().parent_path() / element.value("source");
        const FusedStep& step =
            steps.emplace_back(FusedStep{&element, path.lexically_normal(), prefix, listed(element, "inputs", previous),
                                         listed(element, "outputs", {prefix})});
        previous.assign(step.outputs.begin(), step.outputs.begin() + (step.outputs.empty() ? 0 : 1));
    }
    if (!steps.empty() && !steps.back().element->find("outputs")) {
        // It gives those that no earlier step does.
        std::vector<std::string> left = namesOf(analysis.scope, analysis.scope.outputs);
        std::set<std::string_view> given;
        for (const FusedStep& step : steps)
            given.insert(step.outputs.begin(), step.outputs.end());
        std::erase_if(left, [&](const std::string& name) { return given.contains(name); });
        steps.back().outputs = std::move(left);
    }
    return steps;
}

Result<std::vector<Overrides>> turnsOf(const FusedStep& step, const Analysis& analysis) {
    Scope scope = analysis.scope;
    const auto valueOf = [&](const XmlAttribute& attribute) -> Result<Value> {
        Evaluation evaluation = evaluate(*attribute.tree, attribute.tree->root(), scope);
        if (!evaluation.value)
            return fail(code::badValue, "{}: {}", attribute.name, evaluation.errors.at(0).message);
        return std::move(*evaluation.value);
    };
    Overrides shared{.backend = analysis.overrides.backend};
    size_t itemsPerTurn = 0;
    for (const Setting& setting : analysis.settings) {
        if (!setting.name.starts_with(step.prefix))
            continue;
        shared.values[setting.name.substr(step.prefix.size())] = setting.text;
        itemsPerTurn += itemsPerXmlNode + (setting.name.size() + setting.text.size()) / textBytesPerItem;
    }
    const XmlAttribute* each = step.element->find("each");
    const size_t turnCount = each ? std::get<int64_t>(itemsOf(valueOf(*each).value())[0].number) : 1;
    chargeItems(turnCount * itemsPerTurn, analysis.file->source, step.element->spanOf("source"));
    std::vector turns(turnCount, shared);
    for (int64_t turn = 0; turn < std::ssize(turns); ++turn) {
        if (each)
            scope.names[turnName].set(integer(turn));
        for (const XmlAttribute& attribute : step.element->attributes) {
            const auto value = setsParameter(attribute) ? std::optional(valueOf(attribute)) : std::nullopt;
            if (value && !*value)
                return failureOf(*value);
            if (value)
                turns[turn].values[attribute.name] = settingText(**value);
        }
    }
    return turns;
}

std::vector<Setting> readFusedParameters(Resolver& resolver) {
    std::vector<Setting> inherited;
    for (const FusedStep& step : fusedSteps(resolver.result)) {
        resolver.result.fusedPaths.push_back(step.path);
        const auto parameters = parametersOf(resolver, step);
        declareSetParameters(resolver, step, parameters ? &*parameters : nullptr);
        for (Setting parameter : parameters.value_or(std::vector<Setting>())) {
            if (step.element->find(parameter.name))
                continue;
            parameter.name.insert(0, step.prefix);
            parameter.group = formatText("Fused layer {}: {}", resolver.result.fusedPaths.size() - 1,
                                         step.path.parent_path().filename().string());
            parameter.element = step.element;
            inherited.push_back(std::move(parameter));
        }
    }
    return inherited;
}

void resolveFusedStep(Resolver& resolver, const XmlElement& element) {
    Scope::Names& names = resolver.scope.names;
    const bool repeats = element.find("each") != nullptr;
    const auto turns = resolver.evaluateSizes(element, "each", 1, code::badValue);
    if (turns && (turns->items.size() != 1 || integersOf(*turns)[0] > mostTurns))
        resolver.error(element.spanOf("each"), code::badValue, "'each' is one number, up to {}", mostTurns);
    const auto stepIndex = std::ranges::count_if(resolver.layer().children, [&](const XmlElement& other) {
        return &other < &element && other.name == "Fuses" && other.find("source");
    });
    auto hidden = repeats ? names.extract(turnName) : Scope::Names::node_type();
    if (repeats)
        names[turnName].set(integer(0));
    for (const XmlAttribute& attribute : element.attributes) {
        if (!setsParameter(attribute))
            continue;
        auto value = resolver.evaluate(element, attribute.name).value;
        const auto entry = names.find(getStepPrefix(stepIndex) + attribute.name);
        if (entry != names.end() && entry->second.definition == attribute.span)
            entry->second.set(std::move(value));
    }
    if (repeats)
        names.erase(turnName);
    names.insert(std::move(hidden));
}

void checkChain(Resolver& resolver) {
    const Scope& scope = resolver.scope;
    const std::vector<FusedStep> steps = fusedSteps(resolver.result);
    if (steps.empty())
        return;
    std::set<std::string> known(std::from_range, namesOf(scope, scope.inputs)), made;
    known.insert_range(namesOf(scope, scope.weights));
    if (scope.inputList)
        known.insert(scope.inputList->name);
    for (const FusedStep& step : steps) {
        for (const std::string& name : step.inputs) {
            if (!known.contains(name))
                resolver.error(step.element->spanOf("inputs"), code::unknownName,
                               "'{}' is no input, no weights, and no output of an earlier <Fuses>", name);
        }
        for (const std::string& name : step.outputs) {
            if (!known.insert(name).second)
                resolver.error(step.element->spanOf("outputs"), code::duplicate, "'{}' already names a tensor", name);
            made.insert(name);
        }
    }
    for (const std::string& name : namesOf(scope, scope.outputs)) {
        if (!made.contains(name))
            resolver.error(steps.back().element->spanOf("outputs"), code::incomplete,
                           "no <Fuses> has '{}' among its outputs", name);
    }
}

} // namespace ls
