#include "core/run/bound.h"

#include "core/text/strings.h"

#include <algorithm>

namespace ls {
namespace {

/// A kernel this near a limit gains more from doing less than from doing it better.
constexpr double nearLimit = 0.6;

std::optional<Bound> boundOfLaunch(const LaunchTiming& launch, const DeviceInfo& device) {
    const Occupancy& occupancy = *launch.occupancy;
    if (occupancy.groups < device.cores)
        return Bound{"parallelism", formatText("Too little parallel work bounds it: '{}' has {} for {} cores.",
                                               launch.entry, counted(occupancy.groups, "group"), device.cores)};
    if (occupancy.spillBytes > 0)
        return Bound{"spills", formatText("Registers bound it: '{}' spills {} bytes of each work-item to memory.",
                                          launch.entry, occupancy.spillBytes)};
    if (occupancy.share <= 0.5)
        return Bound{"occupancy", formatText("Waiting most likely bounds it: '{}' fills only {:.0f}% of each core, "
                                             "because of its {}.",
                                             launch.entry, 100 * occupancy.share, occupancy.limiter)};
    return std::nullopt;
}

} // namespace

Bound boundOf(const Timing& timing, const DeviceInfo& device) {
    const double ofCopy = timing.shareOfCopy(), ofPeak = timing.shareOfPeak();
    const double launchMicroseconds = device.isGpu ? 4 : 30;
    if (ofCopy >= nearLimit && ofCopy >= ofPeak)
        return {"memory", "Memory bounds it: to gain much, it must move fewer bytes."};
    if (ofPeak >= nearLimit)
        return {"arithmetic", "Arithmetic bounds it: to gain much, it must do fewer or cheaper operations."};
    if (timing.cold.times.median() <
        launchMicroseconds * static_cast<double>(std::max<size_t>(timing.launches.size(), 1)))
        return {"launch", "Starting the kernel bounds it: the input is too small to show more."};
    const auto slowest = std::ranges::max_element(timing.launches, {}, &LaunchTiming::microseconds);
    if (slowest != timing.launches.end() && slowest->occupancy) {
        if (auto bound = boundOfLaunch(*slowest, device))
            return *bound;
    }
    if (timing.hot.times.median() < 0.6 * timing.cold.times.median())
        return {"other",
                "Waiting for memory most likely bounds it: it is far from copy speed, yet much faster from the cache."};
    return {"other", timing.flops
                         ? "Neither limit is near: look at indexing, repeated reads and costly functions."
                         : "Memory bandwidth does not bound it: look at its arithmetic, indexing and repeated reads."};
}

std::string formatFlopRate(double perSecond) {
    return replaced(formatBytes(perSecond), "B", "FLOP/s");
}

std::string describe(const Occupancy& occupancy) {
    return formatText("{:.0f}% occupancy{}; {}, {} shared{}", 100 * occupancy.share,
                      occupancy.limiter.empty() ? "" : ", limited by " + occupancy.limiter,
                      counted(occupancy.registers, "register"), formatBytes(static_cast<double>(occupancy.sharedBytes)),
                      occupancy.spillBytes > 0 ? formatText(", {} B spilt", occupancy.spillBytes) : "");
}

} // namespace ls
