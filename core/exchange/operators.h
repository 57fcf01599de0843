#pragma once

#include "core/exchange/model.h"

// The one table of operators and arguments, which import and export both read.
namespace ls::exchange {

/// The code for a well-formed node that no library layer can compute.
inline constexpr auto unknownOperatorCode = "unknown-operator";

/// Stands for `ownDomain` in Caffe2, which has no domains: LayersmithSlice is the library's Slice with all its
/// parameters.
inline constexpr std::string_view ownTypePrefix = "Layersmith";

/// A <Require> that restricts an imported layer to the inputs for which it computes the node.
struct Requirement {
    std::string test, message;
};

/// An exported node that transforms one of the operator's inputs first.
struct InputTransform {
    size_t inputIndex = 0;
    Node node;
    std::vector<Operand> constants; ///< Its further inputs.
};

/// An operator's arguments on their way to a layer's parameters, or back.
struct Translation {
    std::map<std::string, AttributeValue, std::less<>> values;
    std::vector<Operand> inputs; ///< For a layer: its inputs, then its weights.
    int64_t opset = newestOpset;
    std::optional<Node> original; ///< The imported node. On export, only if it is this operator.

    std::vector<Requirement> requirements; ///< Import only.

    // Export only.
    Shape outputShape;
    int definitionVersion = 0; ///< Of the library layer, as in library-digests.txt.
    std::vector<InputTransform> inputTransforms;

    template <class T>
    const T& get(std::string_view name) const {
        return std::get<T>(values.find(name)->second);
    }
    /// Empty if there is no such input, or its shape is unknown.
    Shape getInputShape(size_t index) const {
        return index < inputs.size() ? inputs[index].shape.value_or(Shape()) : Shape();
    }
    /// The same as `get`, and removes it.
    template <class T>
    T take(std::string_view name) {
        return std::get<T>(std::move(values.extract(values.find(name)).mapped()));
    }
};

struct ArgumentRule {
    enum class Kind : uint8_t { Int, Float, Text, Ints, Floats, Type };
    enum class Use : uint8_t {
        Passed,
        Extension, ///< Passed, but Caffe2's own operator does not read it.
        Fixed,     ///< The layer computes only what the default means.
        Ignored    ///< It makes no difference to what the layer takes.
    };

    std::string_view name;
    Kind kind = Kind::Int;
    std::optional<AttributeValue> fallback; ///< None if it is required.
    std::string_view parameter;             ///< If the layer has another name for it.
    Use use = Use::Passed;
    /// From this ONNX opset on it is the input at this position, and no attribute.
    int64_t inputSince = 0;
    size_t input = 0;

    bool isParameter() const { return use == Use::Passed || use == Use::Extension; }
    bool isInput(int64_t opset) const { return inputSince > 0 && opset >= inputSince; }
    std::string key() const { return std::string(parameter.empty() ? name : parameter); }
};

struct OperatorRule {
    /// Fails with unknownOperatorCode where the other side cannot mean the same.
    using Step = Result<void> (*)(Translation&);

    NodeFormat format = NodeFormat::Caffe2;
    std::string_view type;
    std::string_view folder, layer; ///< Of the library layer: its folder and its name.
    std::vector<ArgumentRule> arguments;
    Step toLayer = nullptr, toNode = nullptr; ///< For what renaming does not cover.
    int64_t oldestOpset = 7;                  ///< That export may write. ONNX Runtime supports none below 7.
};

/// Whether the node is a library layer under `ownDomain` or `ownTypePrefix`, and no standard operator.
bool isOwnOperator(NodeFormat format, const Node& node);
/// Whether a runtime, or import, would take the node for an operator that it already has.
bool isReservedOperator(NodeFormat format, const Node& node);
/// In the order in which to try them.
std::vector<const OperatorRule*> rulesForNode(NodeFormat format, const Node& node);
/// Null if the format has no operator for this library layer.
const OperatorRule* ruleForLayer(NodeFormat format, std::string_view layer);

template <class... Args>
std::unexpected<Failure> beyondLibrary(std::format_string<Args...> format, Args&&... args) {
    return fail(unknownOperatorCode, format, std::forward<Args>(args)...);
}

} // namespace ls::exchange
