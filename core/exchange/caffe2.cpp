#include "core/exchange/text_message.h"
#include "core/tensor/fill.h"
#include "core/text/strings.h"

#include <caffe2.pb.h>

#include <algorithm>

namespace ls::exchange {
namespace {

struct GivenFill {
    std::string_view type;
    ElementType element;
};

constexpr std::array<GivenFill, 6> givenFills{{{"GivenTensorFill", ElementType::F32},
                                               {"GivenTensorDoubleFill", ElementType::F64},
                                               {"GivenTensorBoolFill", ElementType::Bool},
                                               {"GivenTensorInt16Fill", ElementType::I16},
                                               {"GivenTensorIntFill", ElementType::I32},
                                               {"GivenTensorInt64Fill", ElementType::I64}}};

/// An argument with no field at all is an empty list.
AttributeValue valueOf(const caffe2::Argument& argument) {
    const int fields = argument.has_f() + argument.has_i() + argument.has_s() + !argument.floats().empty() +
                       !argument.ints().empty() + !argument.strings().empty();
    if (fields > 1 || (fields == 0 && !argument.unknown_fields().empty()))
        return Opaque{encode(argument, Encoded::Binary)};
    if (argument.has_f())
        return widened(argument.f());
    if (argument.has_i())
        return argument.i();
    if (argument.has_s())
        return argument.s();
    if (!argument.floats().empty())
        return widenedAll(argument.floats());
    if (!argument.strings().empty())
        return Texts(argument.strings().begin(), argument.strings().end());
    return Shape(argument.ints().begin(), argument.ints().end());
}

struct ArgumentWriter {
    void operator()(int64_t value) const { argument.set_i(value); }
    void operator()(double value) const { argument.set_f(static_cast<float>(value)); }
    void operator()(const std::string& value) const { argument.set_s(value); }
    void operator()(const Shape& values) const { argument.mutable_ints()->Add(values.begin(), values.end()); }
    void operator()(const Floats& values) const { argument.mutable_floats()->Add(values.begin(), values.end()); }
    void operator()(const Texts& values) const { argument.mutable_strings()->Add(values.begin(), values.end()); }
    void operator()(const Opaque& value) const { parseBinary(value.bytes, argument); }

