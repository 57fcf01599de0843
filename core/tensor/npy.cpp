#include "core/tensor/npy.h"

#include "core/text/strings.h"

#include <algorithm>
#include <istream>

namespace ls {
namespace {

constexpr std::string_view npyMagic = "\x93NUMPY";
constexpr uint32_t longestNpyHeader = 1 << 16;

std::string typeCode(ElementType type) {
    return formatText("{}{}", typeName(type)[0], traits(type).bytes);
}

/// The value of `key` in the header's dictionary: a string's inside, a tuple's inside, or a word.
std::optional<std::string_view> dictionaryValue(std::string_view header, std::string_view key) {
    const size_t colon = header.find(':', header.find(key));
    if (colon == std::string_view::npos)
        return std::nullopt;
    const std::string_view rest = trimmed(header.substr(colon + 1));
    if (rest.starts_with('(') || rest.starts_with('\'') || rest.starts_with('"'))
        return rest.substr(1, rest.find(rest[0] == '(' ? ')' : rest[0], 1) - 1);
    return trimmed(rest.substr(0, rest.find_first_of(",}")));
}

Result<NpyHeader> parseDictionary(std::string_view text) {
    const auto description = dictionaryValue(text, "descr");
    const auto order = dictionaryValue(text, "fortran_order");
    const auto dims = dictionaryValue(text, "shape");
    if (!description || description->empty() || !dims || (order != "True" && order != "False"))
        return fail(code::badFile, "its .npy header is damaged");

    const auto types = elementTypes();
    const auto match = std::ranges::find_if(types, [&](const ElementTraits& element) {
        return element.type != ElementType::BF16 && typeCode(element.type) == description->substr(1);
    });
    if (match == types.end())
        return fail(code::unsupportedType, "its elements are '{}', not plain floats, integers or bools", *description);

    NpyHeader header{match->type, {}, order == "True", description->starts_with('>')};
    for (const std::string_view item : splitList(*dims)) {
        const auto dim = parseNumber(item.substr(0, item.find('L'))); // Python 2 wrote 3L
        if (!dim || !isInteger(*dim))
            return fail(code::badFile, "its .npy header has the shape ({})", *dims);
        header.shape.push_back(std::get<int64_t>(*dim));
    }
    return checkShape(header.shape, header.type).transform([&] { return header; });
}

std::string readText(std::istream& stream, size_t length) {
    std::string text(length, '\0');
    stream.read(text.data(), static_cast<std::streamsize>(length));
    return text;
}

Bytes fromFortranOrder(const Tensor& tensor) {
    Shape strides = Storage{.shape = Shape(tensor.shape.rbegin(), tensor.shape.rend())}.strides();
    std::ranges::reverse(strides);
    Bytes data(tensor.data.size());
    copyStrided(tensor.data.data(), strides, data.data(), Storage{.shape = tensor.shape}.strides(), tensor.shape,
                traits(tensor.type).bytes);
    return data;
}

} // namespace

Result<NpyHeader> readNpyHeader(std::istream& stream, uint64_t fileBytes) {
    const std::string start = readText(stream, npyMagic.size() + 2);
    if (!start.starts_with(npyMagic))
        return fail(code::badFile, "it is not a .npy file");
    const int version = static_cast<unsigned char>(start[npyMagic.size()]);
    if (version < 1 || version > 3)
        return fail(code::badFile, "it has .npy version {}; versions 1 to 3 can be read", version);

    const int lengthBytes = version == 1 ? 2 : 4;
    uint32_t length = 0;
    stream.read(reinterpret_cast<char*>(&length), lengthBytes);
    const std::string dictionary = readText(stream, std::min(length, longestNpyHeader));
    if (!stream || length > longestNpyHeader)
        return fail(code::badFile, "its .npy header is cut short or damaged");

    auto header = parseDictionary(dictionary);
    if (!header)
        return header;
    const uint64_t needed = elementCount(header->shape) * traits(header->type).bytes;
    const uint64_t present = fileBytes - std::min<uint64_t>(fileBytes, start.size() + lengthBytes + length);
    if (present < needed) {
        return fail(code::badFile, "it is cut short: {} needs {} bytes of data, and it has {}",
                    formatShape(header->shape), needed, present);
    }
    return header;
}

Result<Tensor> readNpy(std::istream& stream, uint64_t fileBytes) {
    const auto header = readNpyHeader(stream, fileBytes);
    if (!header)
        return failureOf(header);
    Tensor tensor = Tensor::zeros(header->type, header->shape);
    if (!stream.read(reinterpret_cast<char*>(tensor.data.data()), std::ssize(tensor.data)))
        return fail(code::badFile, "its data could not be read to the end");
    const int width = traits(tensor.type).bytes;
    for (auto element = tensor.data.begin(); header->bigEndian && element != tensor.data.end(); element += width)
        std::reverse(element, element + width);
    if (header->fortranOrder)
        tensor.data = fromFortranOrder(tensor);
    return tensor;
}

std::string npyHeader(ElementType type, const Shape& shape) {
    constexpr size_t alignment = 64, fixedPart = 10;
    std::string text = formatText("{{'descr': '<{}', 'fortran_order': False, 'shape': ({}{}), }}", typeCode(type),
                                  joinItems(shape, ", "), shape.size() == 1 ? "," : "");
    text.append(alignment - 1 - (fixedPart + text.size()) % alignment, ' ').append("\n");
    return std::string(npyMagic) +
           std::string{1, 0, static_cast<char>(text.size()), static_cast<char>(text.size() >> 8)} + text;
}

} // namespace ls
