#include "core/device/cuda/cuda_api.h"
#include "core/device/cuda/grid.h"
#include "core/device/cuda/nvrtc.h"
#include "core/text/c_tokens.h"

#include <algorithm>
#include <cstring>

namespace ls {
namespace {

/// The entries that PTX text defines, for suggestions.
std::vector<std::string> entriesOfPtx(const std::string& text) {
    std::vector<std::string> entries;
    const CTokens tokens = tokenizeC(text);
    for (size_t i = 1; i + 1 < tokens.size(); ++i) {
        if (tokens[i - 1].text == "." && tokens[i].text == "entry")
            entries.emplace_back(tokens[i + 1].text);
    }
    return entries;
}

std::vector<KernelParameter> parameterSizes(CUfunction function) {
    const auto parameterInfo =
        cudaApi().library.find<CUresult (*)(CUfunction, size_t, size_t*, size_t*)>("cuFuncGetParamInfo");
    std::vector<KernelParameter> parameters;
    for (size_t offset = 0, bytes = 0; parameterInfo(function, parameters.size(), &offset, &bytes) == CUDA_SUCCESS;)
        parameters.push_back({.bytes = static_cast<int>(bytes), .typeName = formatText("{} bytes", bytes)});
    return parameters;
}

class CudaModule : public Module {
public:
    CudaModule(const Program& program, std::optional<Binary> cached, int architecture) {
        const bool isSource = program.language == Language::OpenCL || program.language == Language::Cuda;
        if (isSource) {
            input_ = prepareForNvrtc(program, architecture);
            binary = cached ? std::move(*cached) : compileWithNvrtc(input_);
        } else {
            binary.code = program.text;
            binary.assembly = program.language == Language::Ptx ? program.text : "";
        }
        instances_.push_back(load());
        if (!isSource)
            findPrebuiltKernels(program);
        for (size_t i = 0; i < binary.kernels.size(); ++i)
            readLimits(binary.kernels[i], functionOf(*instances_[0], binary.symbols[i]));
    }

    Listing listing() const override {
        return {input_.text, joinItems(input_.options, " "), binary.assembly.empty() ? binary.code : binary.assembly};
    }

    bool has(const std::string& symbol) const override { return binary.assembly.find(symbol) != std::string::npos; }

    std::unique_ptr<BoundLaunch> bind(const std::string& entry, const std::vector<DeviceArgument>& arguments,
                                      const Geometry& geometry) override {
        const size_t index = std::ranges::find(binary.kernels, entry, &KernelInfo::name) - binary.kernels.begin();
        const CudaGrid grid =
            planGrid(geometry, binary.kernels.at(index).maxGroupItems, input_.isPortable, input_.guardsBounds);
        const std::shared_ptr<Instance> instance = input_.isPortable ? instanceFor(grid.constants) : instances_[0];
        auto launch = std::make_unique<CudaLaunch>();
        launch->module = instance;
        launch->function = functionOf(*instance, binary.symbols[index]);
        launch->kernel = binary.kernels[index];
        launch->grid = grid.grid;
        launch->block = grid.block;
        launch->sharedBytes = static_cast<unsigned>(geometry.sharedBytes);
        constexpr auto sharedLimit = CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES; // 48 KiB until more is asked for
        if (geometry.sharedBytes > attribute(launch->function, sharedLimit))
            cudaCheck(api_.cuFuncSetAttribute(launch->function, sharedLimit, static_cast<int>(geometry.sharedBytes)));
        for (const DeviceArgument& argument : arguments) {
            const auto* region = std::get_if<Region>(&argument);
            const CUdeviceptr address = region ? addressOf(*region) : 0;
            const auto addressBytes = std::as_bytes(std::span(&address, 1));
            launch->arguments.push_back(std::holds_alternative<Bytes>(argument)
                                            ? std::get<Bytes>(argument)
                                            : Bytes(addressBytes.begin(), addressBytes.end()));
        }
        return launch;
    }

private:
    /// A portable kernel reads its launch's sizes from a constant of its module. Launches that differ get a copy
    /// of the module each, so that nothing is written between them while they are timed.
    struct Instance : Resource {
        ~Instance() override { cudaApi().cuModuleUnload(module); }

