#include "core/exchange/arguments.h"

#include "core/exchange/formats.h"
#include "core/expr/evaluate.h"
#include "core/layer/foreign_types.h"
#include "core/text/strings.h"

#include <algorithm>
#include <cmath>

namespace ls::exchange {
namespace {

using ArgumentKind = ArgumentRule::Kind;
using ArgumentUse = ArgumentRule::Use;

AttributeValue exampleOf(ArgumentKind kind) {
    const std::array<AttributeValue, 6> examples{int64_t{}, 0.0, std::string(), Shape(), Floats(), int64_t{}};
    return examples[static_cast<size_t>(kind)];
}

Result<AttributeValue> checked(const ArgumentRule& argument, const AttributeValue& value, NodeFormat format) {
    const AttributeValue example = exampleOf(argument.kind);
    if (argument.kind == ArgumentKind::Type && format == NodeFormat::Caffe2 &&
        std::holds_alternative<std::string>(value))
        return value;
    if (value.index() != example.index())
        return fail(code::argumentType, "'{}' must be {}, not {}", argument.name, kindName(example), kindName(value));
    if (argument.kind != ArgumentKind::Type || format == NodeFormat::Caffe2) // the layer knows Caffe2's numbers
        return value;
    if (const auto type = numberedType(format, std::get<int64_t>(value)))
        return std::string(typeName(*type));
    return fail(code::unsupportedType, "'{}' is {}, a type that no layer can hold", argument.name,
                parameterText(value));
}

Result<AttributeValue> valueOfInput(const ArgumentRule& argument, const Operand& input) {
    if (!input.load)
        return beyondLibrary("'{}' must be known to shape the layer; give it with --input {}=FILE", argument.name,
                             input.name);
    const auto tensor = input.load();
    if (!tensor)
        return failureOf(tensor);
    const auto count = static_cast<size_t>(elementCount(tensor->shape));
    if (count > maxListItems || (argument.kind == ArgumentKind::Float && count != 1) ||
        (argument.kind == ArgumentKind::Ints && traits(tensor->type).isFloat))
        return fail(code::argumentType, "'{}' must be {}, not {} {}", argument.name, kindName(exampleOf(argument.kind)),
                    typeName(tensor->type), formatShape(tensor->shape));
    Shape integers(count);
    Floats floats(count);
    convertElements(tensor->data.data(), tensor->type, integers.data(), ElementType::I64, count);
    for (int64_t i = 0; i < std::ssize(floats); ++i)
        floats[i] = tensor->type == ElementType::F32 ? widened(static_cast<float>(tensor->at(i))) : tensor->at(i);
    return argument.kind == ArgumentKind::Ints     ? AttributeValue(integers)
           : argument.kind == ArgumentKind::Floats ? AttributeValue(floats)
                                                   : AttributeValue(floats[0]);
}

Result<AttributeValue> valueFor(const ArgumentRule& argument, const OperatorRule& rule, const Node& node,
                                const Translation& translation, std::vector<Failure>& warnings) {
    const Attribute* attribute = node.find(argument.name);
    // Caffe2 takes some arguments either way.
    const bool mayBeInput = argument.input > 0 && (argument.isInput(translation.opset) || argument.inputSince == 0);
    if (mayBeInput && argument.input < node.inputs.size() && !node.inputs[argument.input].empty() &&
        argument.use != ArgumentUse::Ignored) {
        const Operand& input = translation.inputs[argument.input];
        if (input.load && !input.isConstant)
            warnings.push_back({code::incomplete,
                                formatText("the input '{}' became a parameter, with its example's value", input.name)});
        return valueOfInput(argument, input);
    }
    if (attribute && argument.isInput(translation.opset))
        return fail(code::argumentType, "since opset {}, '{}' is an input, not an attribute", argument.inputSince,
                    argument.name);
    if (attribute)
        return checked(argument, attribute->value, rule.format);
    if (!argument.fallback)
        return fail(code::incomplete, "it needs '{}'", argument.name);
    return *argument.fallback;
}

/// Caffe2 passes over what it does not know. In ONNX it is a newer meaning.
Result<void> checkNames(const OperatorRule& rule, const Node& node, std::vector<Failure>& warnings, Span& place) {
    Texts known;
    for (const ArgumentRule& argument : rule.arguments)
        known.emplace_back(argument.name);
    for (const Attribute& attribute : node.attributes) {
        place = attribute.span;
        if (node.find(attribute.name) != &attribute)
            return fail(code::duplicate, "'{}' is given twice", attribute.name);
        if (std::ranges::count(known, attribute.name) > 0)
            continue;
        const auto meant = nearest(attribute.name, known);
        const std::string hint = meant ? formatText("; did you mean '{}'?", *meant) : "";
        if (rule.format == NodeFormat::Onnx)
            return beyondLibrary("the library's layer has no '{}'{}", attribute.name, hint);
        warnings.push_back({code::badValue, formatText("the argument '{}' has no effect{}", attribute.name, hint)});
    }
    return {};
}

/// A parameter's spelling may make it an integer where the operator wants a float, or a number where it wants a list.
Result<AttributeValue> coerced(const ArgumentRule& argument, AttributeValue value) {
    if (const auto* whole = std::get_if<int64_t>(&value); whole && argument.kind != ArgumentKind::Int)
        value = argument.kind == ArgumentKind::Ints ? AttributeValue(Shape{*whole}) : static_cast<double>(*whole);
    if (value.index() != exampleOf(argument.kind).index())
        return beyondLibrary("'{}' must be {}", argument.name, kindName(exampleOf(argument.kind)));
    return value;
}

/// `name` is ours, such as f16. Caffe2 also takes its own name for a type, and gets it back if that is what it gave.
Result<AttributeValue> typeArgument(NodeFormat format, const std::string& name, const Attribute* original) {
    const auto number = typeNumber(format, *parseElementType(name));
    if (!number)
        return beyondLibrary("{} has no type {}", formatName(format), name);
    if (original && std::holds_alternative<std::string>(original->value))
        return std::string(std::ranges::find(foreignTypes, *number, &ForeignType::caffe2)->caffe2Name);
    return *number;
}

Operand inputFor(const ArgumentRule& argument, const AttributeValue& value, const Operand& data) {
    const auto* number = std::get_if<double>(&value);
    Tensor tensor = number                                ? tensorOf(Floats{*number}, *data.type)
                    : argument.kind == ArgumentKind::Ints ? tensorOf(std::get<Shape>(value), ElementType::I64)
                                                          : tensorOf(std::get<Floats>(value), ElementType::F32);
    tensor.shape.resize(number ? 0 : 1);
    return constantOperand(std::string(argument.name), std::move(tensor));
}

} // namespace

Result<void> readArguments(const OperatorRule& rule, const Node& node, Translation& translation,
                           std::vector<Failure>& warnings, Span& place) {
    if (auto named = checkNames(rule, node, warnings, place); !named)
        return named;
    size_t tensors = translation.inputs.size();
    for (const ArgumentRule& argument : rule.arguments) {
        place = node.find(argument.name) ? node.find(argument.name)->span : node.span;
        auto value = valueFor(argument, rule, node, translation, warnings);
        if (!value)
            return failureOf(value);
        if (argument.use == ArgumentUse::Fixed && *value != argument.fallback)
            return beyondLibrary("the library's layer does not take {} = {}", argument.name, parameterText(*value));
        if (argument.use == ArgumentUse::Extension && *value != argument.fallback && node.domain.empty() &&
            node.type == rule.type)
            warnings.push_back({code::ignored, formatText("Caffe2's {} ignores '{}', but the layer applies it",
                                                          rule.type, argument.name)});
        if (argument.isParameter())
            translation.values[argument.key()] = std::move(*value);
        if (argument.input > 0 && (argument.isInput(translation.opset) || argument.inputSince == 0))
            tensors = std::min(tensors, argument.input);
    }
    place = node.span;
    translation.inputs.resize(tensors);
    while (!translation.inputs.empty() && translation.inputs.back().name.empty())
        translation.inputs.pop_back();
    return {};
}

Result<void> writeArguments(const OperatorRule& rule, NodeFormat format, Translation& translation, Node& node) {
    for (const ArgumentRule& argument : rule.arguments) {
        const auto given = translation.values.extract(argument.key());
        const auto original = std::ranges::find(node.attributes, argument.name, &Attribute::name);
        const bool wasThere = original != node.attributes.end();
        if (!argument.isParameter()) {
            if (wasThere && rule.format == NodeFormat::Onnx) // the exported opset may lack it
                node.attributes.erase(original);
            continue;
        }
        auto value = !given ? Result<AttributeValue>()
                     : argument.kind == ArgumentKind::Type
                         ? typeArgument(rule.format, std::get<std::string>(given.mapped()), node.find(argument.name))
                         : coerced(argument, given.mapped());
        if (!value)
            return failureOf(value);
        const bool isWritten = given && (wasThere || *value != argument.fallback);
        // A value that the imported node already had goes back as it came.
        if (isWritten && argument.use == ArgumentUse::Extension && !isOwnOperator(format, node) &&
            *value != argument.fallback && !(wasThere && original->value == *value))
            return beyondLibrary("Caffe2's {} ignores '{}'", rule.type, argument.name);
        if (isWritten && argument.isInput(translation.opset)) {
            translation.inputs.resize(argument.input);
            translation.inputs.push_back(inputFor(argument, *value, translation.inputs[0]));
        }
        if (const bool isAttribute = isWritten && !argument.isInput(translation.opset); isAttribute && wasThere)
            original->value = std::move(*value);
        else if (isAttribute)
            node.attributes.push_back({std::string(argument.name), std::move(*value)});
        else if (wasThere)
            node.attributes.erase(original);
    }
    if (!translation.values.empty())
        return beyondLibrary("{} has no '{}'", rule.type, translation.values.begin()->first);
    if (rule.type == "Concat" && node.find("axis")) // Caffe2 refuses the two together
        std::erase_if(node.attributes, [](const Attribute& attribute) { return attribute.name == "order"; });
    return {};
}

} // namespace ls::exchange
