#include "core/run/runner.h"

#include "core/device/device.h"
#include "core/run/faults.h"
#include "core/run/lengths.h"
#include "core/simplegpu/running.h"

#include <algorithm>

namespace ls {
namespace {

/// For the worker's own work, compiles included. Only a hung driver takes this long.
constexpr double patienceSeconds = 300;
constexpr size_t mostCachedBytes = 32 << 20;

WorkerProcess::Deadline secondsFromNow(double seconds) {
    return std::chrono::steady_clock::now() +
           std::chrono::microseconds(static_cast<int64_t>(std::min(seconds, 1e9) * 1e6));
}

Diagnostic skippedTypeChecks(const Analysis& analysis) {
    return warningAt(
        analysis.file->source, analysis.kernel->spanOf("source"),
        {code::skippedCheck, "the arguments' types were not checked: a compiled kernel tells only their sizes"});
}

} // namespace

const Catalog& Runner::catalog(std::optional<Backend> only) {
    if (!catalog_)
        catalog_ = listDevices(idle_, launcher, only, shouldCancel);
    return *catalog_;
}

Result<Catalog> Runner::catalogFor(std::string_view deviceId) {
    const std::pair key(std::string(addressOf(deviceId)), backendOfId(deviceId));
    if (key.first.empty())
        return catalog(key.second);
    if (const auto known = remoteCatalogs_.find(key); known != remoteCatalogs_.end())
        return known->second;
    return findRemote(key.first)
        .and_then([&](Remote remote) {
            return tryListingDevices(idle_, {launcher.command, launcher.isSanitizer, std::move(remote)}, key.second,
                                     shouldCancel);
        })
        .transform([&](Catalog found) { return remoteCatalogs_[key] = std::move(found); });
}

Result<DeviceEntry> Runner::findDevice(std::string_view deviceId) {
    return catalogFor(deviceId).and_then([&](const Catalog& found) { return found.find(deviceId); });
}

Result<std::unique_ptr<WorkerProcess>> Runner::openWorker(bool isSpare) {
    auto idle = idle_.extract(device_.driverKey());
    idle_.clear();
    auto worker = idle ? std::move(idle.mapped())
                       : WorkerProcess::start({launcher.command, launcher.isSanitizer, device_.remote});
    if (worker && !idle)
        (*worker)->post(message::OpenDriver{device_.driver});
    if (worker)
        (*worker)->post(message::OpenDevice{device_.index, isSpare, !launcher.isSanitizer});
    return worker;
}

void Runner::keepSpare() {
    if (worker_)
        crashed_.reset();
    if (!spare_ && !device_.id.empty())
        spare_ = openWorker(true).value_or(nullptr);
}

RunOutcome Runner::run(const AnalysisPtr& analysis, std::string_view deviceId) {
    const bool isRemote = !addressOf(deviceId).empty();
    const auto device = isRemote ? findDevice(deviceId) : catalog().find(deviceId);
    const Language language = analysis->plan->programs[0].language;
    if (language != Language::OpenCL && (device ? device->info.backend != Backend::Cuda : !isRemote))
        return compileWithoutDevice(*analysis);
    if (!device)
        return {{errorAt(nullptr, {}, device.error())}, {}};
    if (const auto refusal =
            analysis->simpleGpu ? simplegpu::refusalOf(*analysis, *device, *catalogFor(deviceId)) : std::nullopt)
        return {{*refusal}, {}};
    if (device->id != device_.id) {
        dropWorker();
        spare_.reset();
        device_ = *device;
    }
    const bool wasConnected = isRemote && (worker_ || spare_);
    auto report = execute(analysis, false);
    if (!report && wasConnected && !worker_ && report.error().code == code::device) // it may have dropped long ago
        report = execute(analysis, false);
    if (!report)
        return simplegpu::retryAsOlderRelease(*this, *analysis, deviceId, diagnose(report.error(), *analysis));
    RunOutcome outcome{parseCompilerLog(report->compilerLog, false, *analysis), std::move(*report)};
    if (language == Language::Ptx || language == Language::Cubin)
        outcome.diagnostics.push_back(skippedTypeChecks(*analysis));
    return outcome;
}

Runner::Answer<message::RunReport> Runner::runBeside(const AnalysisPtr& analysis) {
    if (!runsOn(analysis->plan->programs[0].language, device_.info.backend))
        return std::unexpected(Fault{code::device, "its kernel runs only on CUDA"});
    return execute(analysis, true);
}

Runner::Answer<message::RunReport> Runner::execute(const AnalysisPtr& analysis, bool keepsOtherBuffers) {
    if (!worker_) {
        auto worker = spare_ ? std::move(spare_) : openWorker(false);
        if (!worker)
            return std::unexpected(Fault{worker.error().code, worker.error().message});
        worker_ = std::move(*worker);
    }
    running_ = analysis;
    auto report = ask(message::Run{*analysis->plan, keepsOtherBuffers});
    if (report)
        lastRun_ = withLengths(analysis, report->lengths);
    return report;
}

Runner::Answer<message::CachedBinary> Runner::precompile(const Program& program, const DeviceEntry& device) {
    // A stand-in takes the worker's place, and stays for the next program.
    if (device_.driverKey() != device.driverKey() || !device_.id.empty()) {
        dropWorker();
        spare_.reset();
        device_ = {.driver = device.driver, .remote = device.remote};
    }
    if (!worker_)
        worker_ = WorkerProcess::start({.remote = device.remote}).value_or(nullptr);
    return ask(message::Compile{device.driver, device.info.architecture, program})
        .transform([](message::Compiled compiled) { return std::move(compiled.result); });
}

RunOutcome Runner::compileWithoutDevice(const Analysis& analysis) {
    const auto cuda = catalog().find("cuda");
    const std::string absence = catalog().whyAbsent(Backend::Cuda);
    Fault fault{code::device, "this kernel runs only on CUDA; " + (cuda              ? "choose the device " + cuda->id
                                                                   : absence.empty() ? "choose a CUDA device"
                                                                                     : absence)};
    const DeviceEntry typicalGpu{.driver = std::string(cudaDriverName), .info = {.architecture = 80}};
    const auto compiled = precompile(analysis.plan->programs[0], typicalGpu);
    if (compiled)
        fault.message = "this kernel compiles, but " + fault.message.substr(std::string_view("this kernel ").size());
    else if (compiled.error().code != code::device)
        fault = compiled.error();
    return {diagnose(fault, analysis), {}};
}

CheckOutcome Runner::check() {
    const AnalysisPtr analysis = lastRun_;
    auto report = ask(message::Check{});
    if (!report)
        return {diagnose(report.error(), *analysis), {}};
    CheckOutcome outcome{{}, std::move(report->summaries)};
    for (const Fault& fault : report->faults)
        std::ranges::move(diagnose(fault, *analysis), std::back_inserter(outcome.diagnostics));
    if (std::ranges::any_of(report->faults, &Fault::spoilsWorker))
        dropWorker();
    return outcome;
}

Runner::Answer<Tensor> Runner::download(int buffer) {
    Bytes data;
    return ask(message::Download{buffer}, &data).transform([&](message::Data) {
        const Storage& storage = lastRun_->plan->buffers[buffer].storage;
        return Tensor{storage.type, storage.shape, std::move(data)};
    });
}

Runner::Answer<message::Differences> Runner::compare(const message::Compare& request, const Bytes& expected) {
    expected_ = &expected;
    auto differences = ask(request);
    expected_ = nullptr;
    return differences;
}

Runner::Answer<message::Limits> Runner::limits() {
    if (const auto known = limits_.find(device_.id); known != limits_.end())
        return known->second;
    return ask(message::MeasureLimits{}).transform([&](message::Limits measured) {
        return limits_[device_.id] = measured;
    });
}

Runner::Answer<Packet> Runner::exchange(const message::Message& request) {
    return device_.remote ? link.exchange(request, [this](const auto& sent) { return converse(sent); })
                          : converse(request);
}

Runner::Answer<Packet> Runner::converse(const message::Message& request) {
    using namespace message;
    if (!worker_)
        return std::unexpected(Fault{code::device, "there is no worker"});
    worker_->send(request, {}, shouldCancel);
    for (Stage stage = Stage::Working;;) {
        if (onStage)
            onStage(stage);
        auto packet =
            worker_->receive(secondsFromNow(stage == Stage::Running ? timeoutSeconds : patienceSeconds), shouldCancel);
        if (!packet)
            return std::unexpected(lost(packet.error(), stage));
        if (const auto* next = std::get_if<Stage>(&packet->message)) {
            stage = *next;
        } else if (const auto* data = std::get_if<NeedData>(&packet->message)) {
            supplyData(data->key);
        } else if (const auto* wanted = std::get_if<NeedBinary>(&packet->message)) {
            supplyBinary(wanted->key);
        } else if (auto* built = std::get_if<CachedBinary>(&packet->message)) {
            keepBinary(device_.id, std::move(*built));
        } else if (auto* failed = std::get_if<Failed>(&packet->message)) {
            if (failed->fault.code == code::crash && spare_)
                crashed_ = std::move(worker_);
            if (failed->fault.spoilsWorker)
                dropWorker();
            return std::unexpected(std::move(failed->fault));
        } else {
            return std::move(*packet);
        }
    }
}

Fault Runner::lost(const Failure& failure, message::Stage stage) {
    dropWorker();
    if (device_.remote && failure.code == code::device) // the spare went over the same link
        spare_.reset();
    const bool wasCompiling = stage == message::Stage::Compiling;
    if (failure.code == code::timeout && stage == message::Stage::Running)
        return {failure.code,
                formatText("the kernel was stopped after {:g} s; does a loop never end?", timeoutSeconds)};
    if (failure.code == code::timeout)
        return {failure.code,
                formatText("the {} did not answer for {:g} s", wasCompiling ? "compiler" : "device", patienceSeconds)};
    if (failure.code == code::crash)
        return {failure.code,
                formatText("the {} crashed: {}", wasCompiling ? "compiler or the kernel" : "kernel", failure.message)};
    return {failure.code, failure.message};
}

void Runner::dropWorker() {
    worker_.reset();
    lastRun_.reset();
    link.forgetWorker();
}

void Runner::supplyData(const std::string& key) {
    if (expected_)
        return worker_->send(message::Data{}, *expected_, shouldCancel);
    Result<Tensor> tensor = fail(code::tooLarge, "this machine has too little memory to load it");
    try {
        tensor = loadData(running_->recipes.at(key));
    } catch (const std::bad_alloc&) { // NOLINT(bugprone-empty-catch): the device may have more memory than the host
    }
    if (tensor)
        worker_->send(message::Data{}, tensor->data, shouldCancel);
    else
        worker_->send(message::Failed{{tensor.error().code, tensor.error().message, Fault::Place::Buffer}});
}

void Runner::supplyBinary(const std::string& key) {
    const auto found = std::ranges::find(binaries_, device_.id + key, &message::CachedBinary::key);
    worker_->send(found == binaries_.end() ? message::CachedBinary{} : *found);
    if (found != binaries_.end())
        binaries_.splice(binaries_.begin(), binaries_, found);
}

void Runner::keepBinary(const std::string& deviceId, message::CachedBinary binary) {
    binary.key.insert(0, deviceId);
    binaries_.remove_if([&](const message::CachedBinary& each) { return each.key == binary.key; });
    binaries_.push_front(std::move(binary));
    size_t bytes = 0;
    binaries_.remove_if([&](const message::CachedBinary& each) {
        return (bytes += each.binary->code.size() + each.binary->assembly.size()) > mostCachedBytes;
    });
}

} // namespace ls
