#pragma once

#include "core/exchange/model.h"

// The reader and the writer of each format.
namespace ls::exchange {

struct ModelFile {
    std::filesystem::path path;
    std::string_view bytes;
    SourcePtr source; ///< Set if it is text.

    std::unexpected<Diagnostic> refusal(std::string_view why) const {
        return std::unexpected(
            errorAt(nullptr, {}, {code::badFile, formatText("cannot read '{}': {}", path.string(), why)}));
    }
};

enum class Encoded : uint8_t { Binary, Text };

ModelOrError readCaffe2(const ModelFile& file, const Hints& hints);
ModelOrError readOnnx(const ModelFile& file, const Hints& hints);

/// A NetDef. Constants are left to `caffe2Constants`.
std::string writeCaffe2(const Model& model, Encoded as);
/// The nodes that make the model's constants: Caffe2's init net.
Result<Model> caffe2Constants(const Model& model);
/// Whether the standard operator takes this type for its first input at that opset.
bool acceptsOnnxType(std::string_view operatorType, int64_t opset, ElementType type);
/// Constants whose values are known become initializers. A binary model must pass ONNX's checker.
Result<std::string> writeOnnx(const Model& model, Encoded as);

/// The number by which the format knows a type.
std::optional<int64_t> typeNumber(NodeFormat format, ElementType type);
std::optional<ElementType> numberedType(NodeFormat format, int64_t number);

} // namespace ls::exchange
