#include "core/device/cuda/cuda_api.h"
#include "core/device/cuda/nvrtc.h"

#include <atomic>

namespace ls {
namespace {

int attributeOf(CUdevice device, CUdevice_attribute attribute) {
    int value = 0;
    cudaCheck(cudaApi().cuDeviceGetAttribute(&value, attribute, device));
    return value;
}

int architectureOf(CUdevice device) {
    return 10 * attributeOf(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) +
           attributeOf(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
}

CUdevice deviceAt(int index) {
    CUdevice device = 0;
    cudaCheck(cudaApi().cuInit(0));
    cudaCheck(cudaApi().cuDeviceGet(&device, index));
    return device;
}

DeviceInfo describeCuda(CUdevice device) {
    std::array<char, 256> name{};
    size_t memory = 0;
    int version = 0;
    cudaCheck(cudaApi().cuDeviceGetName(name.data(), name.size() - 1, device));
    cudaCheck(cudaApi().cuDeviceTotalMem(&memory, device));
    cudaCheck(cudaApi().cuDriverGetVersion(&version));
    return {.backend = Backend::Cuda,
            .name = name.data(),
            .driver = formatText("CUDA {}.{}", version / 1000, version % 1000 / 10),
            .compiler = formatText("{} for sm_{}", nvrtcName(), architectureOf(device)),
            .isGpu = true,
            .cores = attributeOf(device, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT),
            .memoryBytes = static_cast<int64_t>(memory),
            .maxBufferBytes = static_cast<int64_t>(memory),
            .localMemoryBytes = attributeOf(device, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN),
            .cacheBytes = attributeOf(device, CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE),
            .maxGroupItems = attributeOf(device, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK),
            .maxGroup = {attributeOf(device, CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X),
                         attributeOf(device, CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y),
                         attributeOf(device, CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z)},
            .hasHalfArithmetic = true,
            .hasDoubles = true,
            .architecture = architectureOf(device)};
}

/// Holds the stream while work is queued, so that the host's pace is not timed.
class StreamHold {
public:
    StreamHold(uint32_t* flag, CUdeviceptr flagOnDevice) : flag_(*flag) {
        flag_ = 0;
        cudaCheck(cudaApi().cuStreamWaitValue32(nullptr, flagOnDevice, 1, CU_STREAM_WAIT_VALUE_EQ));
    }
    ~StreamHold() { flag_ = 1; }

private:
    std::atomic_ref<uint32_t> flag_;
};

/// Uses the default stream. Its context and events last as long as the worker.
class CudaDevice : public Device {
public:
    explicit CudaDevice(CUdevice device) : device_(device) {
        info = describeCuda(device);
        CUcontext context = nullptr;
        cudaCheck(api_.cuDevicePrimaryCtxRetain(&context, device));
        cudaCheck(api_.cuCtxSetCurrent(context));
        cudaCheck(api_.cuEventCreate(&start_, CU_EVENT_DEFAULT));
        cudaCheck(api_.cuEventCreate(&stop_, CU_EVENT_DEFAULT));
        cudaCheck(api_.cuMemHostAlloc(&holdFlag_, sizeof(uint32_t), CU_MEMHOSTALLOC_DEVICEMAP));
        cudaCheck(api_.cuMemHostGetDevicePointer(&holdFlagOnDevice_, holdFlag_, 0));
    }

    std::unique_ptr<Module> compile(const Program& program, std::optional<Binary> cached) override {
        return compileCuda(program, std::move(cached), info.architecture);
    }

    std::unique_ptr<Memory> allocate(int64_t bytes) override {
        auto memory = std::make_unique<CudaMemory>();
        cudaCheck(api_.cuMemAlloc(&memory->address, bytes));
        return memory;
    }

    void write(Region to, const void* from) override { cudaCheck(api_.cuMemcpyHtoD(addressOf(to), from, to.bytes)); }
    void read(Region from, void* to) override { cudaCheck(api_.cuMemcpyDtoH(to, addressOf(from), from.bytes)); }
    void fill(Region to, uint32_t word) override { cudaCheck(api_.cuMemsetD32(addressOf(to), word, to.bytes / 4)); }
    void copy(Region from, Region to) override {
        cudaCheck(api_.cuMemcpyDtoD(addressOf(to), addressOf(from), from.bytes));
    }

    void run(const Launches& launches, const std::function<void()>& started) override {
        if (started)
            started();
        enqueue(launches, 1);
        cudaCheck(api_.cuStreamSynchronize(nullptr));
    }

    double time(LaunchSpan launches, int repeats) override {
        {
            // A held stream whose queue fills up would never be released.
            constexpr size_t mostHeldLaunches = 256;
            std::optional<StreamHold> hold;
            if (launches.size() * repeats <= mostHeldLaunches)
                hold.emplace(static_cast<uint32_t*>(holdFlag_), holdFlagOnDevice_);
            cudaCheck(api_.cuEventRecord(start_, nullptr));
            enqueue(launches, repeats);
            cudaCheck(api_.cuEventRecord(stop_, nullptr));
        }
        cudaCheck(api_.cuStreamSynchronize(nullptr));
        float milliseconds = 0;
        cudaCheck(api_.elapsedTime(&milliseconds, start_, stop_));
        return 1000.0 * milliseconds;
    }

    std::optional<Occupancy> occupancy(const BoundLaunch& bound) override {
        constexpr int64_t warp = 32;
        const auto& launch = static_cast<const CudaLaunch&>(bound);
        const auto limit = [&](CUdevice_attribute attribute) -> int64_t { return attributeOf(device_, attribute); };
        const int64_t threads = elementCount(launch.block), padded = (threads + warp - 1) / warp * warp;
        const int64_t mostThreads = limit(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR);
        const int64_t shared = launch.kernel.localMemoryBytes + launch.sharedBytes;
        int blocks = 0;
        cudaCheck(api_.cuOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, launch.function, static_cast<int>(threads),
                                                                   launch.sharedBytes));
        const bool hasRoomForMore =
            blocks < std::min(mostThreads / padded, limit(CU_DEVICE_ATTRIBUTE_MAX_BLOCKS_PER_MULTIPROCESSOR));
        const bool lacksShared = (blocks + 1) * (shared + limit(CU_DEVICE_ATTRIBUTE_RESERVED_SHARED_MEMORY_PER_BLOCK)) >
                                 limit(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR);
        const char* limiter = !hasRoomForMore ? "group size" : lacksShared ? "shared memory" : "registers";
        return Occupancy{static_cast<double>(blocks * padded) / static_cast<double>(mostThreads),
                         blocks * padded == mostThreads ? "" : limiter,
                         elementCount(launch.grid),
                         launch.kernel.registers.value_or(0),
                         shared,
                         launch.kernel.spillBytes.value_or(0)};
    }

private:
    static void enqueue(LaunchSpan launches, int repeats) {
        for (size_t i = 0; i < launches.size() * repeats; ++i)
            static_cast<const CudaLaunch&>(*launches[i % launches.size()]).enqueue();
    }

    const CudaApi& api_ = cudaApi();
    CUdevice device_;
    CUevent start_ = nullptr, stop_ = nullptr;
    void* holdFlag_ = nullptr;
    CUdeviceptr holdFlagOnDevice_ = 0;
};

class CudaDriver : public Driver {
public:
    std::vector<DeviceInfo> devices() override {
        int count = 0;
        deviceAt(0);
        cudaCheck(cudaApi().cuDeviceGetCount(&count));
        std::vector<DeviceInfo> infos(count);
        for (int index = 0; index < count; ++index)
            infos[index] = describeCuda(deviceAt(index));
        return infos;
    }