        CUmodule module = nullptr;
        std::optional<LaunchConstants> constants;
    };

    std::shared_ptr<Instance> load() const {
        auto instance = std::make_shared<Instance>();
        std::string log(8192, '\0');
        std::array options{CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
        std::array values{static_cast<void*>(log.data()), std::bit_cast<void*>(log.size() - 1)};
        const CUresult result = api_.cuModuleLoadDataEx(&instance->module, binary.code.c_str(), options.size(),
                                                        options.data(), values.data());
        if (result != CUDA_SUCCESS) {
            const char* reason = "";
            api_.cuGetErrorString(result, &reason);
            throw FaultError(code::compile,
                             log[0] != '\0' ? log.c_str()
                                            : formatText("error: the driver cannot load this kernel: {}", reason),
                             Fault::Place::Program);
        }
        return instance;
    }

    std::shared_ptr<Instance> instanceFor(const LaunchConstants& constants) {
        auto found = std::ranges::find_if(instances_, [&](const auto& each) { return each->constants == constants; });
        if (found != instances_.end())
            return *found;
        found = std::ranges::find(instances_, 1, &std::shared_ptr<Instance>::use_count);
        std::shared_ptr<Instance> instance = found != instances_.end() ? *found : instances_.emplace_back(load());
        CUdeviceptr address = 0;
        if (api_.cuModuleGetGlobal(&address, nullptr, instance->module, "ls_launch") == CUDA_SUCCESS)
            cudaCheck(api_.cuMemcpyHtoD(address, &constants, sizeof constants));
        instance->constants = constants;
        return instance;
    }

    CUfunction functionOf(const Instance& instance, const std::string& symbol) const {
        CUfunction function = nullptr;
        return api_.cuModuleGetFunction(&function, instance.module, symbol.c_str()) == CUDA_SUCCESS ? function
                                                                                                    : nullptr;
    }

    void findPrebuiltKernels(const Program& program) {
        for (const std::string& name :
             program.language == Language::Ptx ? entriesOfPtx(program.text) : program.entries) {
            if (CUfunction function = functionOf(*instances_[0], name)) {
                binary.kernels.push_back({.name = name, .parameters = parameterSizes(function)});
                binary.symbols.push_back(name);
            }
        }
    }

    int attribute(CUfunction function, CUfunction_attribute which) const {
        int value = 0;
        cudaCheck(api_.cuFuncGetAttribute(&value, which, function));
        return value;
    }

    void readLimits(KernelInfo& kernel, CUfunction function) const {
        kernel.maxGroupItems = attribute(function, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
        kernel.localMemoryBytes = attribute(function, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES);
        kernel.registers = attribute(function, CU_FUNC_ATTRIBUTE_NUM_REGS);
        kernel.privateBytes = attribute(function, CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES);
    }

    const CudaApi& api_ = cudaApi();
    NvrtcInput input_;
    std::vector<std::shared_ptr<Instance>> instances_;
};

} // namespace

void CudaLaunch::enqueue() const {
    std::vector<void*> pointers(arguments.size());
    std::ranges::transform(arguments, pointers.begin(),
                           [](const Bytes& bytes) { return const_cast<std::byte*>(bytes.data()); });
    cudaCheck(cudaApi().cuLaunchKernel(function, grid[0], grid[1], grid[2], block[0], block[1], block[2], sharedBytes,
                                       nullptr, pointers.data(), nullptr));
}

std::unique_ptr<Module> compileCuda(const Program& program, std::optional<Binary> cached, int architecture) {
    return std::make_unique<CudaModule>(program, std::move(cached), architecture);
}

} // namespace ls
