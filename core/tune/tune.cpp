#include "core/tune/tune.h"

#include "core/run/duel.h"
#include "core/text/strings.h"
#include "core/tune/crew.h"
#include "core/verify/verify.h"

#include <algorithm>
#include <cmath>

namespace ls {
namespace {

constexpr size_t mostFinalists = 6;
constexpr int mostWinnersVerified = 8;
constexpr double finalsSeconds = 0.1;

class Tuning {
public:
    Tuning(std::filesystem::path layer, Files files, const TuneRequest& request, TuneOutcome& outcome)
        : path_(std::move(layer)), files_(std::move(files)), request_(request), outcome_(outcome),
          runner_(makeTuningRunner(request)) {}

    void run(const Overrides& overrides) {
        if (!readLayer(overrides))
            return;
        if (outcome_.layer->reference) // Python starts while the driver does
            oracle_ = makePythonOracle(*outcome_.layer, request_.shouldCancel);
        if (!chooseDevices(overrides))
            return;
        Journal journal(*outcome_.layer, device().info, request_.resumes);
        {
            Crew crew(*subject_, request_, journal, outcome_);
            const auto key = oracle_ ? keyFromReference() : keyFromStart();
            oracle_.reset();
            if (!key)
                return;
            outcome_.authority = key->authority();
            limitHangs();
            enter(TuneStage::Searching);
            crew.search(*runner_, *key);
        }
        runner_->timeoutSeconds = request_.timeoutSeconds;
        chooseWinner(journal);
        if (outcome_.isComplete && !isCancelled())
            journal.discard();
    }

    void enter(TuneStage stage) {
        outcome_.secondsByStage[static_cast<size_t>(std::exchange(stage_, stage))] +=
            std::exchange(inStage_, {}).milliseconds() / 1000;
        if (request_.onStage)
            request_.onStage(stage);
    }

    bool isCancelled() const { return request_.shouldCancel && request_.shouldCancel(); }

private:
    const DeviceEntry& device() const { return outcome_.devices[0]; }

    bool report(Failure failure, bool isAboutLayer = true) {
        const LayerFile& file = *outcome_.layer->file;
        outcome_.diagnostics.push_back(isAboutLayer && file.root
                                           ? errorAt(file.source, file.root->nameSpan, std::move(failure))
                                           : errorAt(nullptr, {}, std::move(failure)));
        return false;
    }

    bool readLayer(const Overrides& overrides) {
        outcome_.layer = subject_.emplace(path_, files_, overrides).example();
        outcome_.diagnostics = outcome_.layer->diagnostics;
        if (!outcome_.layer->plan)
            return false;
        const auto space = Space::of(*outcome_.layer);
        outcome_.space = space.value_or(Space());
        return space || report(space.error());
    }

    bool chooseDevices(Overrides overrides) {
        for (const std::string& id : request_.deviceIds.empty() ? std::vector<std::string>{""} : request_.deviceIds) {
            const auto found = runner_->findDevice(id);
            if (!found)
                return report(found.error(), false);
            if (std::ranges::count(outcome_.devices, found->id, &DeviceEntry::id) == 0)
                outcome_.devices.push_back(*found);
            if (found->info.name != device().info.name || found->info.compiler != device().info.compiler)
                return report({code::usage, formatText("{} and {} differ, so their times cannot be ranked together",
                                                       device().id, found->id)},
                              false);
        }
        overrides.backend = device().info.backend;
        // The search is about the text as it stands now, whatever is saved meanwhile.
        const Analysis layer = analyse(path_, files_, overrides);
        files_.setOpenText(path_, layer.file->source->text());
        for (const SourcePtr& source : layer.kernelSources)
            files_.setOpenText(source->path(), source->text());
        return readLayer(overrides);
    }

