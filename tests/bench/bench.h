#pragma once

#include "core/measure/statistics.h"
#include "core/measure/stopwatch.h"
#include "core/text/format.h"

#include <functional>
#include <print>

namespace ls {

/// Milliseconds for each of `count` calls of `action`, which is given the call's index.
template <class Action>
Distribution timeCalls(int count, Action action) {
    std::vector<double> times(count);
    for (int index = 0; index < count; ++index) {
        const Stopwatch stopwatch;
        action(index);
        times[index] = stopwatch.milliseconds();
    }
    return Distribution(times);
}

inline void printRow(std::string_view what, const Distribution& times, std::string_view remark = {}) {
    std::print("{:<58} {:>8.2f} {:>8.2f} {:>5}  {}\n", what, times.median(), times.quantile(0.99), times.samples.size(),
               remark);
    std::fflush(stdout);
}

class WindowDriver;
/// Does the action, and waits for the next picture on the screen.
void untilPainted(WindowDriver& user, const std::function<void()>& action);

/// The kibibytes on a line of /proc/PROCESS/status, as bytes.
double statusBytes(const std::string& process, std::string_view field);
std::vector<std::string> childProcesses();

void benchAnalysis();
/// Pictures, tensors and kernels at a large size and at ten times that.
void benchLarge(const std::string& device);
void benchPresent(const std::string& device);
/// Mixes crashes, hangs and edits. False if anything is left behind.
bool soak(const std::string& device, int rounds);
/// The slider, with the device behind links of several speeds.
void benchSlowLinks(const std::string& device);
void benchWindow(const std::string& device);

} // namespace ls
