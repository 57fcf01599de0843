#include "core/verify/verify.h"

#include "core/text/strings.h"
#include "core/verify/draw.h"
#include "core/verify/kept_cases.h"
#include "core/verify/shrink.h"
#include "core/verify/words.h"

#include <set>

namespace ls {
namespace {

using Verdict = Trial::Verdict;

std::unique_ptr<Runner> makeRunner(const VerifyRequest& request) {
    auto runner = std::make_unique<Runner>();
    // PoCL would otherwise compile again for each size of group. That serves speed, which is not in question here.
    runner->launcher.command = {"env", "POCL_WORK_GROUP_SPECIALIZATION=0"};
    runner->timeoutSeconds = request.timeoutSeconds;
    runner->shouldCancel = request.shouldCancel;
    return runner;
}

class Verification {
public:
    Verification(Subject subject, Runner& runner, const VerifyRequest& request, VerifyOutcome& outcome)
        : subject_(std::move(subject)), example_(*subject_.example()), runner_(runner), request_(request),
          outcome_(outcome), evidence_(example_.scope.outputs.size()) {}

    void run() {
        auto stored = request_.expected.empty() ? readKeptCases(example_)
                                                : std::vector(1, StoredCase{"", example_.overrides, request_.expected});
        if (!stored)
            return report(stored.error());
        if (!chooseOracle(!stored->empty()))
            return;
        Examiner examiner(runner_, outcome_.device->id, oracle_.get());
        for (const StoredCase& each : *stored) {
            if (!tryStored(examiner, each))
                return;
        }
        const bool draws = oracle_ && request_.expected.empty();
        const auto stated = draws ? subject_.statedCases(outcome_.diagnostics) : std::vector<TestCase>();
        const int keptCases = outcome_.cases;
        if (draws && !tryDrawn(examiner, stated))
            return;
        if (chain_) {
            outcome_.cases = keptCases; // the same ones again
            if (Examiner second(runner_, outcome_.device->id, chain_.get()); !tryDrawn(second, stated))
                return;
        }
        checkTheCheck();
    }

private:
    struct Evidence {
        bool zerosWouldFail = false, expectsOnlyZeros = true;
    };

    void report(Failure failure) { outcome_.diagnostics.push_back(errorAt(nullptr, {}, std::move(failure))); }

    bool chooseOracle(bool hasStoredCases) {
        if (!request_.otherDeviceId.empty()) {
            auto other = makeRunner(request_);
            const auto device = other->findDevice(request_.otherDeviceId);
            if (!device || device->id == outcome_.device->id) {
                report(device ? Failure{code::usage, "a device cannot be compared with itself"} : device.error());
                return false;
            }
            oracle_ = makeDeviceOracle(subject_, std::move(other), *device);
        } else if (!request_.otherValues.empty()) {
            oracle_ = makeSettingsOracle(subject_, runner_, request_.otherValues);
        } else if (example_.reference && request_.expected.empty()) {
            oracle_ = makePythonOracle(example_, request_.shouldCancel);
            const auto isThere = [](const std::filesystem::path& path) { return stampOf(path).has_value(); };
            if (!example_.fusedPaths.empty() && std::ranges::all_of(example_.fusedPaths, isThere))
                chain_ = makeChainOracle(runner_, outcome_.device->id);
        } else if (!example_.fusedPaths.empty() && request_.expected.empty()) {
            oracle_ = makeChainOracle(runner_, outcome_.device->id);
        } else if (!hasStoredCases) {
            outcome_.diagnostics.push_back(
                errorAt(example_.file->source, example_.file->root->nameSpan,
                        {code::incomplete, "there is nothing to compare with: give the layer a <Reference>, or name "
                                           "stored arrays or another device"}));
            return false;
        }
        outcome_.authority = oracle_ ? oracle_->name() + (chain_ ? " and " + chain_->name() : "") : "the stored arrays";
        return true;
    }

