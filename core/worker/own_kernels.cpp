#include "core/worker/own_kernels.h"

#include "core/plan/view.h"
#include "core/text/embedded.h"

#include <algorithm>

namespace ls {

std::array<int64_t, 4> fourStrides(const Storage& storage) {
    const Shape strides = storage.strides();
    std::array<int64_t, 4> result{};
    std::copy_n(strides.rbegin(), std::min<size_t>(strides.size(), 4), result.rbegin());
    return result;
}

DeviceArguments tensorArguments(const GuardedBuffer& buffer) {
    const auto axes = asFourAxes(buffer.storage().shape);
    const auto strides = fourStrides(buffer.storage());
    DeviceArguments arguments;
    append(arguments, buffer.data(), static_cast<int>(buffer.storage().type), traits(buffer.storage().type).bytes,
           axes[1], axes[2], axes[3], buffer.storage().offset(), strides[0], strides[1], strides[2], strides[3]);
    return arguments;
}

OwnKernels::OwnKernels(Device& device, std::string_view file, std::vector<std::string> entries,
                       std::vector<std::string> flags)
    : device_(device),
      program_{Language::OpenCL, std::string(embeddedKernel("tensor_access.cl")).append(embeddedKernel(file)),
               std::move(flags), std::move(entries)} {}

Launches OwnKernels::bind(const char* kernel, const DeviceArguments& arguments, const Geometry& geometry) {
    if (!module_)
        module_ = device_.compile(program_, {});
    Launches launches;
    launches.push_back(module_->bind(kernel, arguments, geometry));
    return launches;
}

Geometry OwnKernels::shareOut(int64_t count, DeviceArguments& arguments) const {
    const DeviceInfo& info = device_.info;
    const int64_t group = info.isGpu ? std::min<int64_t>(256, info.maxGroupItems) : 1;
    const int64_t items = group * std::clamp<int64_t>(count / group / 16, 1, int64_t{8} * info.cores);
    append(arguments, count, info.isGpu ? 1 : (count + items - 1) / items, info.isGpu ? items : 1);
    return {{items}, {group}};
}

Region OwnKernels::workspace(int64_t bytes) {
    if (bytes > workspaceBytes_) {
        workspace_ = device_.allocate(bytes);
        workspaceBytes_ = bytes;
    }
    return {workspace_.get(), 0, bytes};
}

} // namespace ls
