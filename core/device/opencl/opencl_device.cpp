#include "core/device/opencl/opencl.h"

#include "core/tensor/pages.h"
#include "core/text/strings.h"

#include <thread>

namespace ls {
namespace {

DeviceInfo describeOpenCl(const cl::Device& device) {
    const cl::Platform platform(device.getInfo<CL_DEVICE_PLATFORM>());
    const auto maxGroup = device.getInfo<CL_DEVICE_MAX_WORK_ITEM_SIZES>();
    const std::string extensions = device.getInfo<CL_DEVICE_EXTENSIONS>();
    return {.backend = Backend::OpenCL,
            .name = singleSpaced(device.getInfo<CL_DEVICE_NAME>()),
            .driver = formatText("{} {}", platform.getInfo<CL_PLATFORM_NAME>(), device.getInfo<CL_DRIVER_VERSION>()),
            .compiler = singleSpaced(device.getInfo<CL_DEVICE_OPENCL_C_VERSION>()),
            .isGpu = (device.getInfo<CL_DEVICE_TYPE>() & CL_DEVICE_TYPE_CPU) == 0,
            .cores = static_cast<int>(device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>()),
            .memoryBytes = static_cast<int64_t>(device.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>()),
            .maxBufferBytes = static_cast<int64_t>(device.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>()),
            .localMemoryBytes = static_cast<int64_t>(device.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>()),
            .cacheBytes = static_cast<int64_t>(device.getInfo<CL_DEVICE_GLOBAL_MEM_CACHE_SIZE>()),
            .maxGroupItems = static_cast<int64_t>(device.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>()),
            .maxGroup = Shape(maxGroup.begin(), maxGroup.end()),
            .hasHalfArithmetic = extensions.contains("cl_khr_fp16") || emulatesHalf(device),
            .hasDoubles = extensions.find("cl_khr_fp64") != std::string::npos};
}

const cl::Buffer& bufferOf(Region region) {
    return static_cast<const OpenClMemory*>(region.memory)->buffer;
}

class OpenClDevice : public Device {
public:
    explicit OpenClDevice(const cl::Device& device) : target_{device, cl::Context(device), {}} {
        target_.queue = cl::CommandQueue(target_.context, device, CL_QUEUE_PROFILING_ENABLE);
        info = describeOpenCl(device);
    }

    std::unique_ptr<Module> compile(const Program& program, std::optional<Binary>) override {
        return translatingErrors([&] { return compileOpenCl(target_, program); });
    }

    std::unique_ptr<Memory> allocate(int64_t bytes) override {
        auto memory = std::make_unique<OpenClMemory>();
        memory->buffer = translatingErrors([&] { return cl::Buffer(target_.context, CL_MEM_READ_WRITE, bytes); });
        if (!info.isGpu && bytes >= hugePagesFromBytes) { // a CPU's driver maps the buffer's own pages
            translatingErrors([&] {
                void* pages =
                    target_.queue.enqueueMapBuffer(memory->buffer, CL_TRUE, CL_MAP_WRITE_INVALIDATE_REGION, 0, bytes);
                preferHugePages(pages, bytes);
                target_.queue.enqueueUnmapMemObject(memory->buffer, pages);
            });
        }
        return memory;
    }

    void write(Region to, const void* from) override {
        translatingErrors([&] { target_.queue.enqueueWriteBuffer(bufferOf(to), CL_TRUE, to.offset, to.bytes, from); });
    }

    void read(Region from, void* to) override {
        translatingErrors(
            [&] { target_.queue.enqueueReadBuffer(bufferOf(from), CL_TRUE, from.offset, from.bytes, to); });
    }

    void fill(Region to, uint32_t word) override {
        translatingErrors([&] { target_.queue.enqueueFillBuffer(bufferOf(to), word, to.offset, to.bytes); });
    }

    void copy(Region from, Region to) override {
        translatingErrors(
            [&] { target_.queue.enqueueCopyBuffer(bufferOf(from), bufferOf(to), from.offset, to.offset, from.bytes); });
    }