    bool tryStored(Examiner& examiner, const StoredCase& stored) {
        for (const std::string& key : stored.unknownSettings)
            outcome_.diagnostics.push_back(warningAt(
                example_.file->source, example_.file->root->nameSpan,
                {code::skippedCheck,
                 formatText("the kept case '{}' sets '{}', which the layer lacks; rename or remove it in its case.json",
                            stored.name, key)}));
        const AnalysisPtr analysis = subject_.analyseWith(stored.overrides);
        auto expected = loadExpected(stored, *analysis);
        if (!expected) {
            report(expected.error());
            return false;
        }
        Trial trial = examiner.examine(nullptr, analysis, std::move(*expected));
        if (count(trial))
            return true;
        conclude({caseOf(*analysis), trial, trial.mismatch, trial.mismatch ? whereWrong(*trial.mismatch) : "", true},
                 stored.name.empty() ? "" : formatText("in the kept case '{}'", stored.name));
        return false;
    }

    bool tryDrawn(Examiner& examiner, const std::vector<TestCase>& stated) {
        CaseDrawer drawer(subject_, stated, request_.seed);
        std::vector<TestCase> tried;
        std::set<std::string> programDigests;
        for (int index = 0; index < request_.cases; ++index) {
            progress(index);
            const bool isStated = index < std::ssize(stated);
            const TestCase testCase = isStated ? stated[index] : drawer.draw(index, request_.cases);
            if (std::ranges::contains(tried, testCase))
                continue;
            tried.push_back(testCase);
            const AnalysisPtr analysis = subject_.prepare(testCase);
            if (!isStated && analysis->plan && !admitProgram(analysis->plan->programs[0], programDigests))
                tried.pop_back();
            else if (!runCase(examiner, testCase, analysis, index == 0))
                return false;
        }
        if (!extraCases_)
            extraCases_ = request_.findExtraCases ? request_.findExtraCases() : std::vector<TestCase>();
        for (const TestCase& testCase : *extraCases_) {
            if (std::ranges::contains(tried, testCase))
                continue;
            tried.push_back(testCase);
            if (!runCase(examiner, testCase, subject_.prepare(testCase), false))
                return false;
        }
        return true;
    }

    /// False if verifying ends here.
    bool runCase(Examiner& examiner, const TestCase& testCase, const AnalysisPtr& analysis, bool isExample) {
        Trial trial = examiner.examine(&testCase, analysis);
        if (isExample && trial.verdict == Verdict::Skipped) // a reference must at least know the example
            trial.verdict = Verdict::Aborted;
        if (trial.verdict == Verdict::Skipped && outcome_.skipped++ == 0) {
            firstRefusal_ = trial.diagnostics[0];
            firstRefusal_.notes.push_back("the first was " + describe(testCase, example_));
        }
        if (count(trial))
            return true;
        explain(examiner, testCase, std::move(trial));
        return false;
    }

    bool admitProgram(const Program& program, std::set<std::string>& digests) const {
        const std::string key = digest(program.text);
        if (digests.size() < request_.maxDrawnProgramCount)
            digests.insert(key);
        return digests.contains(key);
    }

    /// False if verifying ends here.
    bool count(const Trial& trial) {
        if (request_.onCasePassed && trial.verdict == Verdict::Passed && !trial.comparisons.empty())
            request_.onCasePassed(*trial.analysis);
        outcome_.cases += trial.verdict == Verdict::Passed || trial.verdict == Verdict::Failed ? 1 : 0;
        for (size_t output = 0; output < trial.comparisons.size(); ++output) {
            evidence_[output].zerosWouldFail |= trial.comparisons[output].zerosWouldFail;
            evidence_[output].expectsOnlyZeros &= trial.comparisons[output].expectsOnlyZeros;
        }
        return trial.verdict == Verdict::Passed || trial.verdict == Verdict::Skipped;
    }

