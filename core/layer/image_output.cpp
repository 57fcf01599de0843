#include "core/layer/image_output.h"

#include "core/layer/archives.h"
#include "core/layer/pictures.h"

#include <algorithm>

namespace ls {

int getImageBitDepth(const Analysis& analysis, int tensorIndex) {
    const ElementType type = analysis.scope.tensors[tensorIndex].storage.type;
    std::span<const Port> ports = analysis.ports;
    if (ports[tensorIndex].holdsPicture)
        ports = ports.subspan(tensorIndex, 1);
    if (std::ranges::none_of(ports, &Port::holdsPicture))
        return getDefaultBitDepth(type);
    const auto reads16Bits = [&](const Port& port) {
        return port.holdsPicture && port.header->type == ElementType::U16 &&
               holds16BitSamples(analysis.scope.tensors[&port - analysis.ports.data()].storage.type);
    };
    return holds16BitSamples(type) && std::ranges::any_of(ports, reads16Bits) ? 16 : 8;
}

Result<void> saveOutput(const std::filesystem::path& path, Tensor tensor, const Analysis& analysis, int tensorIndex) {
    return isArrayFile(path) ? saveTensor(path, std::move(tensor))
                             : saveImage(path, tensor, getImageBitDepth(analysis, tensorIndex));
}

} // namespace ls
