#include "core/layer/loose_scope.h"

#include "core/text/strings.h"

namespace ls {
namespace {

Result<void> declareValues(const Overrides& overrides, Scope& scope) {
    for (const auto& given : overrides.values) {
        const std::string &key = given.first, &text = given.second;
        Setting setting{.name = key.substr(key.starts_with('@') ? 1 : 0)};
        const auto value = kindOfText(text).and_then([&](Setting::Kind kind) {
            setting.kind = kind == Setting::Kind::Text && text.starts_with('#') ? Setting::Kind::Color : kind;
            return parseSetting(setting, text);
        });
        if (!value)
            return failureOf(value);
        scope.options[setting.name].set(*value);
        if (!key.starts_with('@'))
            scope.names[setting.name].set(*value);
    }
    return {};
}

Result<std::map<std::string, Storage>> givenInputs(const Overrides& overrides) {
    std::map<std::string, Storage> inputs;
    for (const auto& [key, path] : overrides.files) {
        const auto header = readDataHeader(path);
        if (!header)
            return failureOf(header);
        inputs[key] = {.type = header->isPicture ? ElementType::F32 : header->type, .shape = header->shape};
    }
    for (const auto& [key, shape] : overrides.shapes)
        inputs[key].shape = shape;
    for (auto& [key, storage] : inputs) {
        storage.type = overrides.type.value_or(storage.type);
        if (const auto valid = checkShape(storage.shape, storage.type); !valid)
            return failureOf(valid);
    }
    return inputs;
}

} // namespace

Result<Scope> looseScope(const Overrides& overrides) {
    auto inputs = givenInputs(overrides);
    if (!inputs)
        return failureOf(inputs);
    Scope scope;
    // Numbered inputs in their order, then named ones.
    for (int index = 0; !inputs->empty(); ++index) {
        const auto numbered = inputs->find(toText(index));
        const auto input = inputs->extract(numbered != inputs->end() ? numbered : inputs->begin());
        if (isName(input.key()))
            scope.names[input.key()].set(TensorRef{index});
        else if (input.key() != toText(index))
            return fail(code::usage, "input {} has a shape, but input {} has none", input.key(), index);
        scope.tensors.push_back({.name = input.key(), .state = Binding::State::Ready, .storage = input.mapped()});
        scope.inputs.push_back(index);
    }
    for (const int index : scope.inputs)
        scope.nameInputSymbols(index);
    return declareValues(overrides, scope).transform([&] { return std::move(scope); });
}

} // namespace ls