    std::optional<AnswerKey> keyFromReference() {
        auto starting =
            std::async(std::launch::async, [&] { return errorsOfRun(*runner_, outcome_.layer, device().id); });
        const auto operands = makeOperands(*outcome_.layer);
        if (!operands)
            return report(operands.error()), std::nullopt;
        const Question question{nullptr, outcome_.layer, *operands};
        const auto expected = oracle_->answer(question);
        if (!expected)
            return outcome_.diagnostics.push_back(expected.error().diagnostic), std::nullopt;
        AnswerKey key(*outcome_.layer, *expected, oracle_->name());
        // The options as they stand may be among the wrong ones, but no option mends a missing device.
        if (const Diagnostics errors = starting.get(); errors.empty()) {
            key.allowFor(*runner_, *oracle_, question, *expected);
            isStartRight_ = !key.check(*runner_);
        } else if (errors[0].code == code::device) {
            return outcome_.diagnostics.push_back(errors[0]), std::nullopt;
        }
        return key;
    }

    std::optional<AnswerKey> keyFromStart() {
        const Diagnostics errors = errorsOfRun(*runner_, outcome_.layer, device().id);
        auto outputs = errors.empty() ? downloadOutputs(*runner_) : std::unexpected(errors[0]);
        if (!outputs) {
            outputs.error().notes.emplace_back("with no <Reference>, the options as they stand must give the answer");
            return outcome_.diagnostics.push_back(outputs.error()), std::nullopt;
        }
        isStartRight_ = true;
        return AnswerKey(*outcome_.layer, *outputs, "the starting options", loosenessBetweenKernels);
    }

    /// What is this far behind the start cannot win, so a hang need not hold the device for the whole time limit.
    void limitHangs() {
        constexpr double hopelessFactor = 200;
        Candidate start;
        if (isStartRight_)
            timeCandidate(*runner_, 0, start);
        if (start.samples > 0)
            runner_->timeoutSeconds =
                std::min(request_.timeoutSeconds,
                         std::ceil(hopelessFactor * start.microseconds / 1e6) + (device().info.isGpu ? 0 : 4));
    }

    void chooseWinner(Journal& journal) {
        for (int attempt = 0; attempt < mostWinnersVerified && !isCancelled(); ++attempt) {
            enter(TuneStage::Finals);
            if (const auto fault = holdFinals(); fault && fault->code == code::device) {
                outcome_.finalists.clear();
                outcome_.isComplete = false;
                report({fault->code, fault->message}, false);
                return;
            }
            if (outcome_.finalists.empty())
                break;
            enter(TuneStage::Verifying);
            const VerifyOutcome verified = verifyWith(outcome_.finalists[0].values);
            if (!verified.failure) {
                outcome_.diagnostics = verified.diagnostics;
                outcome_.verifiedCases = verified.cases;
                if (!hasErrors(verified.diagnostics))
                    outcome_.winner = outcome_.finalists[0];
                return;
            }
            Candidate& failed = *std::ranges::find(outcome_.tried, outcome_.finalists[0].point, &Candidate::point);
            failed.rejection = firstError(verified.diagnostics);
            failed.rejection->message +=
                formatText(" (in verify: {})", describe(verified.failure->smallest, *outcome_.layer));
            journal.add(failed);
        }
        reportNoWinner();
    }

    void reportNoWinner() {
        outcome_.finalists.clear();
        const auto rejected =
            std::ranges::find_if(outcome_.tried, [](const Candidate& c) { return c.rejection.has_value(); });
        if (rejected == outcome_.tried.end())
            report({code::requirement, "no combination of the tune values meets the layer's <Require> rules"});
        else
            report({rejected->rejection->code, formatText("there is no winner; with {}: {}", describe(rejected->values),
                                                          rejected->rejection->message)});
    }

    Overrides overridesWith(const Values& values) const {
        Overrides overrides = outcome_.layer->overrides;
        overrides.values.insert(values.begin(), values.end());
        return overrides;
    }

