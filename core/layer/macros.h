#pragma once

#include "core/layer/analysis.h"
#include "core/text/prelude.h"

// The macros that a kernel gets, in clDNN's vocabulary. docs/kernels.md lists them.
namespace ls {

/// A literal that OpenCL C and CUDA read alike. A float arrives bit-exact, as an f32 unless `asDouble`.
std::string cLiteral(const Number& number, bool asDouble = false);

class Macros {
public:
    explicit Macros(Language language);

    /// Lists, sizes and shapes also give their `_SIZE` macros.
    Result<void> addValue(const std::string& name, const Value& value);
    void addTensor(const std::string& prefix, const Storage& storage, bool isWeights);
    void addUnitType(ElementType type);
    void addLayerTensors(const Scope& scope, const Vocabulary& vocabulary);

    Prelude prelude;

private:
    void addElementType(const std::string& prefix, ElementType type);
    void addArray(const std::string& name, std::span<const Scalar> items);

    Language language_;
};

} // namespace ls
