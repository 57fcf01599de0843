#include "app/cli/verbs.h"

#include "core/expr/print.h"
#include "core/layer/image_output.h"
#include "core/layer/loose_scope.h"
#include "core/run/faults.h"
#include "core/simplegpu/simple_gpu.h"
#include "core/text/strings.h"
#include "core/verify/kept_cases.h"
#include "core/verify/sanitize.h"

#include <QCoreApplication>

namespace ls {
namespace {

AnalysisPtr analyseFile(const Invocation& invocation, std::optional<Backend> backend) {
    Files files;
    Overrides overrides = invocation.overrides;
    overrides.backend = backend;
    return std::make_shared<Analysis>(analyse(invocation.file, files, overrides));
}

void saveOutputs(const Invocation& invocation, Runner& runner, Report& report) {
    const AnalysisPtr analysis = runner.lastRun();
    for (const auto& [key, path] : invocation.outputs) {
        const int index = *analysis->findTensor(Role::Output, key);
        auto tensor = runner.download(index);
        if (!tensor)
            return report.add(diagnose(tensor.error(), *analysis));
        report.addWritten(path, saveOutput(path, std::move(*tensor), *analysis, index));
    }
}

nlohmann::ordered_json numbersOf(const Value& value) {
    auto numbers = nlohmann::ordered_json::array();
    for (const Scalar& item : itemsOf(value))
        std::visit([&](auto number) { numbers.push_back(number); }, item.number);
    return numbers;
}

void reportParts(const std::string& text, const Scope& scope, Report& report) {
    const Tree tree = parseExpression(text, Grammar::Parts);
    const PartsEvaluation result = evaluateParts(tree, scope);
    report.add(result.errors);
    for (const int part : tree[tree.root()].children) {
        report.line("{}", trimmed(printTree(tree, part, result.trace, scope)));
        if (const auto& value = result.trace.steps[part].value; value && result.errors.empty()) {
            report.json["values"].push_back(numbersOf(*value));
            report.json["formulas"].push_back(describe(*value, scope, true));
        }
    }
}

} // namespace

bool runChecked(const Invocation& invocation, Runner& runner, Report& report) {
    // A layer with errors is refused before any driver is loaded.
    AnalysisPtr analysis = analyseFile(invocation, backendOfId(invocation.device));
    const auto device = analysis->plan ? runner.findDevice(invocation.device) : fail(code::device, "");
    if (device && device->info.backend != analysis->overrides.backend.value_or(Backend::Cuda))
        analysis = analyseFile(invocation, device->info.backend);
    report.addLayer(*analysis);
    report.add(analysis->diagnostics);
    for (const auto& [key, path] : invocation.outputs) {
        if (analysis->plan && !analysis->findTensor(Role::Output, key))
            report.add({code::usage, formatText("the layer has no output '{}'", key)});
    }
    if (report.hasFailed())
        return false;

    runner.timeoutSeconds = invocation.timeoutSeconds;
    const RunOutcome outcome = runner.run(analysis, invocation.device);
    report.add(outcome.diagnostics);
    if (invocation.sanitizes && device && (outcome.report || outcome.diagnostics.at(0).code == code::crash)) {
        const SanitizeOutcome sanitized = sanitize(*analysis, *device);
        report.add(sanitized.diagnostics);
        if (!hasErrors(sanitized.diagnostics))
            report.line("{} found no bad access and no race.", sanitized.tool);
    }
    if (!outcome.report)
        return false;
    report.addDevice(*device);
    report.addRun(*outcome.report);
    analysis = runner.lastRun();
    const CheckOutcome checked = runner.check();
    report.add(checked.diagnostics);
    report.addSummaries(*analysis, checked.summaries);
    if (!report.hasFailed())
        saveOutputs(invocation, runner, report);
    return !report.hasFailed();
}

void devicesVerb(const Invocation& invocation, Report& report) {
    const auto catalog = Runner().catalogFor(invocation.device);
    if (!catalog)
        return report.add(catalog.error());
    report.json["devices"] = report.json["absent"] = nlohmann::ordered_json::array();
    for (const DeviceEntry& device : catalog->devices) {
        const DeviceInfo& info = device.info;
        const auto size = [](int64_t bytes) { return formatBytes(static_cast<double>(bytes)); };
        report.json["devices"].push_back(deviceJson(device));
        report.line("{}  {}{}", device.id, info.name, &device == catalog->devices.data() ? "  (default)" : "");
        report.line("  {}; {}", info.driver, info.compiler);
        report.line("  {}, {} memory, {} in one buffer, {} cache",
                    counted(info.cores, info.isGpu ? "GPU core" : "CPU core"), size(info.memoryBytes),
                    size(info.maxBufferBytes), size(info.cacheBytes));
        report.line("  groups of up to {} work-items ({}), {} local memory", info.maxGroupItems,
                    formatShape(info.maxGroup), size(info.localMemoryBytes));
        report.line("  f64: {}; f16: {}; bf16: through f32", info.hasDoubles ? "yes" : "no",
                    info.hasHalfArithmetic ? "yes" : "through f32");
    }
    for (const auto& [backend, reason] : catalog->absences) {
        report.json["absent"].push_back({{"backend", lowered(backendName(backend))}, {"reason", reason}});
        report.line("{} is absent: {}", backendName(backend), reason);
    }
}

void evalVerb(const Invocation& invocation, Report& report) {
    report.json["values"] = report.json["formulas"] = nlohmann::ordered_json::array();
    if (!invocation.file.empty()) {
        const AnalysisPtr analysis = analyseFile(invocation, backendOfId(invocation.device));
        report.add(analysis->diagnostics);
        reportParts(invocation.expressions, analysis->scope, report);
    } else if (const auto scope = looseScope(invocation.overrides)) {
        reportParts(invocation.expressions, *scope, report);
    } else {
        report.add(scope.error());
    }
}

void checkVerb(const Invocation& invocation, Report& report) {
    Invocation whole = invocation;
    if (whole.overrides.layer.empty())
        whole.overrides.layer = everyLayer;
    const AnalysisPtr analysis = analyseFile(whole, backendOfId(invocation.device));
    report.addLayer(*analysis);
    if (analysis->simpleGpu) {
        std::vector<std::string> names;
        for (const SimpleGpuLayer::Entry& layer : analysis->simpleGpu->layers)
            names.push_back(layer.name);
        report.json["layers"] = names;
        if (names.size() > 1 && invocation.overrides.layer.empty())
            report.line("Checked {}: {}", counted(names.size(), "layer"), joinItems(names, ", "));
    }
    report.add(analysis->diagnostics);
    if (analysis->diagnostics.empty())
        report.line("No problems.");
}

void runVerb(const Invocation& invocation, Report& report) {
    Runner runner;
    if (runChecked(invocation, runner, report))
        report.line("The memory checks passed.");
}

void verifyVerb(const Invocation& invocation, Report& report) {
    int noArguments = 0;
    const QCoreApplication application(noArguments, nullptr); // for the process of the reference
    VerifyRequest request = invocation.verify;
    request.deviceId = invocation.device;
    request.timeoutSeconds = invocation.timeoutSeconds;
    const VerifyOutcome outcome = verify(invocation.file, {}, invocation.overrides, request);
    report.add(outcome.diagnostics);
    report.addVerification(outcome);
    if (!invocation.keepsFailure || !outcome.failure || outcome.failure->isStored)
        return;
    const auto folder = outcome.failure->trial.expected.empty()
                            ? fail(code::incomplete, "the case cannot be kept: it has no expected outputs")
                            : keepCase(outcome.failure->trial);
    folder ? report.line("Kept the case in {}", folder->string()) : report.add(folder.error());
}

} // namespace ls
