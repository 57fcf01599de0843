#include "core/exchange/import.h"

#include "core/exchange/arguments.h"
#include "core/exchange/formats.h"
#include "core/exchange/imported_layers.h"
#include "core/text/strings.h"

#include <algorithm>

namespace ls::exchange {
namespace {

/// Some refusals by a library layer do not mean that an ONNX node is wrong.
std::unexpected<Failure> excused(const Failure& failure, bool restsOnGuess) {
    if (restsOnGuess &&
        (failure.code == code::requirement || failure.code == code::dimMismatch || failure.code == code::badDimension))
        return beyondLibrary("the library's layer refuses the guessed shapes, which --shape can correct ({})",
                             failure.message);
    return failure.code == code::unsupportedType ? beyondLibrary("{}", failure.message) : std::unexpected(failure);
}

class Planner {
public:
    explicit Planner(const Model& model) : model_(model), operands_(model.operands) {
        for (const Node& node : model.nodes)
            used_.insert(node.inputs.begin(), node.inputs.end());
    }

    std::vector<ImportedNode> planAll() {
        std::vector<ImportedNode> nodes;
        for (size_t index = 0; index < model_.nodes.size(); ++index) {
            const Node& node = model_.nodes[index];
            if (!node.constant || !used_.contains(node.constant->name))
                nodes.push_back(plan(index));
            if (node.constant && !(operands_[node.constant->name].load && model_.format == NodeFormat::Caffe2))
                operands_[node.constant->name] = *node.constant;
        }
        return nodes;
    }

private:
    ImportedNode plan(size_t index) {
        const Node& node = model_.nodes[index];
        ImportedNode result{index, formatText("{}-{}", index, plainName(node.type))};
        warnings_.clear();
        place_ = node.span;
        auto fitted = checkOperands(node).and_then([&] { return fitLibrary(node, result); });
        if (!fitted && fitted.error().code == unknownOperatorCode) {
            warnings_ = {
                {unknownOperatorCode, fitted.error().message + ", so this is a new layer: write its kernel's body"}};
            fitted = fitNewLayer(node, result);
        }
        const auto about = [&](const Failure& failure) {
            const std::string named = node.name.empty() ? "" : formatText(" '{}'", node.name);
            return Failure{failure.code,
                           printable(formatText("node {}, {}{}: {}", index, node.type, named, failure.message))};
        };
        for (const Failure& warning : warnings_)
            result.diagnostics.push_back(warningAt(model_.source, node.span, about(warning)));
        if (!fitted)
            result.diagnostics.push_back(errorAt(model_.source, place_, about(fitted.error())));
        remember(node, result);
        return result;
    }

    Operand operandNamed(const std::string& name) const {
        const auto found = operands_.find(name);
        Operand operand = found == operands_.end() ? Operand() : found->second;
        operand.name = name;
        return operand;
    }

    Translation translationOf(const Node& node) const {
        const auto opset = model_.opsets.find("");
        Translation translation{.opset = opset == model_.opsets.end() ? newestOpset : opset->second, .original = node};
        for (const std::string& name : node.inputs)
            translation.inputs.push_back(operandNamed(name));
        return translation;
    }

    Result<void> checkOperands(const Node& node) const {
        if (std::ranges::all_of(node.outputs, &std::string::empty))
            return fail(code::incomplete, "it has no output");
        for (const Texts* names : {&node.inputs, &node.outputs}) {
            for (const std::string& name : *names) {
                const Operand operand = operandNamed(name);
                if (model_.format == NodeFormat::Onnx && names == &node.inputs && !name.empty() &&
                    !operands_.contains(name))
                    return fail(code::badFile, "no input, constant or earlier node gives '{}'", name);
                if (!operand.foreignKind.empty())
                    return fail(code::unsupportedType, "'{}' holds {}, which a layer cannot", name,
                                operand.foreignKind);
                if (const auto fits =
                        checkShape(operand.shape.value_or(Shape()), operand.type.value_or(ElementType::F32));
                    !fits)
                    return fail(code::badDimension, "'{}': {}", name, fits.error().message);
            }
        }
        return {};
    }

    Result<void> fitLibrary(const Node& node, ImportedNode& result) {
        Result<void> fitted = beyondLibrary("the library has no such operator");
        for (const OperatorRule* rule : rulesForNode(model_.format, node)) {
            fitted = fitRule(*rule, node, translationOf(node), result);
            Translation unguessed = translationOf(node);
            for (Operand& input : unguessed.inputs)
                input = input.isGuess ? Operand{input.name} : input;
            // Our guesses for earlier nodes may be what is wrong.
            if (!fitted && rule->format == NodeFormat::Caffe2 && fitRule(*rule, node, unguessed, result))
                fitted = {};
            if (fitted || fitted.error().code != unknownOperatorCode)
                break;
        }
        return fitted;
    }

