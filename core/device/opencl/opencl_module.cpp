#include "core/device/opencl/emulated_half.h"
#include "core/device/opencl/opencl.h"

#include "core/text/array_literals.h"
#include "core/text/c_tokens.h"
#include "core/text/embedded.h"
#include "core/text/strings.h"

#include <map>

namespace ls {
namespace {

cl::NDRange rangeOf(const Shape& sizes) {
    const auto at = [&](size_t axis) { return static_cast<size_t>(sizes[axis]); };
    switch (sizes.size()) {
    case 0: return cl::NullRange;
    case 1: return {at(0)};
    case 2: return {at(0), at(1)};
    default: return {at(0), at(1), at(2)};
    }
}

/// NVIDIA's compiler ignores `#line`, and reports lines of the whole program as `<kernel>:LINE:`.
std::string withNamedPlaces(std::string log, const std::string& program) {
    constexpr std::string_view mark = "<kernel>:";
    const Source source({}, program);
    for (size_t at = log.find(mark); at != std::string::npos; at = log.find(mark, at + 1)) {
        const size_t digits = at + mark.size(), end = log.find(':', digits);
        const auto line = parseNumber(std::string_view(log).substr(digits, end - digits));
        if (const std::string place = line ? presumedPlace(source, static_cast<int>(toDouble(*line))) : "";
            !place.empty())
            log.replace(at, end - at, place);
    }
    return log;
}

class OpenClModule : public Module {
public:
    OpenClModule(OpenClQueue target, const Program& program) : target_(std::move(target)), source_(program.text) {
        // NVIDIA's compiler makes code that crashes where a variable indexes an array literal, as in INPUT0_DIMS[i].
        if (target_.device.getInfo<CL_DEVICE_VENDOR>().starts_with("NVIDIA"))
            source_ = withConstantTables(source_);
        options_ = "-cl-kernel-arg-info";
        for (const std::string& flag : program.flags)
            options_ += flag.find(' ') == std::string::npos ? " " + flag : formatText(" \"{}\"", flag);
        bool isBuilt = build(program_, source_);
        // Only now, so that a kernel which merely stores halves compiles as the driver has it.
        if (!isBuilt && reportsMissingHalf(binary.log) && emulatesHalf(target_.device)) {
            source_ = addEmulatedHalf(source_);
            isBuilt = build(program_, source_);
        }
        if (!isBuilt)
            throw FaultError(code::compile, binary.log, Fault::Place::Program);
        const std::string log = binary.log;
        std::vector<cl::Kernel> kernels;
        if (program_.getInfo<CL_PROGRAM_NUM_KERNELS>() > 0)
            program_.createKernels(&kernels);
        for (const cl::Kernel& kernel : kernels)
            binary.kernels.push_back(describe(kernel));
        binary.log = log;
    }

    Listing listing() const override {
        const auto binaries = translatingErrors([&] { return program_.getInfo<CL_PROGRAM_BINARIES>(); });
        return {source_, options_, std::string(binaries.at(0).begin(), binaries.at(0).end())};
    }

    bool has(const std::string& kernel) const override {
        return std::ranges::count(binary.kernels, kernel, &KernelInfo::name) > 0;
    }

    std::unique_ptr<BoundLaunch> bind(const std::string& entry, const std::vector<DeviceArgument>& arguments,
                                      const Geometry& geometry) override {
        auto launch = std::make_unique<OpenClLaunch>();
        launch->global = rangeOf(geometry.global);
        launch->local = rangeOf(geometry.local);
        translatingErrors([&] {
            launch->kernel = cl::Kernel(program_, entry.c_str());
            for (cl_uint i = 0; i < arguments.size(); ++i)
                setArgument(*launch, i, arguments[i]);
        });
        return launch;
    }

private:
    static void setArgument(OpenClLaunch& launch, cl_uint index, const DeviceArgument& argument) {
        if (const auto* bytes = std::get_if<Bytes>(&argument)) {
            launch.kernel.setArg(index, bytes->size(), bytes->data());
        } else if (const auto* local = std::get_if<LocalBytes>(&argument)) {
            launch.kernel.setArg(index, cl::Local(std::max<int64_t>(local->count, 1)));
        } else {
            const auto& region = std::get<Region>(argument);
            cl::Buffer& whole = static_cast<const OpenClMemory*>(region.memory)->buffer;
            const cl_buffer_region part{static_cast<size_t>(region.offset), std::max<size_t>(region.bytes, 1)};
            launch.subBuffers.push_back(
                region.offset == 0 ? whole : whole.createSubBuffer(0, CL_BUFFER_CREATE_TYPE_REGION, &part));
            launch.kernel.setArg(index, launch.subBuffers.back());
        }
    }

    bool build(cl::Program& program, const std::string& source) {
        program = cl::Program(target_.context, source);
        const cl_int status = clBuildProgram(program(), 1, &target_.device(), options_.c_str(), nullptr, nullptr);
        binary.log = withNamedPlaces(program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(target_.device), source);
        if (status == CL_INVALID_BUILD_OPTIONS || binary.log.starts_with("Error in processing command line"))
            binary.log = "error: the compiler refused the flags: " + singleSpaced(binary.log);
        return status == CL_SUCCESS;
    }

