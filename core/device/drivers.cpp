#include "core/device/device.h"

#include <algorithm>
#include <filesystem>

namespace ls {

std::vector<std::string> driverNames() {
    // The same places, in the same order, as the ICD loader.
    std::filesystem::path vendors = "/etc/OpenCL/vendors";
    for (const char* variable : {"OPENCL_VENDOR_PATH", "OCL_ICD_VENDORS"}) {
        if (const char* value = std::getenv(variable); value && *value)
            vendors = value;
    }
    std::vector<std::string> names;
    std::error_code error;
    for (const auto& entry : std::filesystem::directory_iterator(vendors, error)) {
        if (entry.path().extension() == ".icd")
            names.push_back(entry.path().string());
    }
    if (names.empty())
        names.push_back(vendors.string()); // one file or library, or nothing: the loader will tell
    std::ranges::sort(names);
    names.emplace(names.begin(), cudaDriverName);
    return names;
}

std::unique_ptr<Driver> openDriver(const std::string& name) {
    if (name != cudaDriverName)
        return openOpenClDriver(name);
#ifdef LAYERSMITH_HAS_CUDA
    return openCudaDriver();
#else
    throw FaultError(code::device, "this build has no CUDA: no toolkit 12 or newer was found when it was built");
#endif
}

} // namespace ls
