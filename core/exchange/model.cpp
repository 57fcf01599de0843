#include "core/exchange/model.h"

#include "core/exchange/formats.h"
#include "core/layer/data_files.h"
#include "core/layer/foreign_types.h"
#include "core/text/strings.h"

#include <algorithm>

namespace ls::exchange {
namespace {

namespace fs = std::filesystem;

/// A binary message has the short lengths of its names among its first bytes.
bool looksLikeText(std::string_view bytes) {
    return bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF") ||
           std::ranges::none_of(bytes.substr(0, 4096), [](char c) { return c >= 0 && c < ' ' && !isBlank(c); });
}

/// Only a ModelProto has these fields.
bool namesOnnxFields(const Source& source) {
    return std::ranges::any_of(splitList(source.text(), '\n'), [](std::string_view line) {
        return line.starts_with("ir_version") || line.starts_with("graph {") || line.starts_with("graph{");
    });
}

ModelOrError readEitherFormat(const fs::path& path, const Hints& hints) {
    const auto bytes = readBytes(path, largestModel);
    if (!bytes)
        return std::unexpected(errorAt(nullptr, {}, bytes.error()));
    const bool isNamedOnnx = sameIgnoringCase(path.extension().string(), ".onnx");
    ModelFile file{path, *bytes};
    if (looksLikeText(*bytes) && !isNamedOnnx) {
        auto text = readText(path);
        if (!text)
            return std::unexpected(errorAt(nullptr, {}, text.error()));
        file.source = std::make_shared<Source>(path, std::move(text->text));
    }
    // A ModelProto begins with its ir_version, a number; Caffe2's first field is text.
    const bool isOnnx = file.source ? namesOnnxFields(*file.source) : isNamedOnnx || bytes->starts_with('\x08');
    return isOnnx ? readOnnx(file, hints) : readCaffe2(file, hints);
}

Result<Operand*> hintedOperand(Model& model, const std::string& key) {
    Texts names = model.inputs;
    for (const Node& node : model.nodes)
        names.insert(names.end(), node.inputs.begin(), node.inputs.end());
    const auto index = parseNumber(key);
    const bool isNamed = std::ranges::count(names, key) > 0;
    if (!isNamed && !(index && isInteger(*index) && std::get<int64_t>(*index) >= 0 &&
                      std::get<int64_t>(*index) < std::ssize(model.inputs)))
        return fail(code::usage, "the model has no tensor '{}'; its inputs are {}", key, joinItems(model.inputs, ", "));
    const std::string& name = isNamed ? key : model.inputs[std::get<int64_t>(*index)];
    model.hinted.insert(name);
    model.operands[name].name = name;
    return &model.operands[name];
}

Result<void> useFile(Operand& operand, const fs::path& file) {
    return readDataHeader(file).transform([&](const DataHeader& header) {
        operand.type = header.isPicture ? operand.type.value_or(ElementType::F32) : header.type;
        operand.shape = header.shape;
        operand.isGuess = false;
        operand.load =
            [recipe = DataRecipe{.file = file, .stamp = header.stamp, .type = *operand.type, .shape = header.shape}] {
                return loadData(recipe);
            };
    });
}

template <class Items, class Format>
std::string joined(const Items& items, Format format) {
    Texts texts(items.size());
    std::ranges::transform(items, texts.begin(), format);
    return formatText("{}{}", joinItems(texts, ","), items.size() == 1 ? "," : "");
}

} // namespace

const Attribute* Node::find(std::string_view attribute) const {
    const auto found = std::ranges::find(attributes, attribute, &Attribute::name);
    return found == attributes.end() ? nullptr : &*found;
}

Texts Model::getOutputs() const {
    Texts outputs;
    for (const Node& node : nodes) {
        std::erase_if(outputs, [&](const std::string& name) { return std::ranges::contains(node.inputs, name); });
        outputs.append_range(node.outputs);
    }
    std::erase(outputs, "");
    return outputs;
}

ModelOrError readModel(const fs::path& path, const Hints& hints) {
    auto model = readEitherFormat(path, hints);
    if (!model)
        return model;
    for (size_t index = 0; index < model->nodes.size(); ++index) {
        if (model->nodes[index].type.empty())
            return std::unexpected(
                errorAt(model->source, model->nodes[index].span,
                        {code::badFile, formatText("node {} of '{}' has no type", index, path.string())}));
    }
    return model;
}

Result<fs::path> resolveInsideDirectory(const fs::path& modelDirectory, const fs::path& relativePath) {
    const auto isInside = [](const fs::path& relative) {
        return !relative.empty() && relative.is_relative() && *relative.begin() != "..";
    };
    if (!isInside(relativePath.lexically_normal()))
        return fail(code::badFile, "'{}' is outside the model's directory", relativePath.string());
    std::error_code error;
    const fs::path directory = fs::canonical(modelDirectory.empty() ? "." : modelDirectory, error);
    fs::path resolved = error ? fs::path() : fs::canonical(directory / relativePath, error);
    if (error)
        return fail(code::missingFile, "cannot read '{}': {}", (modelDirectory / relativePath).string(),
                    error.message());
    if (!isInside(resolved.lexically_relative(directory)))
        return fail(code::badFile, "'{}' leads through a symbolic link to '{}', outside the model's directory",
                    relativePath.string(), resolved.string());
    return resolved;
}

Result<void> applyHints(Model& model, const Hints& hints) {
    model.preferredType = hints.type;
    for (const auto& [key, file] : hints.files) {
        if (auto used = hintedOperand(model, key).and_then([&, file = file](Operand* operand) {
                return useFile(*operand, file);
            });
            !used)
            return used;
    }
    for (const auto& [key, shape] : hints.shapes) {
        const auto operand =
            checkShape(shape, ElementType::U8).and_then([&, key = key] { return hintedOperand(model, key); });
        if (!operand)
            return failureOf(operand);
        if ((*operand)->shape != shape)
            **operand = {(*operand)->name, (*operand)->type, shape};
        (*operand)->isGuess = false;
    }
    return {};
}

std::optional<int64_t> typeNumber(NodeFormat format, ElementType type) {
    const ForeignType& row = *std::ranges::find(foreignTypes, type, &ForeignType::type);
    const int64_t number = format == NodeFormat::Onnx ? row.onnx : row.caffe2;
    return number == 0 ? std::nullopt : std::optional(number);
}

std::optional<ElementType> numberedType(NodeFormat format, int64_t number) {
    const auto* row =
        std::ranges::find(foreignTypes, number, format == NodeFormat::Onnx ? &ForeignType::onnx : &ForeignType::caffe2);
    return number == 0 || row == foreignTypes.end() ? std::nullopt : std::optional(row->type);
}

std::string_view formatName(NodeFormat format) {
    return format == NodeFormat::Onnx ? "ONNX" : "Caffe2";
}

std::string_view kindName(const AttributeValue& value) {
    constexpr std::array<std::string_view, 7> names{"an integer",
                                                    "a float",
                                                    "text",
                                                    "a list of integers",
                                                    "a list of floats",
                                                    "a list of texts",
                                                    "neither a number, a text nor a list"};
    return names[value.index()];
}

std::string parameterText(const AttributeValue& value) {
    const auto number = [](auto item) { return formatNumber(item); };
    if (const auto* integers = std::get_if<Shape>(&value))
        return joined(*integers, number);
    if (const auto* floats = std::get_if<Floats>(&value))
        return joined(*floats, number);
    if (const auto* texts = std::get_if<Texts>(&value))
        return joinItems(*texts, ",");
    if (const auto* text = std::get_if<std::string>(&value))
        return *text;
    if (const auto* whole = std::get_if<int64_t>(&value))
        return number(*whole);
    return std::holds_alternative<double>(value) ? number(std::get<double>(value)) : "";
}

double widened(float value) {
    return toDouble(parseNumber(formatText("{:#}", value)).value_or(value));
}

Operand constantOperand(std::string name, Tensor tensor) {
    Operand operand{.name = std::move(name), .type = tensor.type, .shape = tensor.shape, .isConstant = true};
    operand.load = [held = std::make_shared<Tensor>(std::move(tensor))] { return Result<Tensor>(*held); };
    return operand;
}

Tensor tensorOf(const Shape& values, ElementType type) {
    const auto bytes = std::as_bytes(std::span(values));
    return converted({ElementType::I64, {std::ssize(values)}, {bytes.begin(), bytes.end()}}, type);
}

Tensor tensorOf(const Floats& values, ElementType type) {
    const auto bytes = std::as_bytes(std::span(values));
    return converted({ElementType::F64, {std::ssize(values)}, {bytes.begin(), bytes.end()}}, type);
}

} // namespace ls::exchange
