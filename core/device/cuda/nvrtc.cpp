#include "core/device/cuda/nvrtc.h"

#include "core/device/cuda/precompiled_header.h"
#include "core/device/cuda/signature.h"
#include "core/device/shared_library.h"
#include "core/text/c_tokens.h"
#include "core/text/strings.h"
#include "core/translation/portable.h"

#include <nvrtc.h>

#include <algorithm>
#include <filesystem>

namespace ls {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> nvrtcCandidates() {
    if (const char* chosen = std::getenv("LAYERSMITH_NVRTC"))
        return {chosen};
    const char* home = std::getenv("CUDA_HOME");
    return {"libnvrtc.so.13", "libnvrtc.so.12", formatText("{}/lib64/libnvrtc.so", home ? home : "/usr/local/cuda")};
}

struct NvrtcApi {
    SharedLibrary library{
        nvrtcCandidates(),
        "NVRTC was not found: install the CUDA toolkit, 12 or newer, or set LAYERSMITH_NVRTC to the library"};

    LS_LOADED(nvrtcVersion);
    LS_LOADED(nvrtcGetErrorString);
    LS_LOADED(nvrtcCreateProgram);
    LS_LOADED(nvrtcDestroyProgram);
    LS_LOADED(nvrtcAddNameExpression);
    LS_LOADED(nvrtcGetLoweredName);
    LS_LOADED(nvrtcCompileProgram);
    LS_LOADED(nvrtcGetProgramLogSize);
    LS_LOADED(nvrtcGetProgramLog);
    LS_LOADED(nvrtcGetPTXSize);
    LS_LOADED(nvrtcGetPTX);
    LS_LOADED(nvrtcGetCUBINSize);
    LS_LOADED(nvrtcGetCUBIN);
};

const NvrtcApi& nvrtcApi() {
    static const NvrtcApi api;
    return api;
}

std::pair<int, int> nvrtcRelease() {
    std::pair<int, int> version;
    nvrtcApi().nvrtcVersion(&version.first, &version.second);
    return version;
}

/// NVRTC has no include path of its own. The headers that match it lie beside it.
std::vector<std::string> toolkitIncludeOptions() {
    Dl_info library{};
    dladdr(reinterpret_cast<void*>(nvrtcApi().nvrtcVersion), &library);
    for (const fs::path& folder : {fs::path(library.dli_fname).parent_path().parent_path() / "include",
                                   fs::path("/usr/local/cuda/include"), fs::path("/usr/include")}) {
        if (fs::exists(folder / "cuda_fp16.h"))
            return {"-I" + folder.string(), "-I" + (folder / "cccl").string()};
    }
    return {};
}

/// `--minimal` saves a third of a small compile by leaving out textures, surfaces and the device runtime.
bool needsFullRuntime(const CTokens& tokens) {
    return std::ranges::any_of(tokens, [](const CToken& token) {
        const std::string_view name = token.text;
        return name.starts_with("tex") || name.starts_with("surf") || name == "cooperative_groups" ||
               (name.starts_with("cuda") && !name.starts_with("cuda_"));
    });
}

std::string fetch(nvrtcProgram program, nvrtcResult (*sizeOf)(nvrtcProgram, size_t*),
                  nvrtcResult (*get)(nvrtcProgram, char*)) {
    size_t size = 0;
    sizeOf(program, &size);
    std::string bytes(size, '\0');
    if (size > 0)
        get(program, bytes.data());
    return bytes;
}

std::string untilZero(const std::string& text) {
    return text.substr(0, text.find('\0'));
}

std::optional<int64_t> spillBytesIn(std::string_view log, const std::string& symbol) {
    const size_t end = log.find(" bytes spill stores", log.find("Function properties for " + symbol + "\n"));
    if (end == std::string_view::npos)
        return std::nullopt;
    const size_t begin = log.rfind(' ', end - 1);
    const auto count = parseNumber(log.substr(begin, end - begin));
    return count ? std::optional(static_cast<int64_t>(toDouble(*count))) : std::nullopt;
}

/// The compiler tells a kernel's type only in a mangled name, so each entry's type names a variable too.
constexpr std::string_view signatureCarrier = "\ntemplate <class> __device__ char ls_signature;\n";

[[noreturn]] void throwCompileError(const NvrtcInput& input, const std::string& log) {
    const size_t firstError = log.rfind('\n', log.find("): error")) + 1;
    for (const std::string& entry : input.entries) {
        if (log.compare(firstError, 13, "__nv_name_map") == 0 &&
            log.find('"' + entry + '"', firstError) != std::string::npos)
            throw FaultError(Fault{.code = code::unknownName,
                                   .message = entry,
                                   .place = Fault::Place::Entry,
                                   .candidates = input.kernelsInSource});
    }
    throw FaultError(code::compile, log, Fault::Place::Program);
}

} // namespace

