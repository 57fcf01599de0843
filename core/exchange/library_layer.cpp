#include "core/exchange/imported_layers.h"

#include "core/layer/edits.h"
#include "core/layer/xml_edits.h"
#include "core/tensor/npy.h"
#include "core/text/strings.h"

#include <algorithm>

namespace ls::exchange {
namespace {

/// The library's layer as it stands, or with one more type if it only moves elements.
const Analysis& exampleFor(const std::filesystem::path& layer, const Translation& node, Library& library) {
    Analysis& example = library.examples[layer];
    if (!example.file)
        example = analyse(layer, library.files);
    const auto type = node.inputs.empty() ? std::nullopt : node.inputs[0].type;
    if (!example.plan || !type || (example.name != "Concat" && example.name != "Broadcast") ||
        std::ranges::count(example.types, *type) > 0)
        return example;
    const XmlElement& root = *example.file->root;
    const TextEdit edit = setAttribute(root, "types", formatText("{},{}", root.value("types"), typeName(*type)));
    library.files.setOpenText(layer, withEdits(example.file->source->text(), {edit}));
    return example = analyse(layer, library.files);
}

Result<Overrides> overridesFor(const Analysis& example, const Translation& node, std::optional<ElementType> preferred) {
    const Scope& scope = example.scope;
    const size_t count = node.inputs.size() - std::min(node.inputs.size(), scope.weights.size());
    const size_t least = scope.inputList ? scope.inputList->first + scope.inputList->least : scope.inputs.size();
    if (count < least || (count > least && !scope.inputList))
        return fail(code::argumentCount, "it takes {}{}, not {}", scope.inputList ? "at least " : "",
                    counted(least + scope.weights.size(), "input"), node.inputs.size());
    Overrides overrides;
    for (const auto& [name, value] : node.values)
        overrides.values[name] = parameterText(value);
    for (size_t i = 0; i < count; ++i) {
        const Port& port = example.ports[scope.inputs[std::min(i, scope.inputs.size() - 1)]];
        const Operand& input = node.inputs[i];
        if (input.shape)
            overrides.shapes[toText(i)] = *input.shape;
        if (input.type && !port.allowedTypes.empty())
            overrides.inputTypes[toText(i)] = *input.type;
        else if (!overrides.type && !port.element->find("type"))
            overrides.type = input.type;
    }
    preferred = preferred.value_or(ElementType::F32);
    if (!overrides.type && std::ranges::count(example.types, *preferred) > 0)
        overrides.type = preferred;
    return overrides;
}

Result<void> matchOperands(const Analysis& analysis, Translation& node) {
    const std::vector<int> tensors = operandTensors(analysis.scope);
    for (size_t i = 0; i < tensors.size(); ++i) {
        const Storage& storage = analysis.scope.tensors[tensors[i]].storage;
        Operand& input = node.inputs[i];
        if (input.type.value_or(storage.type) != storage.type && !input.name.empty())
            return fail(code::unsupportedType, "the layer takes '{}' as {}, not {}", input.name, typeName(storage.type),
                        typeName(*input.type));
        if (input.shape.value_or(storage.shape) != storage.shape)
            return beyondLibrary("the layer takes '{}' as {}, not {}", input.name, formatShape(storage.shape),
                                 formatShape(*input.shape));
        input.isGuess = input.isGuess || !input.shape;
        input.type = storage.type;
        input.shape = storage.shape;
    }
    return {};
}

/// The first of a list of types is the default.
void putFirst(const XmlElement& element, std::string_view attribute, std::vector<ElementType> types, ElementType type,
              std::vector<TextEdit>& edits) {
    std::stable_partition(types.begin(), types.end(), [&](ElementType each) { return each == type; });
    if (types.size() > 1)
        edits.push_back(setAttribute(element, attribute, joinItems(typeNames(types), ",")));
}

std::vector<TextEdit> editsForValues(const Analysis& example, const Translation& node) {
    std::vector<TextEdit> edits;
    for (const Setting& setting : example.settings) {
        if (const auto value = node.values.find(setting.name); value != node.values.end())
            edits.push_back(editForSetting(example, setting, parameterText(value->second)));
    }
    Texts requirements;
    for (const auto& [test, message] : node.requirements)
        requirements.push_back(formatText(R"(<Require test="{}">{}</Require>)", test, escapedForXml(message)));
    if (!requirements.empty())
        edits.push_back(appendChildren(*example.file->source, *example.file->root, requirements));
    // The list keeps its length, and so its constants, when only some inputs are given.
    if (const auto& list = example.scope.inputList)
        edits.push_back(setAttribute(*example.ports[example.scope.inputs[list->first]].element, "count",
                                     toText(example.scope.listedInputs().size())));
    // They rest on the example that is being replaced.
    for (const XmlElement& element : example.file->root->children) {
        if (element.name == "Case")
            edits.push_back(removeElement(*example.file->source, element));
    }
    return edits;
}

Result<void> addOperandEdits(const Analysis& example, int tensor, const Operand& operand, LayerFiles& data,
                             std::vector<TextEdit>& edits) {
    const Port& port = example.ports[tensor];
    putFirst(*port.element, "type", port.allowedTypes, *operand.type, edits);
    if (port.role == Role::Input) {
        const auto forShape = editsForShape(port, *operand.shape);
        edits.insert(edits.end(), forShape.begin(), operand.load ? forShape.begin() + 1 : forShape.end());
    }
    if (operand.name.empty()) // an omitted bias
        edits.push_back(setAttribute(*port.element, "fill", "0"));
    if (!operand.load)
        return {};
    return addDataFile(data, example.scope.tensors[tensor].name, operand).transform([&](const std::string& name) {
        edits.push_back(setAttribute(*port.element, "file", name));
    });
}

} // namespace

std::vector<int> operandTensors(const Scope& scope) {
    std::vector<int> tensors = scope.inputs;
    tensors.insert(tensors.end(), scope.weights.begin(), scope.weights.end());
    return tensors;
}

Result<Analysis> fitLayer(const std::filesystem::path& layer, Translation& node, std::optional<ElementType> preferred,
                          Library& library) {
    const Analysis& example = exampleFor(layer, node, library);
    if (!example.plan)
        return fail(code::missingFile, "the library's layer is damaged: {}", example.diagnostics.at(0).message);
    return overridesFor(example, node, preferred).and_then([&](const Overrides& overrides) -> Result<Analysis> {
        Analysis analysis = analyse(layer, library.files, overrides);
        const auto error = std::ranges::find(analysis.diagnostics, Severity::Error, &Diagnostic::severity);
        if (error != analysis.diagnostics.end()) // a wrong --set is wrong usage, but this is the model's mistake
            return std::unexpected(Failure{error->code == code::usage ? code::badValue : error->code, error->message});
        return matchOperands(analysis, node).transform([&] { return std::move(analysis); });
    });
}

Result<LayerFiles> libraryLayerFiles(const std::filesystem::path& layer, const Translation& node) {
    Library library;
    Files& files = library.files;
    Analysis example = exampleFor(layer, node, library);
    std::vector<Shape> shapes;
    for (size_t i = 0; i + example.scope.weights.size() < node.inputs.size(); ++i)
        shapes.push_back(*node.inputs[i].shape);
    files.setOpenText(layer, withEdits(example.file->source->text(), editsForInputCount(example, shapes)));
    example = analyse(layer, files);

    std::vector<TextEdit> edits = editsForValues(example, node);
    const std::vector<int> tensors = operandTensors(example.scope);
    std::optional<ElementType> type;
    LayerFiles data;
    for (size_t i = 0; i < tensors.size(); ++i) {
        if (const auto added = addOperandEdits(example, tensors[i], node.inputs[i], data, edits); !added)
            return failureOf(added);
        if (!type && !example.ports[tensors[i]].element->find("type"))
            type = node.inputs[i].type;
    }
    putFirst(*example.file->root, "types", example.types, type.value_or(example.type), edits);
    files.setOpenText(layer, withEdits(example.file->source->text(), std::move(edits)));
    return selfContainedCopy(layer, files).transform([&](LayerFiles copy) {
        data.merge(copy);
        return std::move(data);
    });
}

Result<std::string> addDataFile(LayerFiles& files, const std::string& stem, const Operand& operand) {
    return operand.load().transform([&](Tensor tensor) {
        if (tensor.type == ElementType::BF16) // NumPy lacks it, and it loads back exactly
            tensor = converted(std::move(tensor), ElementType::F32);
        std::string name = formatText("data/{}.npy", plainName(replaced(stem, "]", "")));
        files[name] = npyHeader(tensor.type, tensor.shape)
                          .append(reinterpret_cast<const char*>(tensor.data.data()), tensor.data.size());
        return name;
    });
}

} // namespace ls::exchange
