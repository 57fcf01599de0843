#include "core/run/catalog.h"

#include "core/device/device.h"
#include "core/layer/files.h"
#include "core/text/strings.h"

#include <algorithm>

namespace ls {
namespace {

/// A scheduler may keep a worker waiting in its queue.
WorkerProcess::Deadline greetingDeadline() {
    return std::chrono::steady_clock::now() + std::chrono::minutes(10);
}

template <class Reply>
Result<Reply> awaitReply(Result<std::unique_ptr<WorkerProcess>>& worker,
                         const WorkerProcess::ShouldCancel& shouldCancel) {
    if (!worker)
        return failureOf(worker);
    auto packet = (*worker)->receive(std::chrono::steady_clock::now() + std::chrono::minutes(1), shouldCancel);
    if (!packet)
        return fail(code::device, "the worker failed: {}", packet.error().message);
    if (const auto* failed = std::get_if<message::Failed>(&packet->message))
        return fail(code::device, "{}", failed->fault.message);
    return std::get<Reply>(std::move(packet->message));
}

Result<std::unique_ptr<WorkerProcess>> startAsking(const Launcher& launcher, const message::Message& request) {
    auto worker = WorkerProcess::start(launcher);
    if (worker)
        (*worker)->send(request);
    return worker;
}

Backend backendOfDriver(const std::string& name) {
    return name == cudaDriverName ? Backend::Cuda : Backend::OpenCL;
}

Result<void> awaitGreeting(Result<std::unique_ptr<WorkerProcess>>& worker,
                           const WorkerProcess::ShouldCancel& shouldCancel) {
    return worker ? (*worker)->awaitGreeting(greetingDeadline(), shouldCancel) : failureOf(worker);
}

Result<std::vector<std::string>> driversOn(const std::optional<Remote>& remote, std::optional<Backend> only,
                                           const WorkerProcess::ShouldCancel& shouldCancel) {
    if (only == Backend::Cuda)
        return std::vector{std::string(cudaDriverName)};
    auto lister = startAsking({.remote = remote}, message::ListDrivers{});
    return awaitGreeting(lister, shouldCancel)
        .and_then([&] { return awaitReply<message::DriverList>(lister, shouldCancel); })
        .transform([&](message::DriverList drivers) {
            std::erase_if(drivers.names,
                          [&](const std::string& name) { return only && backendOfDriver(name) != only; });
            return std::move(drivers.names);
        });
}

/// The CUDA toolkit's OpenCL loader gives every worker all drivers, whichever one it asks for.
bool isListed(const DeviceInfo& device, const Catalog& catalog) {
    return std::ranges::any_of(catalog.devices, [&](const DeviceEntry& entry) {
        return entry.info.name == device.name && entry.info.driver == device.driver;
    });
}

void numberDevices(Catalog& catalog) {
    std::ranges::stable_sort(catalog.devices, {}, [](const DeviceEntry& e) {
        return std::pair(e.info.backend != Backend::Cuda, !e.info.isGpu);
    });
    std::map<Backend, int> counts;
    for (DeviceEntry& entry : catalog.devices)
        entry.id = formatText("{}{}:{}", entry.remote ? entry.remote->address + "/" : "",
                              lowered(backendName(entry.info.backend)), counts[entry.info.backend]++);
}

} // namespace

std::string_view backendName(Backend backend) {
    return backend == Backend::Cuda ? "CUDA" : "OpenCL";
}

std::optional<Backend> backendOfId(std::string_view id) {
    id = localPartOf(id);
    for (const Backend backend : {Backend::Cuda, Backend::OpenCL}) {
        if (sameIgnoringCase(id.substr(0, id.find(':')), backendName(backend)))
            return backend;
    }
    return std::nullopt;
}

Result<DeviceEntry> Catalog::find(std::string_view id) const {
    const std::string_view part = localPartOf(id);
    const auto found = std::ranges::find_if(devices, [&](const DeviceEntry& entry) {
        return addressOf(entry.id) == addressOf(id) && (part.empty() || sameIgnoringCase(localPartOf(entry.id), part) ||
                                                        sameIgnoringCase(backendName(entry.info.backend), part));
    });
    if (found != devices.end())
        return *found;
    std::vector<std::string> reasons;
    reasons.reserve(devices.size());
    for (const DeviceEntry& entry : devices)
        reasons.push_back("there is " + entry.id);
    for (const auto& [backend, reason] : absences)
        reasons.push_back(formatText("{}: {}", backendName(backend), reason));
    return fail(code::device, "there is no device{}{}; {}", id.empty() ? "" : " ", id, joinItems(reasons, "; "));
}

std::string Catalog::whyAbsent(Backend backend) const {
    const auto found = std::ranges::find(absences, backend, &std::pair<Backend, std::string>::first);
    return found == absences.end() ? "" : found->second;
}

Catalog listDevices(IdleWorkers& idle, const Launcher& launcher, std::optional<Backend> only,
                    const WorkerProcess::ShouldCancel& shouldCancel) {
    auto catalog = tryListingDevices(idle, launcher, only, shouldCancel);
    if (!catalog)
        return {{}, {{Backend::Cuda, catalog.error().message}, {Backend::OpenCL, catalog.error().message}}};
    return std::move(*catalog);
}

Result<Catalog> tryListingDevices(IdleWorkers& idle, const Launcher& launcher, std::optional<Backend> only,
                                  const WorkerProcess::ShouldCancel& shouldCancel) {
    const auto drivers = driversOn(launcher.remote, only, shouldCancel);
    if (!drivers)
        return failureOf(drivers);
    std::vector<Result<std::unique_ptr<WorkerProcess>>> workers;
    for (const std::string& name : *drivers)
        workers.push_back(startAsking(launcher, message::OpenDriver{name}));

    Catalog catalog;
    for (size_t i = 0; i < workers.size(); ++i) {
        if (const auto greeted = awaitGreeting(workers[i], shouldCancel); !greeted)
            return failureOf(greeted);
        const std::string& driver = (*drivers)[i];
        const auto list = awaitReply<message::DeviceList>(workers[i], shouldCancel);
        if (!list) {
            catalog.absences.emplace_back(backendOfDriver(driver), list.error().message);
            continue;
        }
        if (list->devices.empty() || isListed(list->devices[0], catalog))
            continue;
        for (int index = 0; index < std::ssize(list->devices); ++index)
            catalog.devices.push_back({"", driver, index, list->devices[index], launcher.remote});
        idle[DeviceEntry{.driver = driver, .remote = launcher.remote}.driverKey()] = std::move(*workers[i]);
    }
    numberDevices(catalog);
    return catalog;
}

Result<void> installWorker(const Remote& remote, const WorkerProcess::ShouldCancel& shouldCancel) {
    return readBytes(WorkerProcess::program(), 1 << 30).and_then([&](const std::string& bytes) {
        auto worker = WorkerProcess::start({.remote = remote}, bytes.size());
        if (worker)
            (*worker)->sendBytes(std::as_bytes(std::span(bytes)), shouldCancel);
        return awaitGreeting(worker, shouldCancel);
    });
}

} // namespace ls