    void explain(Examiner& examiner, const TestCase& testCase, Trial trial) {
        if (trial.verdict == Verdict::Aborted)
            return conclude({.trial = std::move(trial)}, "");
        progress(request_.cases + 1);
        Shrinker shrinker(subject_, examiner, testCase, std::move(trial));
        shrinker.shrink();
        const std::vector<std::string> conditions = shrinker.conditions();
        std::string pattern = shrinker.clearest && shrinker.trial.mismatch ? whereWrong(*shrinker.clearest) : "";
        if (!conditions.empty())
            pattern += formatText("{}when {}", pattern.empty() ? "" : ", ", joinItems(conditions, " and "));
        conclude({shrinker.smallest, std::move(shrinker.trial), std::move(shrinker.clearest), pattern},
                 "smallest failing case: " + describe(shrinker.smallest, example_));
    }

    void conclude(VerifyFailure failure, const std::string& caseNote) {
        Diagnostics diagnostics = failure.trial.diagnostics;
        if (!failure.pattern.empty())
            diagnostics[0].notes.push_back("wrong: " + failure.pattern);
        if (!caseNote.empty() && failure.trial.verdict == Verdict::Failed)
            diagnostics[0].notes.push_back(caseNote);
        outcome_.diagnostics.insert(outcome_.diagnostics.end(), diagnostics.begin(), diagnostics.end());
        if (failure.trial.verdict == Verdict::Failed)
            outcome_.failure = std::move(failure);
    }

    /// Passing means nothing if a kernel that writes only zeros would have passed too.
    void checkTheCheck() {
        for (size_t output = 0; output < evidence_.size(); ++output) {
            const int index = example_.scope.outputs[output];
            const std::string& name = example_.scope.tensors[index].name;
            const Span span =
                example_.reference ? example_.reference->element->tagSpan() : example_.ports[index].element->tagSpan();
            if (evidence_[output].expectsOnlyZeros)
                outcome_.diagnostics.push_back(
                    warningAt(example_.file->source, span,
                              {code::skippedCheck,
                               formatText("every expected value of '{}' was zero, which proves little", name)}));
            else if (!evidence_[output].zerosWouldFail)
                outcome_.diagnostics.push_back(
                    errorAt(example_.file->source, span,
                            {code::mismatch,
                             formatText("the tolerance is so loose that zeros would pass for '{}'; lower rtol or atol",
                                        name)}));
        }
        if (outcome_.skipped == 0)
            return;
        firstRefusal_.severity = Severity::Warning;
        firstRefusal_.code = code::skippedCheck;
        firstRefusal_.message = formatText("{} went unchecked, since the reference raised {}",
                                           counted(outcome_.skipped, "case"), firstRefusal_.message);
        outcome_.diagnostics.push_back(firstRefusal_);
    }

    void progress(int done) const {
        if (request_.onProgress)
            request_.onProgress(done);
    }

    Subject subject_;
    const Analysis& example_;
    Runner& runner_;
    const VerifyRequest& request_;
    VerifyOutcome& outcome_;
    std::unique_ptr<Oracle> oracle_;
    std::unique_ptr<Oracle> chain_; ///< A fused layer that also has a <Reference> must match both.
    std::optional<std::vector<TestCase>> extraCases_;
    std::vector<Evidence> evidence_;
    Diagnostic firstRefusal_;
};

} // namespace

VerifyOutcome verify(const std::filesystem::path& layer, Files files, Overrides overrides,
                     const VerifyRequest& request) {
    const std::unique_ptr<Runner> own = makeRunner(request);
    Runner* const runner = request.runner ? request.runner : own.get();
    const auto device = runner->findDevice(request.deviceId);
    if (device)
        overrides.backend = device->info.backend;
    Subject subject(layer, std::move(files), overrides);
    VerifyOutcome outcome{subject.example()->diagnostics};
    if (!device && subject.example()->plan)
        outcome.diagnostics.push_back(errorAt(nullptr, {}, device.error()));
    if (hasErrors(outcome.diagnostics))
        return outcome;
    outcome.device = *device;
    Verification(std::move(subject), *runner, request, outcome).run();
    return outcome;
}

} // namespace ls
