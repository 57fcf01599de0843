#include "core/exchange/onnx_tensor.h"

#include "core/exchange/tensor_file.h"
#include "core/text/strings.h"

#include <algorithm>
#include <cstring>
#include <fstream>

namespace ls::exchange {
namespace {

namespace fs = std::filesystem;

/// Narrow types, f16 among them, lie in the low bits of wider fields.
template <class Items>
Bytes lowBytesOf(const Items& items, int elementBytes) {
    Bytes bytes(static_cast<size_t>(items.size()) * elementBytes);
    for (int index = 0; index < items.size(); ++index)
        std::memcpy(&bytes[static_cast<size_t>(index) * elementBytes], &items[index], elementBytes);
    return bytes;
}

Bytes inlineData(const onnx::TensorProto& proto, ElementType type) {
    const int bytes = traits(type).bytes;
    const auto raw = std::as_bytes(std::span(proto.raw_data()));
    if (proto.has_raw_data())
        return {raw.begin(), raw.end()};
    switch (type) {
    case ElementType::F32: return lowBytesOf(proto.float_data(), bytes);
    case ElementType::F64: return lowBytesOf(proto.double_data(), bytes);
    case ElementType::I64: return lowBytesOf(proto.int64_data(), bytes);
    case ElementType::U32:
    case ElementType::U64: return lowBytesOf(proto.uint64_data(), bytes);
    default: return lowBytesOf(proto.int32_data(), bytes);
    }
}

Result<Bytes> externalData(const onnx::TensorProto& proto, const fs::path& folder, int64_t bytes) {
    std::map<std::string, std::string> entries{{"offset", "0"}};
    for (const auto& entry : proto.external_data())
        entries[entry.key()] = entry.value();
    const fs::path location = entries["location"];
    const auto path = resolveInsideDirectory(folder, location);
    const auto stamp = path.and_then(stampOf);
    if (!stamp)
        return failureOf(stamp);
    const double offset = toDouble(parseNumber(entries["offset"]).value_or(-1.0));
    if (!(offset >= 0 && offset + static_cast<double>(bytes) <= static_cast<double>(stamp->bytes)))
        return fail(code::badFile, "'{}' is too short to hold it", location.string());
    Bytes data(bytes);
    std::ifstream stream(*path, std::ios::binary);
    if (!stream.seekg(static_cast<std::streamoff>(offset)).read(reinterpret_cast<char*>(data.data()), bytes))
        return fail(code::badFile, "'{}' cannot be read", location.string());
    return data;
}

} // namespace

std::string foreignTypeName(int number) {
    return number == onnx::TensorProto::STRING           ? "strings"
           : onnx::TensorProto::DataType_IsValid(number) ? lowered(onnx::TensorProto::DataType_Name(number)) + " values"
                                                         : formatText("values of ONNX type {}", number);
}

Result<Tensor> decodeTensor(const onnx::TensorProto& proto, const fs::path& folder) {
    const auto type = numberedType(NodeFormat::Onnx, proto.data_type());
    if (!type)
        return fail(code::unsupportedType, "it holds {}", foreignTypeName(proto.data_type()));
    const Shape shape(proto.dims().begin(), proto.dims().end());
    if (const auto valid = checkShape(shape, *type); !valid)
        return failureOf(valid);
    const int64_t bytes = elementCount(shape) * traits(*type).bytes;
    auto data = proto.data_location() == onnx::TensorProto::EXTERNAL ? externalData(proto, folder, bytes)
                                                                     : inlineData(proto, *type);
    if (!data)
        return failureOf(data);
    if (std::ssize(*data) != bytes)
        return fail(code::badFile, "it has {} of data, but {} {} needs {}", counted(data->size(), "byte"),
                    typeName(*type), formatShape(shape), bytes);
    return Tensor{*type, shape, std::move(*data)};
}

void encodeTensor(const Tensor& tensor, onnx::TensorProto& proto) {
    proto.set_data_type(static_cast<int>(*typeNumber(NodeFormat::Onnx, tensor.type)));
    proto.mutable_dims()->Add(tensor.shape.begin(), tensor.shape.end());
    proto.set_raw_data(tensor.data.data(), tensor.data.size());
}

Result<Tensor> readTensorFile(const fs::path& path) {
    return readBytes(path, largestModel).and_then([&](const std::string& bytes) -> Result<Tensor> {
        onnx::TensorProto proto;
        if (!parseBinary(bytes, proto) || proto.data_type() == onnx::TensorProto::UNDEFINED)
            return fail(code::badFile, "it is not an ONNX tensor, or is cut short");
        return decodeTensor(proto, path.parent_path());
    });
}

std::string tensorFileBytes(const Tensor& tensor) {
    onnx::TensorProto proto;
    encodeTensor(tensor, proto);
    return encode(proto, Encoded::Binary);
}

} // namespace ls::exchange