    std::unique_ptr<Device> open(int index) override { return std::make_unique<CudaDevice>(deviceAt(index)); }

    std::optional<Binary> compile(const Program& program, int architecture) override {
        const bool isSource = program.language == Language::Cuda || program.language == Language::OpenCL;
        return isSource ? std::optional(compileWithNvrtc(prepareForNvrtc(program, architecture))) : std::nullopt;
    }
};

} // namespace

const CudaApi& cudaApi() {
    static const CudaApi api;
    return api;
}

void cudaCheck(CUresult result) {
    if (result == CUDA_SUCCESS)
        return;
    const char* reason = "unknown error";
    cudaApi().cuGetErrorString(result, &reason);
    if (result == CUDA_ERROR_OUT_OF_MEMORY)
        throw FaultError(code::tooLarge, "the device is out of memory");
    if (result == CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES)
        throw FaultError(code::launchLimit, formatText("the device refused the launch: {}", reason));
    // Errors in this range come from a running kernel, and spoil the context for good.
    const bool isKernelFault = result >= CUDA_ERROR_ILLEGAL_ADDRESS && result <= CUDA_ERROR_LAUNCH_FAILED;
    throw FaultError(
        Fault{.code = isKernelFault ? code::crash : code::device,
              .message = formatText("{}: {}", isKernelFault ? "the kernel crashed" : "the CUDA driver failed",
                                    reason ? reason : "unknown error"),
              .spoilsWorker = true});
}

std::unique_ptr<Driver> openCudaDriver() {
    return std::make_unique<CudaDriver>();
}

} // namespace ls