    std::vector<Finalist> leaders() const {
        std::vector<Finalist> passed;
        for (const Candidate& candidate : outcome_.tried) {
            if (!candidate.rejection)
                passed.push_back({candidate.point, candidate.values, candidate.microseconds});
        }
        std::ranges::stable_sort(passed, {}, &Finalist::microseconds);
        const auto start = std::ranges::find(passed, outcome_.space.start, &Finalist::point);
        if (start != passed.end() && start - passed.begin() >= std::ptrdiff_t{mostFinalists})
            std::swap(*start, passed[mostFinalists - 1]);
        passed.resize(std::min(passed.size(), mostFinalists));
        return passed;
    }

    /// Leaves the finalists in order, the one to be verified first.
    std::optional<Fault> holdFinals() {
        std::vector<Finalist>& finalists = outcome_.finalists = leaders();
        std::vector<AnalysisPtr> contenders(finalists.size());
        std::ranges::transform(finalists, contenders.begin(), [&](const Finalist& finalist) {
            return subject_->analyseWith(overridesWith(finalist.values));
        });
        const size_t start = std::ranges::find(finalists, outcome_.space.start, &Finalist::point) - finalists.begin();
        if (isStartRight_ && !outcome_.space.start)
            contenders.push_back(outcome_.layer);
        const auto rounds = finalists.empty() ? std::unexpected(Fault())
                                              : race(*runner_, contenders, finalsSeconds, request_.shouldCancel);
        for (size_t index = 0; rounds && index < finalists.size(); ++index) {
            finalists[index].microseconds = Distribution((*rounds)[index]).median();
            if (start < contenders.size()) {
                finalists[index].standing = compareRounds((*rounds)[index], (*rounds)[start]);
                outcome_.startMicroseconds = Distribution((*rounds)[start]).median();
            }
        }
        // The options change only for a gain that shows.
        std::ranges::stable_sort(finalists, {}, [&](const Finalist& each) {
            const bool gains = each.standing && each.standing->verdict == Standing::Verdict::Faster;
            return std::pair(gains ? 0 : each.point == outcome_.space.start ? 1 : 2, each.microseconds);
        });
        return rounds ? std::nullopt : std::optional(rounds.error());
    }

    VerifyOutcome verifyWith(const Values& values) {
        VerifyRequest request{
            .deviceId = device().id, .timeoutSeconds = request_.timeoutSeconds, .shouldCancel = request_.shouldCancel};
        for (const Setting& option : outcome_.layer->settings) {
            if (!outcome_.layer->reference && values.contains(option.key()))
                request.otherValues[option.key()] = option.text;
        }
        if (device().info.isGpu) // a new context and its kernels would take longer than the cases
            request.runner = runner_.get();
        return verify(path_, files_, overridesWith(values), request);
    }

    std::filesystem::path path_;
    Files files_;
    const TuneRequest& request_;
    TuneOutcome& outcome_;
    std::unique_ptr<Runner> runner_;
    std::optional<Subject> subject_;
    std::unique_ptr<Oracle> oracle_;
    bool isStartRight_ = false;
    TuneStage stage_ = TuneStage::Preparing;
    Stopwatch inStage_;
};

} // namespace

size_t TuneOutcome::rejected() const {
    return std::ranges::count_if(tried, [](const Candidate& candidate) { return candidate.rejection.has_value(); });
}

bool TuneOutcome::improves() const {
    return winner && winner->point != space.start &&
           (!winner->standing || winner->standing->verdict == Standing::Verdict::Faster);
}

TuneOutcome tune(const std::filesystem::path& layer, Files files, const Overrides& overrides,
                 const TuneRequest& request) {
    const Stopwatch stopwatch;
    TuneOutcome outcome;
    Tuning tuning(layer, std::move(files), request, outcome);
    tuning.run(overrides);
    tuning.enter(TuneStage::Verifying); // closes the account of the last stage
    if (tuning.isCancelled() && !outcome.winner) {
        outcome.finalists.clear();
        outcome.diagnostics = {errorAt(nullptr, {}, {code::incomplete, "the search was stopped; tune again to go on"})};
    }
    outcome.seconds = stopwatch.milliseconds() / 1000;
    return outcome;
}

} // namespace ls
