#include "core/exchange/onnx_shapes.h"
#include "core/exchange/onnx_tensor.h"
#include "core/exchange/tensor_file.h"
#include "core/text/strings.h"

#include <algorithm>

namespace ls::exchange {
namespace {

using ModelPtr = std::shared_ptr<onnx::ModelProto>;

/// For a dimension that the model leaves open, other than the first.
constexpr int64_t openDimension = 32;

std::string plainDomain(const std::string& domain) {
    return domain == "ai.onnx" ? "" : domain;
}

AttributeValue valueOf(const onnx::AttributeProto& attribute) {
    using Proto = onnx::AttributeProto;
    // The first models gave no type.
    const auto is = [&](Proto::AttributeType type, bool isSet) {
        return attribute.has_type() ? attribute.type() == type : isSet;
    };
    const int fields = attribute.has_f() + attribute.has_i() + attribute.has_s();
    if (is(Proto::FLOAT, attribute.has_f()) && fields == attribute.has_f())
        return widened(attribute.f());
    if (is(Proto::INT, attribute.has_i()) && fields == attribute.has_i())
        return attribute.i();
    if (is(Proto::STRING, attribute.has_s()) && fields == attribute.has_s())
        return attribute.s();
    if (is(Proto::FLOATS, !attribute.floats().empty()))
        return widenedAll(attribute.floats());
    if (is(Proto::INTS, !attribute.ints().empty()))
        return Shape(attribute.ints().begin(), attribute.ints().end());
    if (is(Proto::STRINGS, !attribute.strings().empty()))
        return Texts(attribute.strings().begin(), attribute.strings().end());
    return Opaque{encode(attribute, Encoded::Binary)};
}

Operand storedOperand(const std::string& name, const onnx::TensorProto& tensor, const ModelPtr& owner,
                      const std::filesystem::path& path) {
    Operand operand{.name = name,
                    .type = numberedType(NodeFormat::Onnx, tensor.data_type()),
                    .shape = Shape(tensor.dims().begin(), tensor.dims().end()),
                    .isConstant = true};
    operand.foreignKind = operand.type ? "" : foreignTypeName(tensor.data_type());
    operand.load = [owner, &tensor, name, path] {
        return decodeTensor(tensor, path.parent_path()).transform_error([&](const Failure& failure) {
            return Failure{failure.code, formatText("cannot use the constant '{}': {}", name, failure.message)};
        });
    };
    return operand;
}

std::optional<Operand> constantOf(const onnx::NodeProto& proto, const ModelPtr& owner,
                                  const std::filesystem::path& path) {
    if (proto.op_type() != "Constant" || proto.attribute_size() != 1 || proto.output_size() != 1)
        return std::nullopt;
    const onnx::AttributeProto& value = proto.attribute(0);
    if (value.has_t())
        return storedOperand(proto.output(0), value.t(), owner, path);
    if (!value.name().starts_with("value_int") && !value.name().starts_with("value_float"))
        return std::nullopt;
    const bool isList = value.name().ends_with('s');
    Tensor tensor =
        value.name().starts_with("value_int")
            ? tensorOf(isList ? Shape(value.ints().begin(), value.ints().end()) : Shape{value.i()}, ElementType::I64)
            : tensorOf(isList ? widenedAll(value.floats()) : Floats{value.f()}, ElementType::F32);
    tensor.shape.resize(isList ? 1 : 0);
    return constantOperand(proto.output(0), std::move(tensor));
}

Node nodeOf(const onnx::NodeProto& proto, const ModelPtr& owner, const std::filesystem::path& path) {
    Node node{.type = proto.op_type(),
              .name = proto.name(),
              .domain = plainDomain(proto.domain()),
              .inputs = {proto.input().begin(), proto.input().end()},
              .outputs = {proto.output().begin(), proto.output().end()},
              .constant = constantOf(proto, owner, path)};
    for (const onnx::AttributeProto& attribute : proto.attribute())
        node.attributes.push_back({attribute.name(), valueOf(attribute)});
    return node;
}

Operand describedOperand(const onnx::ValueInfoProto& info) {
    const auto& tensor = info.type().tensor_type();
    Operand operand{info.name(), numberedType(NodeFormat::Onnx, tensor.elem_type())};
    if (info.type().value_case() != onnx::TypeProto::VALUE_NOT_SET && !info.type().has_tensor_type())
        operand.foreignKind = "a sequence, map, optional or sparse tensor";
    else if (!operand.type && tensor.elem_type() != onnx::TensorProto::UNDEFINED)
        operand.foreignKind = foreignTypeName(tensor.elem_type());
    if (tensor.has_shape())
        operand.shape.emplace();
    for (const auto& dim : tensor.shape().dim()) {
        const bool isOpen = !dim.has_dim_value() || dim.dim_value() < 0;
        if (isOpen)
            operand.openAxes.push_back(operand.shape->size());
        operand.shape->push_back(!isOpen ? dim.dim_value() : operand.shape->empty() ? 1 : openDimension);
        operand.isGuess = operand.isGuess || isOpen;
    }
    return operand;
}

/// ONNX's tests and its model zoo keep an example of each input beside the model.
void useExamplesBeside(Model& model) {
    for (size_t index = 0; index < model.inputs.size(); ++index) {
        auto example =
            resolveInsideDirectory(model.path.parent_path(), formatText("test_data_set_0/input_{}.pb", index))
                .and_then(readTensorFile);
        Operand& input = model.operands.at(model.inputs[index]);
        if (example && example->type == ElementType::U16 && input.type == ElementType::BF16) // saved through NumPy
            example->type = ElementType::BF16;
        if (!example || example->type != input.type ||
            (!input.isGuess && input.shape.value_or(example->shape) != example->shape))
            continue;
        input = constantOperand(input.name, std::move(*example));
        input.isConstant = false;
    }
}

/// Makes the inputs' shapes definite. True if one of them now contradicts the model.
bool fixInputs(onnx::GraphProto& graph, const Model& model) {
    bool contradicts = false;
    for (onnx::ValueInfoProto& input : *graph.mutable_input()) {
        const Operand declared = describedOperand(input);
        const std::optional<Shape>& shape = model.operands.at(input.name()).shape;
        if (!shape || !input.type().has_tensor_type())
            continue;
        contradicts = contradicts || (!declared.isGuess && declared.shape && declared.shape != shape);
        auto& dims = *input.mutable_type()->mutable_tensor_type()->mutable_shape();
        dims.Clear();
        for (const int64_t dim : *shape)
            dims.add_dim()->set_dim_value(dim);
    }
    return contradicts;
}

void addInferredShapes(Model& model, onnx::ModelProto& proto) {
    onnx::GraphProto& graph = *proto.mutable_graph();
    const bool isStale = fixInputs(graph, model);
    for (auto* stated : {graph.mutable_value_info(), graph.mutable_output()}) {
        for (onnx::ValueInfoProto& info : *stated) {
            if (isStale && info.type().has_tensor_type())
                info.mutable_type()->mutable_tensor_type()->clear_shape();
        }
    }
    const onnx::GraphProto inferred = inferShapes(proto);
    for (const auto* infos : {&inferred.value_info(), &graph.value_info(), &graph.output()}) {
        for (const onnx::ValueInfoProto& info : *infos) {
            Operand& known = model.operands.try_emplace(info.name(), describedOperand(info)).first->second;
            known.type = known.type ? known.type : describedOperand(info).type;
            known.isGuess = known.isGuess || (infos == &inferred.value_info() && info.has_doc_string() &&
                                              !model.hinted.contains(info.name()));
        }
    }
}

} // namespace

ModelOrError readOnnx(const ModelFile& file, const Hints& hints) {
    const auto proto = std::make_shared<onnx::ModelProto>();
    if (const auto error = file.source ? parseText(file.source, *proto) : std::nullopt)
        return std::unexpected(*error);
    if (!file.source && !parseBinary(file.bytes, *proto))
        return file.refusal("it is not an ONNX model, or is cut short");
    const onnx::GraphProto& graph = proto->graph();
    if (graph.node().empty())
        return file.refusal("it holds no ONNX graph with a node in it");
    Model model{NodeFormat::Onnx, file.path};
    for (const auto& opset : proto->opset_import())
        model.opsets[plainDomain(opset.domain())] = opset.version();
    for (const onnx::TensorProto& tensor : graph.initializer())
        model.operands[tensor.name()] = storedOperand(tensor.name(), tensor, proto, file.path);
    for (const onnx::ValueInfoProto& input : graph.input()) {
        if (model.operands.try_emplace(input.name(), describedOperand(input)).second)
            model.inputs.push_back(input.name());
    }
    model.listedInputs = model.inputs;
    for (const onnx::NodeProto& node : graph.node())
        model.nodes.push_back(nodeOf(node, proto, file.path));
    useExamplesBeside(model);
    if (const auto applied = applyHints(model, hints); !applied)
        return std::unexpected(errorAt(nullptr, {}, applied.error()));
    if (hints.infersShapes)
        addInferredShapes(model, *proto);
    return model;
}

} // namespace ls::exchange
