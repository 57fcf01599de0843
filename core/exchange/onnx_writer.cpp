#include "core/exchange/onnx_tensor.h"

#include "core/text/strings.h"

#include <onnx/checker.h>
#include <onnx/defs/schema.h>

#include <algorithm>

namespace ls::exchange {
namespace {

struct AttributeWriter {
    using Proto = onnx::AttributeProto;

    Proto& as(Proto::AttributeType type) const {
        attribute.set_type(type);
        return attribute;
    }
    void operator()(int64_t value) const { as(Proto::INT).set_i(value); }
    void operator()(double value) const { as(Proto::FLOAT).set_f(static_cast<float>(value)); }
    void operator()(const std::string& value) const { as(Proto::STRING).set_s(value); }
    void operator()(const Shape& all) const { as(Proto::INTS).mutable_ints()->Add(all.begin(), all.end()); }
    void operator()(const Floats& all) const { as(Proto::FLOATS).mutable_floats()->Add(all.begin(), all.end()); }
    void operator()(const Texts& all) const { as(Proto::STRINGS).mutable_strings()->Add(all.begin(), all.end()); }
    void operator()(const Opaque& value) const { parseBinary(value.bytes, attribute); }

    Proto& attribute;
};

void writeNode(const Node& node, onnx::NodeProto& proto) {
    proto.set_op_type(node.type);
    if (!node.name.empty())
        proto.set_name(node.name);
    if (!node.domain.empty())
        proto.set_domain(node.domain);
    proto.mutable_input()->Add(node.inputs.begin(), node.inputs.end());
    proto.mutable_output()->Add(node.outputs.begin(), node.outputs.end());
    for (const Attribute& attribute : node.attributes) {
        std::visit(AttributeWriter{*proto.add_attribute()}, attribute.value);
        proto.mutable_attribute()->rbegin()->set_name(attribute.name);
    }
}

/// A negative dimension stays open.
void describe(const Model& model, const std::string& name, onnx::ValueInfoProto& info) {
    info.set_name(name);
    const auto operand = model.operands.find(name);
    if (operand == model.operands.end() || !operand->second.type || !operand->second.shape)
        return;
    auto& tensor = *info.mutable_type()->mutable_tensor_type();
    tensor.set_elem_type(static_cast<int>(*typeNumber(NodeFormat::Onnx, *operand->second.type)));
    auto& dims = *tensor.mutable_shape();
    for (const int64_t dim : *operand->second.shape) {
        if (auto* added = dims.add_dim(); dim >= 0)
            added->set_dim_value(dim);
    }
}

} // namespace

bool acceptsOnnxType(std::string_view operatorType, int64_t opset, ElementType type) {
    const onnx::OpSchema* schema = onnx::OpSchemaRegistry::Schema(std::string(operatorType), static_cast<int>(opset));
    onnx::TypeProto tensor;
    tensor.mutable_tensor_type()->set_elem_type(static_cast<int>(*typeNumber(NodeFormat::Onnx, type)));
    return schema && schema->inputs().at(0).GetTypes().contains(onnx::Utils::DataTypeUtils::ToType(tensor));
}

Result<std::string> writeOnnx(const Model& model, Encoded as) {
    onnx::ModelProto proto;
    proto.set_ir_version(onnx::IR_VERSION);
    proto.set_producer_name("Layersmith");
    for (const auto& [domain, version] : model.opsets) {
        proto.add_opset_import()->set_domain(domain);
        proto.mutable_opset_import()->rbegin()->set_version(version);
    }
    onnx::GraphProto& graph = *proto.mutable_graph();
    graph.set_name(model.nodes.back().type);
    for (const std::string& input : model.inputs)
        describe(model, input, *graph.add_input());
    for (const Node& node : model.nodes)
        writeNode(node, *graph.add_node());
    for (const std::string& output : model.getOutputs())
        describe(model, output, *graph.add_output());
    for (const auto& [name, operand] : model.operands) {
        if (!operand.isConstant || !operand.load)
            continue;
        const auto tensor = operand.load();
        if (!tensor)
            return failureOf(tensor);
        encodeTensor(*tensor, *graph.add_initializer());
        graph.mutable_initializer()->rbegin()->set_name(name);
    }
    if (proto.ByteSizeLong() > largestModel)
        return fail(code::tooLarge, "the constants pass the 2 GiB that one ONNX file can hold");
    try {
        if (as == Encoded::Binary) // the text form is an origin, which has no types
            onnx::checker::check_model(proto);
    } catch (const std::exception& error) {
        return fail(code::badValue, "the ONNX checker refuses the node: {}", singleSpaced(error.what()));
    }
    return encode(proto, as);
}

} // namespace ls::exchange
