#pragma once

#include "core/device/device.h"

namespace ls {

/// The bytes of a list or a text, which reach the kernel as a read-only buffer.
struct ConstantData {
    Bytes bytes;
};

using CheckedArgument = std::variant<BufferArgument, Bytes, ConstantData, LocalBytes>;

/// Holds a launch against the kernel's signature and the device's limits, and converts its numbers to the
/// types that the kernel declares. Throws the first fault, placed within the launch.
std::vector<CheckedArgument> checkCall(const Launch& launch, const std::vector<Buffer>& buffers,
                                       const KernelInfo& kernel, const DeviceInfo& device);

} // namespace ls
