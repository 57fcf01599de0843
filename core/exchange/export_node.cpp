#include "core/exchange/export_node.h"

#include "core/exchange/arguments.h"
#include "core/exchange/formats.h"
#include "core/exchange/imported_layers.h"
#include "core/exchange/library_match.h"
#include "core/text/strings.h"

#include <algorithm>
#include <ranges>

namespace ls::exchange {
namespace {

AttributeValue attributeValueOf(const Setting& setting) {
    using Kind = Setting::Kind;
    if (setting.kind == Kind::Text)
        return std::get<std::string>(setting.value);
    const auto items = itemsOf(setting.value);
    if (setting.kind == Kind::Choice)
        return setting.choices[std::get<int64_t>(items[0].number)];
    if (setting.kind == Kind::Int || setting.kind == Kind::Bool || setting.kind == Kind::Float)
        return std::visit([](auto number) { return AttributeValue(number); }, items[0].number);
    Shape integers;
    Floats floats;
    for (const Scalar& item : items)
        isInteger(item.number) ? integers.push_back(std::get<int64_t>(item.number))
                               : floats.push_back(toDouble(item.number));
    return setting.kind == Kind::IntList || setting.kind == Kind::Size ? AttributeValue(integers) : floats;
}

/// An option to tune changes only the speed, and a fused layer's parameters belong to its chain.
bool belongsToOperator(const Setting& setting) {
    return setting.tune.empty() && setting.element->name != "Fuses";
}

class NodeExporter {
public:
    NodeExporter(const Analysis& analysis, Files& files, NodeFormat format)
        : analysis_(analysis), files_(files), format_(format) {}

    ExportedNode run() {
        auto files = readOrigin().transform([&] { describeNode(); }).and_then([&] { return encodeFiles(); });
        if (!files)
            diagnostics_.push_back(errorAt(analysis_.file->source, titleSpan(), files.error()));
        return {std::move(diagnostics_), std::move(files).value_or(LayerFiles()), getDataFiles()};
    }

private:
    Span titleSpan() const { return analysis_.file->root ? analysis_.file->root->spanOf("name") : Span(); }

    const XmlElement* child(std::string_view name) const {
        const auto& children = analysis_.file->root->children;
        const auto found = std::ranges::find(children, name, &XmlElement::name);
        return found == children.end() ? nullptr : &*found;
    }

    Result<void> readOrigin() {
        if (!analysis_.file->root)
            return fail(code::badFile, "only a <Layer> can become a node, not a file in OpenVINO's format");
        if (!child("Origin"))
            return {};
        auto origin = readModel(analysis_.file->source->path().parent_path() / child("Origin")->value("source"),
                                {.infersShapes = false});
        if (!origin)
            return std::unexpected(Failure{origin.error().code, "<Origin>: " + origin.error().message});
        origin_ = std::move(*origin);
        return {};
    }

    void describeNode() {
        const OperatorRule* standardRule = ruleForLayer(format_, analysis_.name);
        const OperatorRule* ownRule = ruleForLayer(NodeFormat::Caffe2, analysis_.name);
        const OperatorRule* anyRule = ownRule ? ownRule : ruleForLayer(NodeFormat::Onnx, analysis_.name);
        const auto match = anyRule ? matchLibraryLayer(analysis_, files_, *anyRule) : failWithoutOperator();
        const auto standard = match.and_then([&](const LibraryMatch& library) {
            return standardRule ? describeStandardOperator(*standardRule, library) : failWithoutOperator();
        });
        if (standard)
            return;
        if (!match || !ownRule || !describeLibraryOperator(*ownRule, *match))
            describeCustomOperator(anyRule != nullptr);
        const Node& node = model_.nodes.back();
        if (!findOriginalNode(node.type, node.domain) || anyRule)
            diagnostics_.push_back(
                warningAt(analysis_.file->source, titleSpan(),
                          {unknownOperatorCode,
                           formatText("{}, so the node is the custom operator {}, which a runtime must be given",
                                      standard.error().message, node.type)}));
    }

    std::unexpected<Failure> failWithoutOperator() const {
        return beyondLibrary("{} has no operator that we know to mean this layer", formatName(format_));
    }