    caffe2::Argument& argument;
};

template <class T>
const T* argumentOf(const Node& node, std::string_view name) {
    const Attribute* attribute = node.find(name);
    return attribute ? std::get_if<T>(&attribute->value) : nullptr;
}

Result<Tensor> filledTensor(const Node& node, ElementType type, const Shape& shape) {
    if (node.type == "ConstantFill") {
        const auto* whole = argumentOf<int64_t>(node, "value");
        const auto* real = argumentOf<double>(node, "value");
        return generate({Fill::Kind::Constant, whole ? Number(*whole) : Number(real ? *real : 0.0)}, type, shape);
    }
    const auto* floats = argumentOf<Floats>(node, "values");
    const auto* integers = argumentOf<Shape>(node, "values");
    Tensor tensor = floats ? tensorOf(*floats, type) : tensorOf(integers ? *integers : Shape(), type);
    if (tensor.shape[0] != elementCount(shape))
        return fail(code::badValue, "{} gives '{}' {}, but its shape is {}", node.type, node.outputs[0],
                    counted(tensor.shape[0], "value"), formatShape(shape));
    tensor.shape = shape;
    return tensor;
}

/// A random fill gives only its shape.
std::optional<Operand> filledOperand(const Node& node) {
    const auto* stated = argumentOf<Shape>(node, "shape");
    const Shape shape = stated ? *stated : Shape();
    const auto* given = std::ranges::find(givenFills, node.type, &GivenFill::type);
    const auto* number = argumentOf<int64_t>(node, "dtype");
    const auto type = number                                       ? numberedType(NodeFormat::Caffe2, *number)
                      : given != givenFills.end()                  ? given->element
                      : node.type.find("Int") != std::string::npos ? ElementType::I32
                                                                   : ElementType::F32;
    if (!node.type.ends_with("Fill") || !node.inputs.empty() || node.outputs.size() != 1 || !type ||
        !checkShape(shape, *type))
        return std::nullopt;
    Operand operand{node.outputs[0], type, shape};
    operand.isConstant = given != givenFills.end() || node.type == "ConstantFill";
    if (operand.isConstant)
        operand.load = [node, type, shape] { return filledTensor(node, *type, shape); };
    return operand;
}

Span placeOf(const SourcePtr& source, const TextPlaces* places, const google::protobuf::FieldDescriptor* field,
             int index) {
    if (!source || !places)
        return {};
    const auto place = places->GetLocation(field, index);
    return spanAt(*source, place.line, place.column);
}

Node nodeOf(caffe2::OperatorDef op, const SourcePtr& source, const TextPlaces* places) {
    const auto* fields = caffe2::OperatorDef::descriptor();
    Node node{.type = op.type(),
              .name = op.name(),
              .inputs = {op.input().begin(), op.input().end()},
              .outputs = {op.output().begin(), op.output().end()},
              .span = placeOf(source, places, fields->FindFieldByName("type"), -1)};
    for (int index = 0; index < op.arg_size(); ++index)
        node.attributes.push_back({op.arg(index).name(), valueOf(op.arg(index)),
                                   placeOf(source, places, fields->FindFieldByName("arg"), index)});
    op.clear_input();
    op.clear_output();
    op.clear_arg();
    node.rest = encode(op, Encoded::Binary);
    node.constant = filledOperand(node);
    return node;
}

ModelOrError readNodes(const ModelFile& file) {
    Model model{NodeFormat::Caffe2, file.path, file.source};
    caffe2::NetDef net;
    TextPlaces netPlaces, operatorPlaces;
    if (const auto error = file.source ? parseText(file.source, net, &netPlaces) : std::nullopt)
        return std::unexpected(*error);
    // An OperatorDef's outputs may happen to read as operators, but never as one with a type.
    if (!file.source &&
        (!parseBinary(file.bytes, net) || std::ranges::none_of(net.op(), &caffe2::OperatorDef::has_type)))
        net.Clear();
    for (int index = 0; index < net.op_size(); ++index) {
        if (net.has_device_option() && !net.op(index).has_device_option())
            *net.mutable_op(index)->mutable_device_option() = net.device_option();
        const auto* field = caffe2::NetDef::descriptor()->FindFieldByName("op");
        model.nodes.push_back(nodeOf(net.op(index), file.source, netPlaces.GetTreeForNested(field, index)));
    }
    model.listedInputs = {net.external_input().begin(), net.external_input().end()};
    if (!model.nodes.empty())
        return model;
    caffe2::OperatorDef op;
    if (const auto error = file.source ? parseText(file.source, op, &operatorPlaces) : std::nullopt)
        return std::unexpected(*error);
    if ((!file.source && !parseBinary(file.bytes, op)) || op.type().empty() || op.input_size() + op.output_size() == 0)
        return file.refusal("it is no ONNX model, and no Caffe2 NetDef or OperatorDef with an operator in it");
    model.nodes.push_back(nodeOf(op, file.source, &operatorPlaces));
    return model;
}

/// Where Caffe2's tools keep the constants of a predict_net.
std::optional<std::filesystem::path> initNetBeside(std::filesystem::path path) {
    const std::string name = path.filename().string();
    path.replace_filename(replaced(name, "predict_net", "init_net"));
    if (path.filename() != name && (stampOf(path) || stampOf(path.replace_extension(".pb"))))
        return path;
    return std::nullopt;
}

/// Those that the net lists, then any that no operator makes.
Texts inputsOf(const Model& model) {
    std::set<std::string> seen;
    for (const auto& [name, operand] : model.operands)
        seen.insert(name);
    Texts inputs;
    const auto add = [&](const Texts& names) {
        std::ranges::copy_if(names, std::back_inserter(inputs), [&](const auto& n) { return seen.insert(n).second; });
    };
    add(model.listedInputs);
    for (const Node& node : model.nodes) {
        add(node.inputs);
        seen.insert(node.outputs.begin(), node.outputs.end());
    }
    return inputs;
}

} // namespace

ModelOrError readCaffe2(const ModelFile& file, const Hints& hints) {
    auto model = readNodes(file);
    if (!model)
        return model;
    if (const auto path = initNetBeside(file.path)) {
        if (const auto resolved = resolveInsideDirectory(file.path.parent_path(), path->filename()); !resolved)
            return file.refusal(resolved.error().message);
        auto constants = readModel(*path);
        if (!constants)
            return constants;
        for (const Node& node : constants->nodes) {
            if (node.constant)
                model->operands[node.constant->name] = *node.constant;
        }
    }
    model->inputs = inputsOf(*model);
    if (const auto applied = applyHints(*model, hints); !applied)
        return std::unexpected(errorAt(nullptr, {}, applied.error()));
    return model;
}

std::string writeCaffe2(const Model& model, Encoded as) {
    caffe2::NetDef net;
    for (const Node& node : model.nodes) {
        caffe2::OperatorDef& op = *net.add_op();
        parseBinary(node.rest, op);
        op.set_type(node.type);
        if (!node.name.empty())
            op.set_name(node.name);
        op.mutable_input()->Add(node.inputs.begin(), node.inputs.end());
        op.mutable_output()->Add(node.outputs.begin(), node.outputs.end());
        for (const Attribute& attribute : node.attributes) {
            std::visit(ArgumentWriter{*op.add_arg()}, attribute.value);
            op.mutable_arg()->rbegin()->set_name(attribute.name);
        }
    }
    for (const std::string& output : model.getOutputs())
        net.add_external_output(output);
    for (const std::string& input : model.inputs) {
        if (std::ranges::count(net.external_input(), input) == 0)
            net.add_external_input(input);
    }
    return encode(net, as);
}

Result<Model> caffe2Constants(const Model& model) {
    Model constants;
    for (const auto& [name, operand] : model.operands) {
        if (!operand.isConstant || !operand.load)
            continue;
        const auto* fill = std::ranges::find(givenFills, operand.type, &GivenFill::element);
        auto tensor = fill != givenFills.end()
                          ? operand.load()
                          : fail(code::unsupportedType, "Caffe2 cannot store '{}', a constant of {}", name,
                                 typeName(*operand.type));
        if (!tensor)
            return failureOf(tensor);
        const auto valuesAs = [&](auto values, ElementType type) {
            values.resize(elementCount(tensor->shape));
            convertElements(tensor->data.data(), tensor->type, values.data(), type, values.size());
            return AttributeValue(std::move(values));
        };
        constants.nodes.push_back(
            {.type = std::string(fill->type),
             .outputs = {name},
             .attributes = {{"shape", tensor->shape},
                            {"values", traits(tensor->type).isFloat ? valuesAs(Floats(), ElementType::F64)
                                                                    : valuesAs(Shape(), ElementType::I64)}}});
    }
    return constants;
}

} // namespace ls::exchange