    Result<void> fitRule(const OperatorRule& rule, const Node& node, Translation translation, ImportedNode& result) {
        warnings_.clear();
        const auto layer = libraryFolder() / rule.folder / "layer.xml";
        const auto analysis =
            readArguments(rule, node, translation, warnings_, place_)
                .and_then([&]() -> Result<void> {
                    const auto unknown = std::ranges::find_if(
                        translation.inputs, [](const Operand& each) { return !each.shape && !each.name.empty(); });
                    if (rule.format == NodeFormat::Onnx && unknown != translation.inputs.end())
                        return beyondLibrary("the shape of '{0}' is unknown (give it with --shape {0}=...)",
                                             unknown->name);
                    return rule.toLayer ? rule.toLayer(translation) : Result<void>();
                })
                .and_then([&] { return fitLayer(layer, translation, model_.preferredType, library_); });
        const bool isGuess = std::ranges::any_of(translation.inputs, &Operand::isGuess);
        if (!analysis)
            return model_.format == NodeFormat::Onnx ? excused(analysis.error(), isGuess) : failureOf(analysis);
        result.outputs.clear();
        for (size_t i = 0; i < node.outputs.size(); ++i) {
            if (i < analysis->scope.outputs.size()) {
                const Storage& storage = analysis->scope.tensors[analysis->scope.outputs[i]].storage;
                result.outputs.push_back(
                    {.name = node.outputs[i], .type = storage.type, .shape = storage.shape, .isGuess = isGuess});
            } else if (!node.outputs[i].empty()) {
                warnings_.push_back(
                    {code::incomplete, formatText("the layer does not give the output '{}'", node.outputs[i])});
            }
        }
        result.libraryLayer = layer;
        result.translation = std::move(translation);
        return {};
    }

    /// What is unknown is taken to be like the first input.
    Result<void> fitNewLayer(const Node& node, ImportedNode& result) {
        result.translation = translationOf(node);
        std::erase_if(result.translation.inputs, [](const Operand& input) { return input.name.empty(); });
        Operand like{.type = model_.preferredType.value_or(ElementType::F32), .shape = Shape{1, 3, 48, 64}};
        const auto complete = [&](Operand& operand) {
            operand.isGuess = operand.isGuess || !operand.shape;
            operand.type = operand.type ? operand.type : like.type;
            operand.shape = operand.shape ? operand.shape : like.shape;
        };
        for (Operand& input : result.translation.inputs) {
            complete(input);
            like = result.translation.inputs[0];
        }
        for (const std::string& name : node.outputs) {
            if (!name.empty()) // a Caffe2 node may write over a tensor of another shape
                complete(result.outputs.emplace_back(node.constant                       ? *node.constant
                                                     : model_.format == NodeFormat::Onnx ? operandNamed(name)
                                                                                         : Operand{name}));
        }
        for (Operand& output : result.outputs) {
            output.isGuess = output.isGuess || std::ranges::any_of(result.translation.inputs, &Operand::isGuess);
            for (const size_t axis : std::exchange(output.openAxes, {})) {
                if (axis < like.shape->size())
                    (*output.shape)[axis] = (*like.shape)[axis];
            }
        }
        for (const Attribute& attribute : node.attributes) {
            if (!fitsParameter(attribute.value))
                warnings_.push_back(
                    {code::incomplete, formatText("no parameter can hold '{}'; only export keeps it", attribute.name)});
        }
        return {};
    }

    void remember(const Node& node, const ImportedNode& result) {
        for (const Operand& input : result.translation.inputs) {
            if (!operands_[input.name].shape)
                operands_[input.name] = input;
        }
        for (const std::string& name : node.outputs)
            operands_.try_emplace(name);
        for (const Operand& output : result.outputs) {
            // What the user said of a tensor in the middle of the model stands.
            if (!model_.hinted.contains(output.name) || std::ranges::count(node.inputs, output.name) > 0)
                operands_[output.name] = output;
        }
        operands_.erase("");
    }

    const Model& model_;
    std::map<std::string, Operand> operands_;
    std::set<std::string> used_;
    Library library_;
    // Of the node in hand.
    std::vector<Failure> warnings_;
    Span place_;
};

/// The node alone, with no data. Export starts from it.
Result<std::string> originText(const Model& model, const ImportedNode& imported) {
    Model origin{.format = model.format, .opsets = model.opsets, .nodes = {model.nodes[imported.index]}};
    for (const Operand& input : imported.translation.inputs) {
        if (!input.isConstant && std::ranges::count(origin.inputs, input.name) == 0)
            origin.inputs.push_back(input.name);
    }
    return model.format == NodeFormat::Onnx ? writeOnnx(origin, Encoded::Text) : writeCaffe2(origin, Encoded::Text);
}

} // namespace

bool ImportedNode::restsOnGuess() const {
    return std::ranges::any_of(translation.inputs, &Operand::isGuess) ||
           std::ranges::any_of(outputs, &Operand::isGuess);
}

std::filesystem::path libraryFolder() {
    return std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path() / "share/layersmith/samples";
}

std::vector<ImportedNode> planImport(const Model& model) {
    return Planner(model).planAll();
}

Result<std::filesystem::path> writeImported(const Model& model, const ImportedNode& node,
                                            const std::filesystem::path& parent) {
    auto files = node.libraryLayer.empty() ? newLayerFiles(model.nodes[node.index], node)
                                           : libraryLayerFiles(node.libraryLayer, node.translation);
    const auto origin = files ? originText(model, node) : failureOf(files);
    if (!origin)
        return failureOf(origin);
    (*files)[originFileName] = *origin;
    std::string& xml = files->at("layer.xml");
    xml.insert(xml.rfind("</Layer>"), formatText("  <Origin source=\"{}\"/>\n", originFileName));
    return writeLayerFiles(parent / node.folder, *files).transform([&] { return parent / node.folder / "layer.xml"; });
}

std::string describeOperands(const std::vector<Operand>& operands) {
    Texts texts;
    for (const Operand& operand : operands) {
        if (operand.type && operand.shape)
            texts.push_back(formatText("{} {}", typeName(*operand.type), formatShape(*operand.shape)));
    }
    return joinItems(texts, ", ");
}

} // namespace ls::exchange