    KernelInfo describe(const cl::Kernel& kernel) {
        const cl::Device& device = target_.device;
        KernelInfo info{.name = kernel.getInfo<CL_KERNEL_FUNCTION_NAME>()};
        info.maxGroupItems = static_cast<int64_t>(kernel.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(device));
        info.localMemoryBytes = static_cast<int64_t>(kernel.getWorkGroupInfo<CL_KERNEL_LOCAL_MEM_SIZE>(device));
        info.privateBytes = kernel.getWorkGroupInfo<CL_KERNEL_PRIVATE_MEM_SIZE>(device);
        if (const auto group = kernel.getWorkGroupInfo<CL_KERNEL_COMPILE_WORK_GROUP_SIZE>(device); group[0] > 0)
            info.requiredGroup.assign(group.begin(), group.end());
        for (cl_uint i = 0; i < kernel.getInfo<CL_KERNEL_NUM_ARGS>(); ++i)
            info.parameters.push_back(describeParameter(kernel, i));
        return info;
    }

    KernelParameter describeParameter(const cl::Kernel& kernel, cl_uint index) {
        using Kind = KernelParameter::Kind;
        KernelParameter parameter{.typeName = kernel.getArgInfo<CL_KERNEL_ARG_TYPE_NAME>(index)};
        parameter.typeName = replaced(replaced(parameter.typeName, "ls_f16", "half"), "_Float16", "half");
        // Images and pipes are reported as global, like buffers, but they are opaque handles that are passed by value.
        if (kernel.getArgInfo<CL_KERNEL_ARG_ACCESS_QUALIFIER>(index) != CL_KERNEL_ARG_ACCESS_NONE) {
            parameter.kind = Kind::Scalar;
            return parameter;
        }
        const auto space = kernel.getArgInfo<CL_KERNEL_ARG_ADDRESS_QUALIFIER>(index);
        parameter.kind = space == CL_KERNEL_ARG_ADDRESS_PRIVATE ? Kind::Scalar
                         : space == CL_KERNEL_ARG_ADDRESS_LOCAL ? Kind::Local
                                                                : Kind::Buffer;
        parameter.isConst = (kernel.getArgInfo<CL_KERNEL_ARG_TYPE_QUALIFIER>(index) & CL_KERNEL_ARG_TYPE_CONST) != 0;
        const std::string spelling(trimmed(parameter.typeName.substr(0, parameter.typeName.find('*'))));
        parameter.type = elementTypeOfC(spelling);
        if (parameter.type && parameter.kind == Kind::Scalar && isDigit(spelling.back()) &&
            !spelling.starts_with("ls_"))
            parameter.type.reset(); // a vector, which no expression gives
        else if (!parameter.type && parameter.kind != Kind::Local && isName(spelling) && spelling != "void")
            parameter.type = resolveTypedef(spelling, parameter.kind == Kind::Scalar);
        return parameter;
    }

    /// The driver leaves typedefs unresolved, so a small kernel is asked what the name means.
    std::optional<ElementType> resolveTypedef(const std::string& name, bool scalarOnly) {
        const auto [known, isNew] = typedefs_.try_emplace(name);
        cl::Program probe;
        if (isNew &&
            build(probe, formatText("{}\n#define LS_PROBED {}\n{}", source_, name, embeddedKernel("type_probe.cl")))) {
            const cl::Buffer answer(target_.context, CL_MEM_WRITE_ONLY, sizeof known->second);
            cl::Kernel kernel(probe, "ls_type_probe");
            kernel.setArg(0, answer);
            target_.queue.enqueueNDRangeKernel(kernel, cl::NullRange, cl::NDRange(1));
            target_.queue.enqueueReadBuffer(answer, CL_TRUE, 0, sizeof known->second, &known->second);
        }
        const ProbedType& probed = known->second;
        return probed.lanes == 0 || probed.type < 0 || (scalarOnly && probed.lanes > 1)
                   ? std::nullopt
                   : std::optional(static_cast<ElementType>(probed.type));
    }

    struct ProbedType {
        cl_int type = -1;
        cl_int lanes = 0;
    };

    OpenClQueue target_;
    std::string source_, options_;
    cl::Program program_;
    std::map<std::string, ProbedType> typedefs_;
};

} // namespace

bool emulatesHalf(const cl::Device& device) {
    const cl::Platform platform(device.getInfo<CL_DEVICE_PLATFORM>());
    return platform.getInfo<CL_PLATFORM_NAME>().starts_with("Portable Computing Language") &&
           (device.getInfo<CL_DEVICE_TYPE>() & CL_DEVICE_TYPE_CPU) != 0 &&
           !device.getInfo<CL_DEVICE_EXTENSIONS>().contains("cl_khr_fp16");
}

std::unique_ptr<Module> compileOpenCl(const OpenClQueue& target, const Program& program) {
    return std::make_unique<OpenClModule>(target, program);
}

} // namespace ls