    Translation translateLayer(const OperatorRule& rule, const LibraryMatch& library, const Node& node) const {
        Translation layer{.inputs = operands(),
                          .original = findOriginalNode(node.type, node.domain),
                          .outputShape = outputStorage(0).shape,
                          .definitionVersion = library.definitionVersion};
        for (const Setting& setting : library.analysis.settings) {
            if (belongsToOperator(setting))
                layer.values[setting.name] = attributeValueOf(setting);
        }
        for (const ArgumentRule& argument : rule.arguments) {
            if (argument.kind == ArgumentRule::Kind::Type)
                layer.values[argument.key()] = std::string(typeName(outputStorage(0).type));
        }
        return layer;
    }

    /// The imported opset if it can express the node, else the newest.
    Result<int64_t> chooseOpset(const OperatorRule& rule, ElementType inputType) const {
        const int64_t imported = origin_ && origin_->opsets.contains("") ? origin_->opsets.at("") : newestOpset;
        if (imported >= rule.oldestOpset && imported <= newestOpset &&
            acceptsOnnxType(rule.type, imported, inputType) &&
            acceptsOnnxType(rule.type, imported, outputStorage(0).type))
            return imported;
        if (!acceptsOnnxType(rule.type, newestOpset, inputType))
            return beyondLibrary("{} does not take {} at opset {}", rule.type, typeName(inputType), newestOpset);
        return newestOpset;
    }

    Result<void> describeStandardOperator(const OperatorRule& rule, const LibraryMatch& library) {
        Node node = originalNode(rule.type, "");
        Translation layer = translateLayer(rule, library, node);
        const auto opset = format_ == NodeFormat::Onnx ? chooseOpset(rule, *layer.inputs.at(0).type) : newestOpset;
        if (!opset)
            return failureOf(opset);
        layer.opset = *opset;
        return (rule.toNode ? rule.toNode(layer) : Result<void>()).and_then([&] {
            return describeByRule(rule, layer, node);
        });
    }

    /// The library's layer under a name that no runtime has, and that import turns back into that layer.
    Result<void> describeLibraryOperator(const OperatorRule& rule, const LibraryMatch& library) {
        const Node node = format_ == NodeFormat::Onnx ? originalNode(rule.type, ownDomain)
                                                      : originalNode(formatText("{}{}", ownTypePrefix, rule.type), "");
        Translation layer = translateLayer(rule, library, node);
        return describeByRule(rule, layer, node);
    }

    Result<void> describeByRule(const OperatorRule& rule, Translation& layer, Node node) {
        const size_t allOutputs = analysis_.scope.outputs.size();
        const size_t outputCount = rule.format == NodeFormat::Onnx ? 1
                                   : layer.original                ? std::min(node.outputs.size(), allOutputs)
                                                                   : allOutputs;
        return writeArguments(rule, format_, layer, node).transform([&] {
            finish(std::move(node), layer, outputCount);
        });
    }

    /// The imported node, or one named after the layer. Nothing shows that the kernel computes an operator that a
    /// runtime already has, so the node never takes the name of one.
    Node nameCustomNode(bool isLibraryName) const {
        const bool hasNode = origin_ && !isLibraryName &&
                             (origin_->format == format_ || rulesForNode(origin_->format, origin_->nodes[0]).empty());
        const std::string type = (isLibraryName ? "Custom" : "") + plainName(replaced(analysis_.name, " ", ""));
        Node node = hasNode ? origin_->nodes[0] : originalNode(type, "");
        const bool isOtherFormat = !hasNode || origin_->format != format_;
        if (isOtherFormat)
            std::erase_if(node.attributes,
                          [](const Attribute& each) { return std::holds_alternative<Opaque>(each.value); });
        if (isOtherFormat || isReservedOperator(format_, node))
            node.domain = format_ == NodeFormat::Onnx ? ownDomain : "";
        if (isOtherFormat)
            node.rest.clear();
        while (node.type.empty() || isReservedOperator(format_, node))
            node.type = formatText("Custom{}{}", node.type, node.type.ends_with("Gradient") ? "Op" : "");
        return node;
    }

