#pragma once

#include "core/tensor/tensor.h"

#include <iosfwd>

namespace ls {

struct NpyHeader {
    ElementType type = ElementType::F32;
    Shape shape;
    bool fortranOrder = false;
    bool bigEndian = false;
};

/// Reads versions 1 to 3 and leaves the stream at the data. `fileBytes` lets a cut-off file be refused here,
/// before anything is allocated for it.
Result<NpyHeader> readNpyHeader(std::istream& stream, uint64_t fileBytes);
Result<Tensor> readNpy(std::istream& stream, uint64_t fileBytes);

/// What precedes the data of a dense little-endian array. NumPy has no bf16: convert that first.
std::string npyHeader(ElementType type, const Shape& shape);

} // namespace ls
