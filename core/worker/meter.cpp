#include "core/worker/meter.h"

#include "core/measure/statistics.h"
#include "core/measure/stopwatch.h"

#include <algorithm>
#include <cmath>

namespace ls {
namespace {

constexpr int cpuLanes = 16;

int64_t eraserBytes(const DeviceInfo& info) {
    constexpr int64_t megabyte = 1 << 20;
    if (!info.isGpu) // its caches keep what looks useful, so their own size is not enough
        return std::clamp(2 * info.cacheBytes, 16 * megabyte, 256 * megabyte) / 64 * 64;
    // NVIDIA's OpenCL reports its first-level caches, so a GPU there gets a large second level's worth.
    return std::max(info.cacheBytes, info.backend == Backend::Cuda ? megabyte : 64 * megabyte) / 4 * 4;
}

} // namespace

Meter::Meter(Executor& executor, const ParentLink& parent)
    : executor_(executor), device_(executor.device()), parent_(parent),
      kernels_(device_, "measure.cl", {"copy", "multiply_add", "evict"},
               {device_.info.isGpu ? "-DLANES=float" : formatText("-DLANES=float{}", cpuLanes)}) {}

std::vector<double> Meter::takeSamples(const message::TakeSamples& request) {
    const bool accumulates = std::ranges::any_of(executor_.slots(), [](const Executor::Slot& slot) {
        return !isReadOnly(slot.buffer->description().role) && !slot.buffer->isPoisoned();
    });
    const int repeats = accumulates ? 1 : std::max(request.hotRepeats, 1);
    const LaunchSpan launches = executor_.launches();
    if (request.count == 0)
        overwriteCaches();
    std::vector<double> samples;
    for (int sample = 0; sample < request.count; ++sample) {
        if (accumulates)
            executor_.resetOutputs({});
        if (request.hotRepeats == 0)
            overwriteCaches();
        parent_.send(message::Stage::Running);
        if (!request.isForEachLaunch)
            samples.push_back(time(launches, repeats) / repeats);
        for (size_t index = 0; request.isForEachLaunch && index < launches.size(); ++index)
            samples.push_back(time(launches.subspan(index, 1), 1));
    }
    return samples;
}

double Meter::time(LaunchSpan launches, int repeats) {
    const double overhead = timerOverhead();
    return std::max(device_.time(launches, repeats) - overhead, 0.0);
}

double Meter::timerOverhead() {
    if (!timerOverhead_) {
        std::vector<double> samples(31);
        std::ranges::generate(samples, [&] { return device_.time({}, 1); });
        timerOverhead_ = Distribution(samples).median();
    }
    return *timerOverhead_;
}

void Meter::overwriteCaches() {
    const int64_t bytes = eraserBytes(device_.info);
    if (!eraser_)
        eraser_ = device_.allocate(bytes);
    const Region eraser{eraser_.get(), 0, bytes};
    if (device_.info.isGpu)
        return device_.fill(eraser, 0);
    if (eviction_.empty()) {
        DeviceArguments arguments{eraser};
        const Geometry geometry = kernels_.shareOut(bytes / 64, arguments);
        eviction_ = kernels_.bind("evict", arguments, geometry);
    }
    device_.run(eviction_, {});
}

message::Limits Meter::measureLimits() {
    return {copyBandwidth(), multiplyAddRate()};
}

double Meter::leastTime(const Launches& launches) {
    device_.run(launches, {});
    double least = HUGE_VAL;
    for (int round = 0; round < 4; ++round)
        least = std::min(least, time(launches, 1));
    return least;
}

double Meter::copyBandwidth() {
    constexpr int64_t blockBytes = 16;
    const DeviceInfo& info = device_.info;
    const int64_t bytes = std::min<int64_t>(info.isGpu ? 512 << 20 : std::max<int64_t>(eraserBytes(info), 64 << 20),
                                            info.memoryBytes / 16) >>
                          12 << 12;
    const auto from = device_.allocate(bytes), to = device_.allocate(bytes);
    device_.fill({from.get(), 0, bytes}, 0x3F9E0419);
    DeviceArguments arguments{Region{from.get(), 0, bytes}, Region{to.get(), 0, bytes}};
    Geometry geometry = kernels_.shareOut(bytes / blockBytes, arguments);
    if (info.isGpu) { // one block for each work-item is what reaches a GPU's limit
        geometry.global = {bytes / blockBytes};
        arguments.pop_back();
        append(arguments, bytes / blockBytes);
    }
    return 2e6 * static_cast<double>(bytes) / leastTime(kernels_.bind("copy", arguments, geometry));
}

double Meter::multiplyAddRate() {
    constexpr int chains = 8;
    const DeviceInfo& info = device_.info;
    const int lanes = info.isGpu ? 1 : cpuLanes, rounds = info.isGpu ? 4096 : 65536;
    const int64_t group = info.isGpu ? std::min<int64_t>(256, info.maxGroupItems) : 1, items = 16 * group * info.cores;
    DeviceArguments arguments;
    append(arguments, kernels_.workspace(4 * items * lanes), rounds, 0.5F);
    const double operations = 2.0 * chains * lanes * rounds * static_cast<double>(items);
    return 1e6 * operations / leastTime(kernels_.bind("multiply_add", arguments, {{items}, {group}}));
}

message::RunProfile Meter::profile() {
    message::RunProfile profile{.timerOverhead = timerOverhead()};
    for (const auto& launch : executor_.launches())
        profile.launches.push_back({launch->place, device_.occupancy(*launch)});
    for (const Executor::Slot& slot : executor_.slots())
        timeTransfers(*slot.buffer, profile);
    return profile;
}

void Meter::timeTransfers(const GuardedBuffer& buffer, message::RunProfile& profile) {
    const Role role = buffer.description().role;
    Region part = buffer.data();
    part.bytes = std::min<int64_t>(part.bytes, 32 << 20); // the rest would go at the same rate
    if (part.bytes == 0 || role == Role::Scratch)
        return;
    const double scale = 1000.0 * static_cast<double>(buffer.data().bytes) / static_cast<double>(part.bytes);
    Bytes host(part.bytes);
    device_.read(part, host.data());
    const Stopwatch stopwatch;
    isReadOnly(role) ? device_.write(part, host.data()) : device_.read(part, host.data());
    device_.run({}, {}); // a write may return before its last piece has arrived
    (isReadOnly(role) ? profile.uploadMicroseconds : profile.downloadMicroseconds) += scale * stopwatch.milliseconds();
}

} // namespace ls