    /// A parameter that still reads as it did at import leaves its attribute exactly as it was.
    void describeCustomOperator(bool isLibraryName) {
        Node node = nameCustomNode(isLibraryName);
        const Texts names = parameterNames(node);
        std::vector<Attribute> attributes;
        for (const Setting& setting : analysis_.settings) {
            if (!belongsToOperator(setting))
                continue;
            std::string name = setting.name;
            while (std::ranges::contains(attributes, name, &Attribute::name)) // an option may have a parameter's name
                name += '_';
            const auto at = static_cast<size_t>(std::ranges::find(names, name) - names.begin());
            Attribute& attribute = attributes.emplace_back(at < names.size() ? node.attributes[at] : Attribute{name});
            if (at < names.size() && printable(parameterText(attribute.value)) == setting.text)
                continue;
            const auto items = splitList(setting.text);
            attribute.value = std::holds_alternative<Texts>(attribute.value) ? Texts(items.begin(), items.end())
                                                                             : attributeValueOf(setting);
        }
        std::ranges::copy_if(node.attributes, std::back_inserter(attributes),
                             [](const Attribute& each) { return !fitsParameter(each.value); });
        node.attributes = std::move(attributes);
        Translation layer{.inputs = operands()};
        // Omitted inputs keep their places.
        for (size_t i = 0; format_ == NodeFormat::Onnx && i < std::min(node.inputs.size(), layer.inputs.size()); ++i) {
            if (node.inputs[i].empty())
                layer.inputs.emplace(layer.inputs.begin() + static_cast<ptrdiff_t>(i));
        }
        if (origin_ && origin_->opsets.contains(""))
            layer.opset = origin_->opsets.at("");
        finish(std::move(node), layer, analysis_.scope.outputs.size());
    }

    std::optional<Node> findOriginalNode(std::string_view type, std::string_view domain) const {
        if (origin_ && origin_->format == format_ && origin_->nodes[0].type == type &&
            origin_->nodes[0].domain == domain)
            return origin_->nodes[0];
        return std::nullopt;
    }

    /// The imported node if it is that operator; else one that has only its names, and in Caffe2 its device.
    Node originalNode(std::string_view type, std::string_view domain) const {
        const Node original = origin_ ? origin_->nodes[0] : Node();
        return findOriginalNode(type, domain)
            .value_or(Node{.type = std::string(type),
                           .name = original.name,
                           .domain = std::string(domain),
                           .outputs = original.outputs,
                           .rest = original.rest});
    }

    const Storage& outputStorage(size_t output) const {
        return analysis_.scope.tensors[analysis_.scope.outputs[output]].storage;
    }

    /// Weights from a file are constants, and so is what was one at import.
    std::vector<Operand> operands() const {
        Texts names = origin_ ? origin_->nodes[0].inputs : Texts();
        std::erase(names, "");
        std::vector<Operand> result;
        for (const int index : operandTensors(analysis_.scope)) {
            const Buffer& buffer = analysis_.plan->buffers[index];
            const bool wasImported = result.size() < names.size();
            Operand& operand = result.emplace_back(
                Operand{wasImported ? names[result.size()] : plainName(replaced(buffer.name, "]", "")),
                        buffer.storage.type, buffer.storage.shape});
            const auto* data = std::get_if<HostData>(&buffer.contents);
            operand.isConstant = data && (wasImported ? std::ranges::count(origin_->listedInputs, operand.name) == 0
                                                      : buffer.role == Role::Weights);
            if (operand.isConstant)
                operand.load = [recipe = analysis_.recipes.at(data->key)] { return loadData(recipe); };
            // The zeros that stand for a bias which the imported node omitted.
            if (const auto* fill = std::get_if<Fill>(&buffer.contents);
                origin_ && !wasImported && buffer.role == Role::Weights && fill && fill->kind == Fill::Kind::Constant)
                operand = constantOperand(operand.name, generate(*fill, *operand.type, *operand.shape));
        }
        return result;
    }

