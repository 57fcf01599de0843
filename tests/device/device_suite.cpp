#include "tests/device/device_suite.h"

#include "core/run/faults.h"

namespace ls::testing {
namespace {

const Catalog& allDevices() {
    static const Catalog catalog = Runner().catalog();
    return catalog;
}

/// Keeps every line where it was.
std::string rewordedForCuda(std::string source) {
    for (const auto& [openCl, cuda] : {std::pair{"kernel void", "__global__ void"},
                                       {"global ", ""},
                                       {"constant ", "const "},
                                       {"static ", "static __device__ "},
                                       {"get_global_id(0)", "(blockIdx.x * blockDim.x + threadIdx.x)"},
                                       {"get_global_id(1)", "(blockIdx.y * blockDim.y + threadIdx.y)"},
                                       {"get_global_id(2)", "(blockIdx.z * blockDim.z + threadIdx.z)"},
                                       {"atomic_add", "atomicAdd"}})
        source = replaced(source, openCl, cuda);
    return source;
}

} // namespace

Runner& runnerFor(const std::string& deviceId) {
    static std::map<std::string, Runner> runners;
    return runners[deviceId];
}

CudaCompiler::CudaCompiler() : worker_(WorkerProcess::start().value()) {
    if (const auto fault = check({Language::Cuda, "", {}, {}}); fault && fault->code == code::device)
        whyAbsent = "NVRTC cannot be used: " + fault->message;
}

std::optional<Fault> CudaCompiler::check(const Program& program) {
    worker_->send(message::Compile{"cuda", 80, program});
    for (;;) {
        const Packet packet = worker_->receive(WorkerProcess::Deadline::max()).value();
        if (const auto* failed = std::get_if<message::Failed>(&packet.message))
            return failed->fault;
        if (std::holds_alternative<message::Compiled>(packet.message))
            return std::nullopt;
    }
}

Diagnostics CudaCompiler::compile(const Analysis& analysis) {
    if (!analysis.plan)
        return analysis.diagnostics;
    for (const Program& program : analysis.plan->programs) {
        if (const auto fault = check(program))
            return diagnose(*fault, analysis);
    }
    return {};
}

CudaCompiler& cudaCompiler() {
    static CudaCompiler compiler;
    return compiler;
}

void DeviceSuite::initTestCase_data() {
    QTest::addColumn<QString>("deviceId");
    QTest::addColumn<bool>("reworded");
    for (const DeviceEntry& entry : allDevices().devices) {
        QTest::addRow("%s", entry.id.c_str()) << QString::fromStdString(entry.id) << false;
        if (entry.info.backend == Backend::Cuda && rewords_)
            QTest::addRow("%s.cu", entry.id.c_str()) << QString::fromStdString(entry.id) << true;
    }
    for (const char* backend : {"cuda", "opencl"}) {
        if (!allDevices().find(backend))
            QTest::newRow(backend) << QString(backend) << false;
    }
}

void DeviceSuite::init() {
    QFETCH_GLOBAL(QString, deviceId);
    QFETCH_GLOBAL(bool, reworded);
    const auto found = allDevices().find(deviceId.toStdString());
    if (!found)
        QSKIP(found.error().message.c_str());
    device = *found;
    isReworded = reworded;
    runner().timeoutSeconds = defaultTimeoutSeconds;
    runner().shouldCancel = {};
    runner().onStage = {};
}

AnalysisPtr DeviceSuite::analyse(const std::string& body, const std::string& source, Overrides overrides,
                                 bool asCuda) const {
    const std::string name = asCuda ? "kernel.cu" : "kernel.cl";
    folder.write(name, asCuda ? rewordedForCuda(source) : source);
    overrides.backend = device.info.backend;
    return folder.analyse(formatText("<Layer types=\"{}\">\n{}\n</Layer>",
                                     typeName(overrides.type.value_or(ElementType::F32)),
                                     replaced(body, "kernel.cl", name)),
                          overrides);
}

Diagnostics DeviceSuite::run(const std::string& body, const std::string& source, const Overrides& overrides) {
    Diagnostics diagnostics = run(analyse(body, source, overrides, isReworded));
    if (allDevices().find("cuda") || !cudaCompiler().whyAbsent.empty())
        return diagnostics;
    for (const bool asCuda : {false, true}) {
        if (diagnostics.empty() && (rewords_ || !asCuda))
            diagnostics = cudaCompiler().compile(*analyse(body, source, overrides, asCuda));
    }
    return diagnostics;
}

Diagnostics DeviceSuite::run(const AnalysisPtr& analysis) {
    report.reset();
    if (!analysis->plan)
        return analysis->diagnostics;
    RunOutcome outcome = runner().run(analysis, device.id);
    if ((report = std::move(outcome.report)))
        std::ranges::move(runner().check().diagnostics, std::back_inserter(outcome.diagnostics));
    return outcome.diagnostics;
}

Diagnostics DeviceSuite::selfCheck(const std::string& name, const std::string& body, const Overrides& overrides) {
    folder.write("check.h", "#define CHECK(...) if (!(__VA_ARGS__) && *verdict >= 0) *verdict = -__LINE__\n"
                            "#define PASSED if (*verdict == 0) *verdict = 1\n");
    const std::string source = contentsOf(shared("tests/data/kernels") / name);
    Diagnostics diagnostics = run(body + R"(<Scratch name="verdict" dim="1" type="i32" fill="0"/>)", source, overrides);
    if (const double verdict = diagnostics.empty() ? values("verdict").at(0) : 1; verdict != 1) {
        const auto text = std::make_shared<Source>(name, source);
        diagnostics.push_back(errorAt(text, text->line(static_cast<int>(-verdict)), {"check", "this does not hold"}));
    }
    return diagnostics;
}

Numbers DeviceSuite::values(std::string_view name) {
    const std::vector<Buffer>& buffers = runner().lastRun()->plan->buffers;
    const auto index = std::ranges::find(buffers, name, &Buffer::name) - buffers.begin();
    return numbersOf(runner().download(static_cast<int>(index)).value());
}

std::string launching(std::string_view call, std::string_view global, std::string_view more) {
    return formatText(R"(<Kernel source="kernel.cl"><Launch call="{}" global="{}" {}/></Kernel>)", call, global, more);
}

} // namespace ls::testing

#if __has_include("device_suite.moc")
#include "device_suite.moc"
#endif
