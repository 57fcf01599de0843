#pragma once

#include "core/layer/files.h"
#include "core/text/diagnostic.h"

#include <functional>
#include <set>

namespace ls {

enum class NodeFormat : uint8_t { Caffe2, Onnx };

} // namespace ls

// Caffe2 nets and ONNX models in one form. Only their readers and writers see protobuf.
namespace ls::exchange {

inline constexpr uint64_t largestModel = (uint64_t{1} << 31) - 1; // protobuf's own limit
inline constexpr int newestOpset = 17;
/// The ONNX domain of exported layers that are no standard operator.
inline constexpr std::string_view ownDomain = "layersmith";

/// A graph, a tensor or the like, which no parameter can hold: its serialised message.
struct Opaque {
    std::string bytes;

    bool operator==(const Opaque&) const = default;
};

using Floats = std::vector<double>;
using Texts = std::vector<std::string>;
using AttributeValue = std::variant<int64_t, double, std::string, Shape, Floats, Texts, Opaque>;

struct Attribute {
    std::string name;
    AttributeValue value;
    Span span;
};

/// A tensor between nodes, as far as it is known.
struct Operand {
    std::string name;
    std::optional<ElementType> type;
    std::optional<Shape> shape;
    std::string foreignKind;              ///< Such as "strings", if no layer can hold it.
    std::function<Result<Tensor>()> load; ///< Null if its values are unknown.
    bool isConstant = false;              ///< Otherwise its values are only an example.
    bool isGuess = false;                 ///< The shape is ours, not the model's.
    std::vector<size_t> openAxes;         ///< Those for which the model states no length.
};

struct Node {
    std::string type, name, domain;
    Texts inputs, outputs; ///< ONNX leaves an omitted one empty.
    std::vector<Attribute> attributes;
    std::string rest;                ///< The other fields, such as the device option, serialised.
    std::optional<Operand> constant; ///< What it gives, if it only makes a tensor.
    Span span;

    const Attribute* find(std::string_view attribute) const;
};

struct Model {
    NodeFormat format = NodeFormat::Caffe2;
    std::filesystem::path path;
    SourcePtr source; ///< Null unless it is text.
    std::map<std::string, int64_t> opsets;
    std::vector<Node> nodes;
    Texts inputs;       ///< Those that are fed at run time.
    Texts listedInputs; ///< Those that the file itself names as inputs.
    std::map<std::string, Operand> operands;
    std::set<std::string> hinted; ///< The operands that the user described.
    std::optional<ElementType> preferredType;

    /// The nodes' outputs that no later node reads.
    Texts getOutputs() const;
};

/// What the user knows of a model's tensors, by name or by their index among its inputs.
struct Hints {
    std::map<std::string, Shape> shapes;
    std::map<std::string, std::filesystem::path> files;
    std::optional<ElementType> type; ///< For Caffe2, which states none.
    bool infersShapes = true;
};

using ModelOrError = std::expected<Model, Diagnostic>;

/// Tells the formats apart by their content.
ModelOrError readModel(const std::filesystem::path& path, const Hints& hints = {});
/// Resolves `relativePath` and its symbolic links. Fails if the result is missing, or is outside `modelDirectory`.
Result<std::filesystem::path> resolveInsideDirectory(const std::filesystem::path& modelDirectory,
                                                     const std::filesystem::path& relativePath);
/// Gives the operands what the hints say.
Result<void> applyHints(Model& model, const Hints& hints);

std::string_view formatName(NodeFormat format);
/// "an integer", "a list of floats" and so on.
std::string_view kindName(const AttributeValue& value);
/// As a Parameter spells it.
std::string parameterText(const AttributeValue& value);
/// The double that prints as the float does: 0.1, not 0.10000000149.
double widened(float value);
Operand constantOperand(std::string name, Tensor tensor);
Tensor tensorOf(const Shape& values, ElementType type);
Tensor tensorOf(const Floats& values, ElementType type);

} // namespace ls::exchange