    std::vector<std::filesystem::path> getDataFiles() const {
        std::vector<std::filesystem::path> paths;
        for (const auto& [operand, index] : std::views::zip(operands(), operandTensors(analysis_.scope))) {
            const auto* data = std::get_if<HostData>(&analysis_.plan->buffers[index].contents);
            if (operand.isConstant && data && !analysis_.recipes.at(data->key).file.empty())
                paths.push_back(analysis_.recipes.at(data->key).file);
        }
        return paths;
    }

    /// Gives the name that the operand has in the model. Two inputs share a name only if they can be one tensor.
    std::string addOperand(Operand operand) {
        const auto hasConflict = [&] {
            const auto other = model_.operands.find(operand.name);
            return other != model_.operands.end() &&
                   (operand.isConstant || other->second.isConstant || other->second.shape != operand.shape ||
                    other->second.type != operand.type);
        };
        while (hasConflict())
            operand.name += '_';
        if (!operand.name.empty() && model_.operands.try_emplace(operand.name, operand).second && !operand.isConstant)
            model_.inputs.push_back(operand.name);
        return operand.name;
    }

    void addInputTransform(const InputTransform& transform, Node& consumer) {
        Node& node = model_.nodes.emplace_back(transform.node);
        std::string& input = consumer.inputs.at(transform.inputIndex);
        node.rest = consumer.rest;
        node.inputs = {input};
        for (const Operand& constant : transform.constants)
            node.inputs.push_back(addOperand(constant));
        while (model_.operands.contains(input))
            input += "_" + lowered(node.type);
        model_.operands[input].name = input;
        node.outputs = {input};
    }

    void finish(Node node, const Translation& layer, size_t outputs) {
        model_ = {.format = format_, .opsets = {{"", layer.opset}}};
        if (!node.domain.empty())
            model_.opsets[node.domain] =
                origin_ && origin_->opsets.contains(node.domain) ? origin_->opsets.at(node.domain) : 1;
        node.inputs.clear();
        for (const Operand& input : layer.inputs)
            node.inputs.push_back(addOperand(input));
        for (const InputTransform& transform : layer.inputTransforms)
            addInputTransform(transform, node);
        for (size_t output = 0, place = 0; output < outputs; ++place) {
            const ScopeTensor& tensor = analysis_.scope.tensors[analysis_.scope.outputs[output]];
            if (place == node.outputs.size())
                node.outputs.push_back(plainName(replaced(tensor.name, "]", "")));
            std::string& name = node.outputs[place];
            if (name.empty())
                continue;
            while (format_ == NodeFormat::Onnx && model_.operands.contains(name)) // only Caffe2 works in place
                name += '_';
            Operand& operand =
                model_.operands.try_emplace(name, Operand{name, tensor.storage.type, tensor.storage.shape})
                    .first->second;
            if (tensor.lengthFrom)
                operand.shape = Shape(tensor.storage.shape.size(), -1);
            if (++output == outputs)
                node.outputs.resize(place + 1);
        }
        model_.nodes.push_back(std::move(node));
    }

    Result<LayerFiles> encodeFiles() const {
        if (format_ == NodeFormat::Onnx)
            return writeOnnx(model_, Encoded::Binary).transform([](std::string bytes) {
                return LayerFiles{{"model.onnx", std::move(bytes)}};
            });
        return caffe2Constants(model_).transform([&](const Model& constants) {
            Model net = model_;
            net.inputs = net.nodes[0].inputs; // a net lists its constants too
            LayerFiles files{{"predict_net.pb", writeCaffe2(net, Encoded::Binary)},
                             {"predict_net.pbtxt", writeCaffe2(net, Encoded::Text)}};
            if (!constants.nodes.empty())
                files["init_net.pb"] = writeCaffe2(constants, Encoded::Binary);
            return files;
        });
    }

    const Analysis& analysis_;
    Files& files_;
    NodeFormat format_;
    std::optional<Model> origin_;
    Model model_;
    Diagnostics diagnostics_;
};

} // namespace
} // namespace ls::exchange

ls::ExportedNode ls::exportNode(const Analysis& analysis, Files& files, NodeFormat format) {
    return exchange::NodeExporter(analysis, files, format).run();
}