    void run(const Launches& launches, const std::function<void()>& started) override {
        translatingErrors([&] {
            const std::vector<cl::Event> events = enqueue(launches, 1);
            // PoCL finishes compiling a kernel only now, and that is not the kernel's time.
            while (started && !info.isGpu && !events.empty() &&
                   events[0].getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>() > CL_RUNNING)
                std::this_thread::sleep_for(std::chrono::microseconds(200));
            if (started)
                started();
            finish(events);
        });
    }

    double time(LaunchSpan launches, int repeats) override {
        return translatingErrors([&] {
            const std::vector<cl::Event> events = enqueue(launches, repeats);
            finish(events);
            cl_ulong nanoseconds = 0;
            for (const cl::Event& event : events)
                nanoseconds += event.getProfilingInfo<CL_PROFILING_COMMAND_END>() -
                               event.getProfilingInfo<CL_PROFILING_COMMAND_START>();
            return static_cast<double>(nanoseconds) / 1000;
        });
    }

private:
    std::vector<cl::Event> enqueue(LaunchSpan launches, int repeats) const {
        std::vector<cl::Event> events(launches.size() * repeats);
        for (size_t i = 0; i < events.size(); ++i) {
            const auto& launch = static_cast<const OpenClLaunch&>(*launches[i % launches.size()]);
            target_.queue.enqueueNDRangeKernel(launch.kernel, cl::NullRange, launch.global, launch.local, nullptr,
                                               &events[i]);
        }
        target_.queue.flush();
        return events;
    }

    void finish(const std::vector<cl::Event>& events) const {
        cl_int status = clFinish(target_.queue());
        for (size_t i = 0; status == CL_SUCCESS && i < events.size(); ++i)
            status = events[i].getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>();
        if (status != CL_SUCCESS) {
            throw FaultError(Fault{
                .code = code::crash,
                .message = formatText(
                    "the kernel failed on the device (OpenCL error {}), most likely through a wild pointer", status),
                .spoilsWorker = true});
        }
    }

    OpenClQueue target_;
};

class OpenClDriver : public Driver {
public:
    explicit OpenClDriver(std::string icdFile) : icdFile_(std::move(icdFile)) {
        setenv("OCL_ICD_VENDORS", icdFile_.c_str(), 1); // the loader then loads this vendor alone
        cl_uint count = 0;
        clGetPlatformIDs(0, nullptr, &count);
        std::vector<cl::Platform> platforms;
        if (count > 0)
            cl::Platform::get(&platforms);
        for (const cl::Platform& platform : platforms) {
            std::vector<cl::Device> devices;
            platform.getDevices(CL_DEVICE_TYPE_ALL, &devices);
            devices_.insert(devices_.end(), devices.begin(), devices.end());
        }
    }

    std::vector<DeviceInfo> devices() override {
        if (devices_.empty())
            throw FaultError(code::device,
                             formatText("{} gives no device; pocl-opencl-icd would run kernels on the CPU", icdFile_));
        std::vector<DeviceInfo> infos(devices_.size());
        translatingErrors([&] { std::ranges::transform(devices_, infos.begin(), describeOpenCl); });
        return infos;
    }

    std::unique_ptr<Device> open(int index) override {
        return translatingErrors([&] { return std::make_unique<OpenClDevice>(devices_.at(index)); });
    }

private:
    std::string icdFile_;
    std::vector<cl::Device> devices_;
};

} // namespace

Fault faultOf(const cl::Error& error) {
    const std::string call = formatText("{} gave error {}", error.what(), error.err());
    switch (error.err()) {
    case CL_MEM_OBJECT_ALLOCATION_FAILURE:
    case CL_OUT_OF_HOST_MEMORY:
    case CL_INVALID_BUFFER_SIZE:
        return {.code = code::tooLarge, .message = "the device is out of memory: " + call, .spoilsWorker = true};
    case CL_INVALID_WORK_GROUP_SIZE:
    case CL_INVALID_WORK_ITEM_SIZE:
    case CL_INVALID_GLOBAL_WORK_SIZE: return {code::launchLimit, "the device refused the launch's sizes: " + call};
    default: return {.code = code::device, .message = "the OpenCL driver failed: " + call, .spoilsWorker = true};
    }
}

std::unique_ptr<Driver> openOpenClDriver(const std::string& icdFile) {
    return translatingErrors([&] { return std::make_unique<OpenClDriver>(icdFile); });
}

} // namespace ls