std::string nvrtcName() {
    return formatText("NVRTC {}.{}", nvrtcRelease().first, nvrtcRelease().second);
}

NvrtcInput prepareForNvrtc(const Program& program, int architecture) {
    static const std::vector<std::string> includes = toolkitIncludeOptions();
    NvrtcInput input{program.text, program.flags, program.entries, {}, program.language == Language::OpenCL};
    const CTokens tokens = tokenizeC(program.text);
    for (const KernelDefinition& kernel : findKernels(tokens))
        input.kernelsInSource.emplace_back(tokens[kernel.name].text);
    if (input.isPortable) {
        PortableProgram translated = translateToCuda(program);
        input.text = translated.head + translated.body;
        input.options = std::move(translated.options);
        input.guardsBounds = translated.guardsBounds;
    }
    if (!input.isPortable && nvrtcRelease() >= std::pair(12, 8))
        input.headers = leadingHeaders(tokens);
    input.text = input.headers + input.text + std::string(signatureCarrier);
    if (std::ranges::none_of(input.options, [](const std::string& o) {
            return o.starts_with("-arch") || o.starts_with("--gpu-architecture");
        }))
        input.options.push_back(formatText("-arch=sm_{}", architecture));
    input.options.emplace_back("--ptxas-options=-v");
    input.options.insert(input.options.end(), includes.begin(), includes.end());
    if (nvrtcRelease() >= std::pair(12, 4) && (input.isPortable || !needsFullRuntime(tokens)))
        input.options.emplace_back("--minimal");
    if (nvrtcRelease() >= std::pair(12, 9)) // its own cache would hide the compile time and the spill report
        input.options.emplace_back("--no-cache");
    return input;
}

Binary compileWithNvrtc(const NvrtcInput& input) {
    const NvrtcApi& api = nvrtcApi();
    nvrtcProgram program = nullptr;
    api.nvrtcCreateProgram(&program, input.text.c_str(), "program", 0, nullptr, nullptr);
    const std::unique_ptr<nvrtcProgram, decltype(api.nvrtcDestroyProgram)> owner(&program, api.nvrtcDestroyProgram);

    std::vector<std::string> names;
    for (const std::string& entry : input.entries) {
        const std::string kernel = input.isPortable ? portableName(entry) : entry;
        names.insert(names.end(), {kernel, formatText("&ls_signature<decltype(&{})>", kernel)});
    }
    for (const std::string& name : names)
        api.nvrtcAddNameExpression(program, name.c_str());
    std::vector<const char*> options(input.options.size());
    std::ranges::transform(input.options, options.begin(), &std::string::c_str);
    std::optional<PrecompiledHeader> header;
    if (!input.headers.empty())
        header.emplace(formatText("{}{}", input.headers, joinItems(input.options, " ")));
    // Warning 20283 says of each later #line that it stops the precompiling, which has ended by then.
    if (header && !header->option.empty())
        options.insert(options.end(), {header->option.c_str(), "--pch-messages=false", "--diag-suppress=20283"});
    const nvrtcResult result = api.nvrtcCompileProgram(program, static_cast<int>(options.size()), options.data());

    Binary binary{.log = untilZero(fetch(program, api.nvrtcGetProgramLogSize, api.nvrtcGetProgramLog))};
    if (result != NVRTC_SUCCESS)
        throwCompileError(input,
                          binary.log.empty() ? formatText("error: {}", api.nvrtcGetErrorString(result)) : binary.log);
    binary.assembly = untilZero(fetch(program, api.nvrtcGetPTXSize, api.nvrtcGetPTX));
    binary.code = fetch(program, api.nvrtcGetCUBINSize, api.nvrtcGetCUBIN);
    if (binary.code.empty()) // flags asked for a virtual architecture
        binary.code = binary.assembly;
    for (size_t i = 0; i < input.entries.size(); ++i) {
        const char *symbol = "", *signature = "";
        api.nvrtcGetLoweredName(program, names[2 * i].c_str(), &symbol);
        api.nvrtcGetLoweredName(program, names[2 * i + 1].c_str(), &signature);
        binary.symbols.emplace_back(symbol);
        binary.kernels.push_back({.name = input.entries[i],
                                  .parameters = parseMangledSignature(signature),
                                  .spillBytes = spillBytesIn(binary.log, symbol)});
    }
    return binary;
}

} // namespace ls
