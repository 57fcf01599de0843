#pragma once

#include "core/measure/stopwatch.h"
#include "core/tune/journal.h"
#include "core/tune/tryout.h"

#include <cmath>
#include <future>
#include <thread>

namespace ls {

std::unique_ptr<Runner> makeTuningRunner(const TuneRequest& request);

/// The threads of one search. Preparers turn points into plans, and for CUDA have each compiled by a worker that
/// needs no device. Lanes run, check and time them: one for each CUDA device, and several for an OpenCL one, whose
/// workers must compile for themselves.
class Crew {
public:
    /// The preparers start at once. `outcome` has its devices and its space, and gets the candidates.
    Crew(const Subject& subject, const TuneRequest& request, Journal& journal, TuneOutcome& outcome);
    ~Crew();

    /// Until the space or the budget is used up, or the search is cancelled. `runner` serves as the first lane.
    void search(Runner& runner, const AnswerKey& key);

private:
    using Compiled = Runner::Answer<message::CachedBinary>;
    struct Job {
        Candidate candidate;
        AnalysisPtr analysis;
        std::vector<message::CachedBinary> binaries;
        int losses = 0; ///< Tries that a device or its link cut short.
    };

    void prepareAll(Subject subject, const DeviceEntry& device);
    std::optional<Space::Point> nextPoint();
    void prepare(Job job, Runner& compiler, const DeviceEntry& device);
    Compiled compileOnce(const Program& program, Runner& compiler, const DeviceEntry& device);
    void work(Runner& runner, const DeviceEntry& device, DeviceGate& gate, const AnswerKey& key);
    std::optional<Job> nextJob();
    void giveBack(Job job);
    void record(Candidate candidate);
    int lanesOn(const DeviceInfo& device) const;
    /// With the mutex held.
    bool isOver();
    bool isCancelled() const { return request_.shouldCancel && request_.shouldCancel(); }

    const TuneRequest& request_;
    Journal& journal_;
    TuneOutcome& outcome_;
    const int jobs_;
    const double budgetSeconds_;

    std::mutex mutex_;
    std::condition_variable hasRoom_, hasJob_;
    Search search_;
    std::deque<Job> ready_;
    std::map<std::string, std::shared_future<Compiled>> compiled_;
    std::optional<Stopwatch> searching_;
    size_t backlog_ = 0, triedNow_ = 0;
    int preparing_ = 0;
    std::atomic<double> best_ = HUGE_VAL;
    std::atomic<bool> hasEnded_ = false;
    std::vector<std::jthread> preparers_;
};

} // namespace ls
