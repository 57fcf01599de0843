#include "core/run/duel.h"

#include "core/measure/stopwatch.h"
#include "core/run/chain.h"
#include "core/text/strings.h"
#include "core/verify/answer_key.h"

#include <algorithm>

namespace ls {
namespace {

Runner::Answer<double> takeTurn(Runner& runner, const AnalysisPtr& layer, int samples) {
    return runner.runBeside(layer)
        .and_then([&](const message::RunReport&) { return runner.ask(message::TakeSamples{samples}); })
        .transform([](const message::Measured& taken) { return Distribution(taken.values).median(); });
}

/// Speed means nothing between layers that do different things. Leaves `own` the last run.
Runner::Answer<bool> givesSameOutputs(Runner& runner, const AnalysisPtr& own, const AnalysisPtr& other) {
    const auto expected =
        runner.runBeside(other).transform([&](const message::RunReport&) { return downloadOutputs(runner); });
    if (!expected)
        return std::unexpected(expected.error());
    return runner.runBeside(own).transform([&](const message::RunReport&) {
        return *expected && (*expected)->size() == own->scope.outputs.size() &&
               !AnswerKey(*own, **expected, {}, loosenessBetweenKernels).check(runner);
    });
}

} // namespace

std::vector<Rival> rivalsOfLastRun(Runner& runner, const AnalysisPtr& baseline) {
    const AnalysisPtr own = runner.lastRun();
    std::vector<Rival> rivals;
    if (baseline)
        rivals.push_back({"the baseline", baseline});
    if (!own || own->fusedPaths.empty())
        return rivals;
    if (const auto chain = unfusedChain(*own, runner, runner.device().id))
        rivals.push_back({"the unfused chain", *chain});
    if (runner.lastRun() != own)
        std::ignore = runner.runBeside(own);
    return rivals;
}

std::string describe(const Duel& duel) {
    if (duel.problem.empty())
        return describe(duel.standing, duel.rival);
    return duel.theirs > 0 ? formatText("{}, which takes {}", duel.problem, formatDuration(duel.theirs)) : duel.problem;
}

Runner::Answer<std::vector<std::vector<double>>> race(Runner& runner, const std::vector<AnalysisPtr>& contenders,
                                                      double seconds, const std::function<bool()>& shouldYield) {
    constexpr size_t mostRounds = 100;
    constexpr double mostSeconds = 15, quickMicroseconds = 1000;
    const size_t count = contenders.size();
    std::vector<std::vector<double>> rounds(count);
    for (const Stopwatch stopwatch;;) {
        for (size_t turn = 0; turn < 2 * count; ++turn) { // there and back, so that no place in the order is favoured
            const size_t index = turn < count ? turn : 2 * count - 1 - turn;
            const bool isQuick =
                runner.device().info.isGpu && !rounds[index].empty() && rounds[index].back() < quickMicroseconds;
            const auto time = takeTurn(runner, contenders[index], isQuick ? 5 : 1);
            if (!time)
                return std::unexpected(time.error());
            rounds[index].push_back(*time);
        }
        const double spent = stopwatch.milliseconds() / 1000;
        if (rounds[0].size() >= mostRounds ||
            spent >= (rounds[0].size() < 2 * leastRoundsToTell ? mostSeconds : seconds))
            return rounds;
        if (shouldYield && shouldYield())
            return std::unexpected(Fault{cancelledCode, ""});
    }
}

Runner::Answer<Duel> duel(Runner& runner, const Rival& rival, const std::function<bool()>& shouldYield) {
    const AnalysisPtr own = runner.lastRun();
    const auto isAlike = givesSameOutputs(runner, own, rival.layer);
    const auto rounds = isAlike.and_then(
        [&](bool) { return race(runner, {own, rival.layer}, StoppingRule::report.leastSeconds, shouldYield); });
    if (rounds)
        return Duel{rival.name, *isAlike ? compareRounds((*rounds)[0], (*rounds)[1]) : Standing(),
                    Distribution((*rounds)[0]).median(), Distribution((*rounds)[1]).median(),
                    *isAlike ? "" : "not the same output as " + rival.name};
    if (rounds.error().code == cancelledCode)
        return std::unexpected(rounds.error());
    return runner.runBeside(own).transform([&](const message::RunReport&) {
        return Duel{.rival = rival.name,
                    .problem = formatText("{} cannot run: {}", rival.name, rounds.error().message)};
    });
}

} // namespace ls
