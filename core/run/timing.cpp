#include "core/run/timing.h"

#include "core/measure/stopwatch.h"

#include <algorithm>
#include <set>

namespace ls {
namespace {

constexpr double batchMilliseconds = 10;

int64_t bytesMoved(const Plan& plan) {
    std::set<int> passed;
    for (const Launch& launch : plan.launches) {
        for (const Argument& argument : launch.arguments) {
            if (const auto* buffer = std::get_if<BufferArgument>(&argument))
                passed.insert(buffer->buffer);
        }
    }
    int64_t bytes = 0;
    for (const int index : passed) {
        const Buffer& buffer = plan.buffers[index];
        bytes +=
            buffer.role == Role::Scratch ? 0 : elementCount(buffer.storage.shape) * traits(buffer.storage.type).bytes;
    }
    return bytes;
}

class Timer {
public:
    using Done = Runner::Answer<void>;

    Timer(Runner& runner, StoppingRule::Budget budget, const std::function<bool()>& shouldYield)
        : runner_(runner), layer_(runner.lastRun()), budget_(budget), shouldYield_(shouldYield),
          timing_{.bytes = bytesMoved(*layer_->plan), .flops = layer_->flops} {}

    Runner::Answer<Timing> run(const std::vector<Rival>& rivals) {
        Done done =
            sample(0, timing_.cold)
                .and_then([&] { return sample(hotRepeats(), timing_.hot); })
                .and_then([&] { return profile(); })
                .and_then([&] { return timeEachLaunch(); })
                .and_then([&] { return runner_.limits().transform([&](auto limits) { timing_.limits = limits; }); });
        for (size_t index = 0; done && index < rivals.size(); ++index)
            done = duel(runner_, rivals[index], shouldYield_).transform([&](Duel duel) {
                timing_.duels.push_back(std::move(duel));
            });
        return done.transform([&] { return std::move(timing_); });
    }

private:
    /// Enough launches in a row to fill a millisecond, so that the events' own cost fades.
    int hotRepeats() const {
        return static_cast<int>(std::clamp(1000 / std::max(timing_.cold.times.median(), 1.0), 1.0, 64.0));
    }

    Done sample(int repeats, Series& series) {
        StoppingRule rule(budget_);
        // The first sample may wait for the worker's own kernels to compile, which must not use up the budget.
        if (const auto warmed = runner_.ask(message::TakeSamples{0, repeats}); !warmed)
            return std::unexpected(warmed.error());
        const Stopwatch total;
        for (int count = 1; !shouldYield_ || !shouldYield_();) {
            const Stopwatch batch;
            auto taken = runner_.ask(message::TakeSamples{count, repeats});
            if (!taken)
                return std::unexpected(taken.error());
            count = static_cast<int>(std::clamp(count * batchMilliseconds / batch.milliseconds(), 1.0, 200.0));
            series.times.add(taken->values);
            if (const auto reason = rule.verdict(series.times, total.milliseconds() / 1000)) {
                series.stopReason = *reason;
                return {};
            }
        }
        return std::unexpected(Fault{cancelledCode, ""});
    }

    Done profile() {
        return runner_.ask(message::Profile{}).transform([&](const message::RunProfile& profile) {
            timing_.uploadMicroseconds = profile.uploadMicroseconds;
            timing_.downloadMicroseconds = profile.downloadMicroseconds;
            timing_.timerOverhead = profile.timerOverhead;
            for (const message::LaunchProfile& launch : profile.launches)
                timing_.launches.push_back(
                    {layer_->plan->launches.at(launch.place).entry, timing_.cold.times.median(), launch.occupancy});
        });
    }

    Done timeEachLaunch() {
        const size_t launches = timing_.launches.size();
        if (launches < 2)
            return {};
        const double microsecondsToSpend = 1e5 * budget_.leastSeconds;
        const int count = static_cast<int>(std::clamp(microsecondsToSpend / timing_.cold.times.median(), 1.0, 31.0));
        return runner_.ask(message::TakeSamples{count, 0, true}).transform([&](const message::Measured& taken) {
            for (size_t launch = 0; launch < launches; ++launch) {
                std::vector<double> samples;
                for (size_t at = launch; at < taken.values.size(); at += launches)
                    samples.push_back(taken.values[at]);
                timing_.launches[launch].microseconds = Distribution(samples).median();
            }
        });
    }

    Runner& runner_;
    AnalysisPtr layer_;
    StoppingRule::Budget budget_;
    const std::function<bool()>& shouldYield_;
    Timing timing_;
};

} // namespace

Runner::Answer<Timing> timeLastRun(Runner& runner, StoppingRule::Budget budget,
                                   const std::function<bool()>& shouldYield, const std::vector<Rival>& rivals) {
    if (!runner.lastRun())
        return std::unexpected(Fault{code::crash, "the worker was lost before it timed the kernel"});
    return Timer(runner, budget, shouldYield).run(rivals);
}

} // namespace ls
