#include "widgets/session/engine.h"

#include "core/run/faults.h"

#include <algorithm>

namespace ls {
namespace {

/// Long enough for the next step of a drag to come first. A remote device's checks wait as long as the timing.
constexpr std::chrono::milliseconds pauseBeforeChecks(30), pauseBeforeTiming(250);

} // namespace

Engine::Engine(Listener listener) : listener_(std::move(listener)), thread_([this] { serve(); }) {}

Engine::~Engine() {
    std::unique_lock lock(mutex_);
    isQuitting_ = true;
    lock.unlock();
    wake_.notify_one();
    thread_.join();
}

void Engine::submit(Request request) {
    const std::scoped_lock lock(mutex_);
    if (!waiting_)
        waitingSince_ = {};
    waiting_ = std::move(request);
    wake_.notify_one();
}

void Engine::stop() {
    const std::scoped_lock lock(mutex_);
    waiting_.reset();
    isStopping_ = true;
    wake_.notify_one();
}

void Engine::watch(Watcher watcher, Look look) {
    const std::scoped_lock lock(mutex_);
    const bool isDue = look != nullptr;
    watches_[watcher] = {std::move(look), isDue};
    wake_.notify_one();
}

void Engine::serve() {
    runner_.shouldCancel = [this] { return shouldCancel(); };
    runner_.onStage = [this](message::Stage stage) {
        if (std::exchange(stage_, stage) != stage && next_ == Next::Nothing)
            listener_.staged(current_.revision, stage);
    };
    listener_.listed(runner_.catalog());
    for (std::unique_lock lock(mutex_); !isQuitting_; lock.lock()) {
        const auto hasWork = [&] {
            return isWanted() || std::ranges::any_of(watches_, [](const auto& w) { return w.second.isDue; });
        };
        if (next_ == Next::Nothing)
            wake_.wait(lock, hasWork);
        const bool isIdle = !wake_.wait_for(
            lock, next_ == Next::Check && !runner_.device().remote ? pauseBeforeChecks : pauseBeforeTiming, hasWork);
        if (std::exchange(isStopping_, false))
            next_ = Next::Nothing;
        std::optional<Request> request = std::exchange(waiting_, {});
        lock.unlock();
        if (request)
            run(std::move(*request));
        else if (!isIdle)
            look(Watcher::Listing);
        else if (next_ == Next::Check)
            check();
        else
            time();
    }
}

void Engine::run(Request request) {
    current_ = std::move(request);
    next_ = Next::Nothing;
    runner_.timeoutSeconds = current_.timeoutSeconds;
    const Stopwatch stopwatch;
    RunOutcome outcome = runner_.run(current_.analysis, current_.deviceId);
    const bool hasRun = outcome.report.has_value();
    if (hasRun && !outcome.report->wasCompiled)
        lastRunMilliseconds_ = stopwatch.milliseconds();
    listener_.ran(current_, std::move(outcome));
    if (!hasRun) {
        runner_.keepSpare();
        return;
    }
    markLooksDue();
    runner_.link.acceptsDrafts = true;
    look(Watcher::Picture);
    runner_.link.acceptsDrafts = false;
    next_ = Next::Check;
}

void Engine::markLooksDue() {
    const std::scoped_lock lock(mutex_);
    for (auto& [watcher, watch] : watches_)
        watch.isDue = watch.look != nullptr;
}

bool Engine::look(Watcher last) {
    std::unique_lock lock(mutex_);
    const auto due = std::ranges::find_if(watches_, [&](const auto& w) { return w.second.isDue && w.first <= last; });
    if (due == watches_.end())
        return false;
    due->second.isDue = false;
    const Look look = due->second.look;
    lock.unlock();
    if (Delivery delivery = runner_.lastRun() ? look(runner_) : nullptr)
        listener_.looked(current_.revision, std::move(delivery));
    return true;
}

void Engine::check() {
    CheckOutcome outcome =
        runner_.lastRun()
            ? runner_.check()
            : CheckOutcome{{errorAt(nullptr, {}, {code::crash, "the worker was lost before it checked the result"})},
                           {}};
    // A wrong kernel gets no time.
    next_ = hasErrors(outcome.diagnostics) ? Next::Nothing : Next::QuickTiming;
    // The checks may have found cells to mark, and a remote device's picture is only a draft so far.
    if (next_ == Next::Nothing || runner_.device().remote)
        markLooksDue();
    listener_.checked(current_.revision, std::move(outcome));
    runner_.keepSpare();
}

void Engine::time() {
    const bool isFinal = next_ == Next::FullTiming;
    const auto shouldYield = [&] {
        look(Watcher::Listing);
        const std::scoped_lock lock(mutex_);
        return isWanted() || !runner_.lastRun();
    };
    const bool hasBaseline = current_.baseline && current_.baseline->plan != current_.analysis->plan;
    const auto rivals =
        isFinal ? rivalsOfLastRun(runner_, hasBaseline ? current_.baseline : nullptr) : std::vector<Rival>();
    const auto timing = runner_.lastRun() ? timeLastRun(runner_, isFinal ? StoppingRule::report : StoppingRule::live,
                                                        shouldYield, rivals)
                                          : std::unexpected(Fault{cancelledCode, ""});
    next_ = timing && !isFinal ? Next::FullTiming : Next::Nothing;
    if (timing)
        listener_.timed(current_.revision, *timing, isFinal);
    else if (timing.error().code != cancelledCode)
        listener_.checked(current_.revision, {diagnose(timing.error(), *current_.analysis), {}});
}

bool Engine::shouldCancel() {
    const std::scoped_lock lock(mutex_);
    const bool isInKernel = stage_ == message::Stage::Running;
    if (isQuitting_ || (isStopping_ && (isInKernel || stage_ == message::Stage::Compiling)))
        return true;
    if (!waiting_ || !isInKernel)
        return false;
    // A new worker must be fed again, so a slow kernel under a drag is left to finish. Other code need not wait.
    const bool isSameCode = waiting_->analysis->plan->programs == current_.analysis->plan->programs;
    return waitingSince_.milliseconds() > (isSameCode ? std::max(1000.0, 4 * lastRunMilliseconds_) : 150);
}

} // namespace ls
