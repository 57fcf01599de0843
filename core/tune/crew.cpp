#include "core/tune/crew.h"

#include "core/run/faults.h"

#include <algorithm>
#include <cmath>
#include <shared_mutex>

namespace ls {
namespace {

/// While the reference is being worked out, the compilers may get this far ahead.
constexpr size_t headStart = 1024;
constexpr size_t mostCompiledKept = 1024;
constexpr int mostLossesOfALane = 6, mostLossesOfAJob = 3;
/// sshd turns connections away once ten are waiting to log in.
constexpr int mostRemoteJobs = 6;

int usualJobs(const std::vector<DeviceEntry>& devices) {
    const bool isRemote = std::ranges::any_of(devices, [](const DeviceEntry& each) { return each.remote.has_value(); });
    return isRemote ? mostRemoteJobs : static_cast<int>(std::clamp(std::thread::hardware_concurrency(), 1U, 64U));
}

/// That is no fault of the candidate's.
bool wasLost(const Candidate& candidate) {
    return candidate.rejection && candidate.rejection->code == code::device;
}

bool compilesApart(const DeviceEntry& device) {
    return device.info.backend == Backend::Cuda;
}

} // namespace

std::unique_ptr<Runner> makeTuningRunner(const TuneRequest& request) {
    auto runner = std::make_unique<Runner>();
    runner->timeoutSeconds = request.timeoutSeconds;
    runner->shouldCancel = request.shouldCancel;
    return runner;
}

Crew::Crew(const Subject& subject, const TuneRequest& request, Journal& journal, TuneOutcome& outcome)
    : request_(request), journal_(journal), outcome_(outcome),
      jobs_(request.jobs > 0 ? request.jobs : usualJobs(outcome.devices)),
      budgetSeconds_(
          request.budgetSeconds.value_or(outcome.space.size() <= smallSpace ? HUGE_VAL : defaultBudgetSeconds)),
      search_(outcome.space) {
    for (const auto& [planKey, candidate] : journal.earlier()) {
        if (const auto point = outcome.space.find(candidate.values))
            search_.prefer(*point);
    }
    const bool compiles = compilesApart(outcome.devices[0]);
    const int count = compiles ? static_cast<int>(std::min<Space::Point>(jobs_, outcome.space.size())) : 1;
    backlog_ = compiles ? headStart : 1;
    preparing_ = count;
    for (int index = 0; index < count; ++index)
        preparers_.emplace_back(&Crew::prepareAll, this, subject, outcome.devices[index % outcome.devices.size()]);
}

Crew::~Crew() {
    std::unique_lock lock(mutex_);
    hasEnded_ = true;
    lock.unlock();
    hasRoom_.notify_all();
    preparers_.clear();
}

void Crew::search(Runner& runner, const AnswerKey& key) {
    std::unique_lock lock(mutex_);
    searching_.emplace();
    backlog_ = compilesApart(outcome_.devices[0]) ? 4 * jobs_ : 1; // short, so that results steer the search soon
    lock.unlock();
    std::deque<DeviceGate> gates(outcome_.devices.size());
    std::vector<std::jthread> lanes;
    for (size_t index = 0; index < gates.size(); ++index) {
        for (int lane = index == 0 ? 1 : 0; lane < lanesOn(outcome_.devices[index].info); ++lane) {
            lanes.emplace_back([&, index, timeout = runner.timeoutSeconds] {
                const auto own = makeTuningRunner(request_);
                own->timeoutSeconds = timeout;
                work(*own, outcome_.devices[index], gates[index], key);
            });
        }
    }
    work(runner, outcome_.devices[0], gates[0], key);
    lanes.clear();
    lock.lock();
    outcome_.isComplete = outcome_.tried.size() + outcome_.excluded == outcome_.space.size() &&
                          std::ranges::none_of(outcome_.tried, wasLost);
}

int Crew::lanesOn(const DeviceInfo& device) const {
    if (device.backend == Backend::Cuda)
        return 1;
    const int64_t laneBytes = (512 << 20) + 3 * bytesOf(*outcome_.layer->plan);
    const auto wanted = static_cast<int64_t>(std::min<Space::Point>(jobs_, outcome_.space.size()));
    return static_cast<int>(std::clamp<int64_t>(device.memoryBytes / 2 / laneBytes, 1, wanted));
}

bool Crew::isOver() {
    const bool isLate = searching_ && triedNow_ > 0 && searching_->milliseconds() > 1000 * budgetSeconds_;
    if (!hasEnded_ && (isLate || isCancelled())) {
        hasEnded_ = true;
        hasRoom_.notify_all();
        hasJob_.notify_all();
    }
    return hasEnded_;
}

void Crew::prepareAll(Subject subject, const DeviceEntry& device) {
    Runner compiler;
    compiler.shouldCancel = [this] { return hasEnded_ || isCancelled(); };
    while (const auto point = nextPoint()) {
        Job job{{.point = *point, .values = outcome_.space.valuesAt(*point)}};
        Overrides overrides = subject.example()->overrides;
        overrides.values.insert(job.candidate.values.begin(), job.candidate.values.end());
        job.analysis = subject.analyseWith(overrides);
        prepare(std::move(job), compiler, device);
    }
    const std::scoped_lock lock(mutex_);
    --preparing_;
    hasJob_.notify_all();
}

std::optional<Space::Point> Crew::nextPoint() {
    std::unique_lock lock(mutex_);
    hasRoom_.wait(lock, [&] { return isOver() || ready_.size() < backlog_; });
    return hasEnded_ ? std::nullopt : search_.next();
}

void Crew::prepare(Job job, Runner& compiler, const DeviceEntry& device) {
    Candidate& candidate = job.candidate;
    if ((candidate.rejection = firstError(job.analysis->diagnostics)))
        return record(std::move(candidate));
    candidate.planKey = keyOf(*job.analysis->plan);
    if (const auto earlier = journal_.earlier().find(candidate.planKey); earlier != journal_.earlier().end()) {
        Candidate recalled = earlier->second;
        recalled.point = candidate.point;
        recalled.values = candidate.values;
        return record(std::move(recalled));
    }
    for (const Program& program : job.analysis->plan->programs) {
        // A lane can do without the binary, so only the compiler's own refusal ends the candidate here.
        Compiled compiled = compilesApart(device) ? compileOnce(program, compiler, device) : std::unexpected(Fault());
        if (compiled) {
            job.binaries.push_back(std::move(*compiled));
        } else if (compiled.error().code == code::compile) {
            candidate.rejection = firstError(diagnose(compiled.error(), *job.analysis));
            return record(std::move(candidate));
        }
    }
    const std::scoped_lock lock(mutex_);
    ready_.push_back(std::move(job));
    hasJob_.notify_one();
}

Crew::Compiled Crew::compileOnce(const Program& program, Runner& compiler, const DeviceEntry& device) {
    const std::string key = keyOf(program);
    std::promise<Compiled> promise;
    std::unique_lock lock(mutex_);
    if (compiled_.size() > mostCompiledKept)
        compiled_.clear();
    const auto [entry, isNew] = compiled_.try_emplace(key, promise.get_future());
    const std::shared_future<Compiled> result = entry->second;
    lock.unlock();
    if (isNew)
        promise.set_value(compiler.precompile(program, device));
    return result.get();
}

std::optional<Crew::Job> Crew::nextJob() {
    std::unique_lock lock(mutex_);
    hasJob_.wait(lock, [&] { return isOver() || !ready_.empty() || preparing_ == 0; });
    if (hasEnded_ || ready_.empty())
        return std::nullopt;
    Job job = std::move(ready_.front());
    ready_.pop_front();
    if (ready_.size() < backlog_)
        hasRoom_.notify_one();
    return job;
}

void Crew::work(Runner& runner, const DeviceEntry& device, DeviceGate& gate, const AnswerKey& key) {
    int lossesInARow = 0;
    while (auto job = lossesInARow < mostLossesOfALane ? nextJob() : std::nullopt) {
        Candidate& candidate = job->candidate;
        for (const message::CachedBinary& binary : job->binaries)
            runner.keepBinary(device.id, binary);
        std::shared_lock beside(gate);
        std::ignore = runner.findDevice(device.id); // spares the start of the other back end
        if (!(candidate.rejection = firstError(errorsOfRun(runner, job->analysis, device.id))))
            candidate.rejection = key.check(runner);
        beside.unlock();
        if (!candidate.rejection) {
            const std::scoped_lock alone(gate);
            timeCandidate(runner, best_, candidate);
        }
        lossesInARow = wasLost(candidate) ? lossesInARow + 1 : 0;
        if (wasLost(candidate) && ++job->losses < mostLossesOfAJob)
            giveBack(std::move(*job));
        else if (!isCancelled())
            record(std::move(candidate));
    }
}

void Crew::giveBack(Job job) {
    const std::scoped_lock lock(mutex_);
    ready_.push_front(std::move(job));
    hasJob_.notify_one();
}

void Crew::record(Candidate candidate) {
    const std::scoped_lock lock(mutex_);
    const std::string cause = candidate.rejection ? candidate.rejection->code : "";
    if (cause == code::requirement && candidate.planKey.empty()) {
        ++outcome_.excluded;
        // Rules that leave nothing must not hold the search past its budget.
        triedNow_ += outcome_.excluded % 10'000 == 0 ? 1 : 0;
        return;
    }
    triedNow_ += candidate.isRecalled ? 0 : 1;
    if (!candidate.rejection) {
        search_.record(candidate.point, candidate.microseconds);
        best_ = std::min(best_.load(), candidate.microseconds);
    }
    if (!candidate.isRecalled && !candidate.planKey.empty() && !wasLost(candidate))
        journal_.add(candidate);
    const double ofSpace =
        static_cast<double>(outcome_.tried.size() + outcome_.excluded + 1) / static_cast<double>(outcome_.space.size());
    if (request_.onCandidate)
        request_.onCandidate(candidate,
                             std::max(ofSpace, searching_ ? searching_->milliseconds() / 1000 / budgetSeconds_ : 0));
    outcome_.tried.push_back(std::move(candidate));
}

} // namespace ls
