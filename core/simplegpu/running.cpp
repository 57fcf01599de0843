#include "core/simplegpu/running.h"

#include "core/simplegpu/simple_gpu.h"

#include <algorithm>

namespace ls::simplegpu {

std::optional<Diagnostic> refusalOf(const Analysis& analysis, const DeviceEntry& device, const Catalog& catalog) {
    if (!analysis.simpleGpu)
        return std::nullopt;
    const SourcePtr& source = analysis.file->source;
    if (device.info.backend != Backend::OpenCL)
        return errorAt(
            source, analysis.kernel->nameSpan,
            {code::device, "a SimpleGPU layer runs only on OpenCL; choose such a device, or convert the layer"});
    const auto isHalf = [](const Buffer& buffer) { return buffer.storage.type == ElementType::F16; };
    if (device.info.hasHalfArithmetic || std::ranges::none_of(analysis.plan->buffers, isHalf))
        return std::nullopt;
    const std::optional<XmlElement>& setup = analysis.simpleGpu->setup;
    const bool isWritten = setup && setup->value("type") == "f16";
    Diagnostic diagnostic = errorAt(
        source, isWritten ? setup->spanOf("type") : analysis.file->root->nameSpan,
        {code::unsupportedType,
         formatText("OpenVINO's f16 needs the OpenCL extension cl_khr_fp16, which {} lacks; run the layer in f32{}",
                    device.id, isWritten ? "" : " (--type f32)")});
    if (isWritten)
        diagnostic.fix = Fix{"Change to f32", setAttribute(*setup, "type", "f32")};
    const auto able = std::ranges::find_if(catalog.devices, [](const DeviceEntry& other) {
        return other.info.backend == Backend::OpenCL && other.info.hasHalfArithmetic;
    });
    diagnostic.notes.push_back(able == catalog.devices.end() ? "Intel's OpenCL drivers have it, the one for CPUs too"
                                                             : formatText("{} ({}) has it", able->id, able->info.name));
    return diagnostic;
}

RunOutcome retryAsOlderRelease(Runner& runner, const Analysis& analysis, std::string_view deviceId,
                               Diagnostics errors) {
    const auto error = std::ranges::find(errors, Severity::Error, &Diagnostic::severity);
    if (!analysis.simpleGpu || !analysis.simpleGpu->olderProgram || error == errors.end() ||
        error->code != code::compile)
        return {std::move(errors), {}};
    auto extra = std::make_shared<SimpleGpuLayer>(*analysis.simpleGpu);
    auto older = std::make_shared<Analysis>(analysis);
    older->plan->programs[0] = *std::exchange(extra->olderProgram, std::nullopt);
    older->simpleGpu = std::move(extra);
    RunOutcome outcome = runner.run(older, deviceId);
    if (!outcome.report && std::ranges::count(outcome.diagnostics, code::compile, &Diagnostic::code) > 0)
        return {std::move(errors), {}};
    Diagnostic& warning = outcome.diagnostics.emplace_back(
        warningAt(error->source, error->span,
                  {code::openVino, "this ran as in OpenVINO 2025.2, since 2026.4 cannot build it: " + error->message}));
    warning.notes.emplace_back(
        "the elements of INPUT0_DIMS and the other arrays were int and are now long; a cast suits both");
    return outcome;
}

} // namespace ls::simplegpu
