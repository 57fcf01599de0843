#pragma once

#include "core/device/shared_library.h"

#include <cuda.h>

namespace ls {

struct CudaApi {
    SharedLibrary library{{"libcuda.so.1"}, "there is no NVIDIA driver (libcuda.so.1 was not found)"};

    LS_LOADED(cuInit);
    LS_LOADED(cuGetErrorString);
    LS_LOADED(cuDriverGetVersion);
    LS_LOADED(cuDeviceGetCount);
    LS_LOADED(cuDeviceGet);
    LS_LOADED(cuDeviceGetName);
    LS_LOADED(cuDeviceGetAttribute);
    LS_LOADED(cuDeviceTotalMem);
    LS_LOADED(cuDevicePrimaryCtxRetain);
    LS_LOADED(cuCtxSetCurrent);
    LS_LOADED(cuStreamSynchronize);
    LS_LOADED(cuStreamWaitValue32);
    LS_LOADED(cuMemAlloc);
    LS_LOADED(cuMemFree);
    LS_LOADED(cuMemHostAlloc);
    LS_LOADED(cuMemHostGetDevicePointer);
    LS_LOADED(cuMemcpyHtoD);
    LS_LOADED(cuMemcpyDtoH);
    LS_LOADED(cuMemcpyDtoD);
    LS_LOADED(cuMemsetD32);
    LS_LOADED(cuModuleLoadDataEx);
    LS_LOADED(cuModuleUnload);
    LS_LOADED(cuModuleGetFunction);
    LS_LOADED(cuModuleGetGlobal);
    LS_LOADED(cuFuncGetAttribute);
    LS_LOADED(cuFuncSetAttribute);
    LS_LOADED(cuOccupancyMaxActiveBlocksPerMultiprocessor);
    LS_LOADED(cuLaunchKernel);
    LS_LOADED(cuEventCreate);
    LS_LOADED(cuEventRecord);
    // By its first name: toolkit 13's header renames it to one that drivers before 12.8 lack.
    decltype(&::cuEventElapsedTime) elapsedTime = library.find<decltype(&::cuEventElapsedTime)>("cuEventElapsedTime");
};

/// Loads the driver on first use.
const CudaApi& cudaApi();
/// Throws unless the call succeeded.
void cudaCheck(CUresult result);

struct CudaMemory : Memory {
    // NOLINTNEXTLINE(bugprone-exception-escape): cudaApi() throws only before any memory exists
    ~CudaMemory() override { cudaApi().cuMemFree(address); }

    CUdeviceptr address = 0;
};

inline CUdeviceptr addressOf(Region region) {
    return static_cast<const CudaMemory*>(region.memory)->address + region.offset;
}

struct CudaLaunch : BoundLaunch {
    void enqueue() const;

    std::shared_ptr<void> module;
    CUfunction function = nullptr;
    Shape grid, block;
    unsigned sharedBytes = 0;
    std::vector<Bytes> arguments;
    KernelInfo kernel;
};

/// `architecture` is 90 for sm_90.
std::unique_ptr<Module> compileCuda(const Program& program, std::optional<Binary> cached, int architecture);

} // namespace ls
