#include "core/tune/survey.h"

#include "core/layer/sweep.h"
#include "core/tune/tryout.h"

#include <algorithm>

namespace ls {
namespace {

constexpr StoppingRule::Budget surveyBudget{10, 0.1, 0.5};

AnalysisPtr resized(Subject& subject, const SweepTarget& axis, int64_t length) {
    const std::vector<int>& inputs = subject.example()->scope.inputs;
    TestCase testCase = caseOf(*subject.example());
    testCase.data = DataKind::Signed;
    for (size_t input = 0; input < inputs.size(); ++input) {
        if (std::ranges::count(axis.inputs, inputs[input]) == 0)
            continue;
        if (subject.isPinned(input))
            return nullptr;
        testCase.shapes[input][axis.item] = length;
    }
    const AnalysisPtr layer = subject.prepare(testCase);
    return layer->plan ? layer : nullptr;
}

/// Nothing if it was cancelled.
std::optional<Measurement> measureOne(Runner& runner, std::string label, const AnalysisPtr& layer,
                                      const DeviceEntry& device) {
    Measurement measurement{std::move(label), layer, device};
    const RunOutcome outcome = layer->plan ? runner.run(layer, device.id) : RunOutcome{layer->diagnostics, {}};
    std::optional<Failure> failure = firstError(outcome.report ? runner.check().diagnostics : outcome.diagnostics);
    if (!failure) {
        measurement.compileMilliseconds = outcome.report->compileMilliseconds;
        if (auto timing = timeLastRun(runner, surveyBudget, runner.shouldCancel))
            measurement.timing = std::move(*timing);
        else
            failure = {timing.error().code, timing.error().message};
    }
    measurement.problem = failure ? failure->message : "";
    return runner.shouldCancel && runner.shouldCancel() ? std::nullopt : std::optional(measurement);
}

} // namespace

std::vector<std::string> growableAxes(Subject& subject) {
    std::vector<SweepTarget> targets = sweepTargets(*subject.example());
    std::ranges::stable_sort(targets, std::greater(), &SweepTarget::current);
    std::vector<std::string> labels;
    for (const SweepTarget& target : targets) {
        if (!target.inputs.empty() && target.current > 0 && resized(subject, target, 2 * target.current))
            labels.push_back(target.label);
    }
    return labels;
}

void surveySizes(Runner& runner, Subject& subject, const DeviceEntry& device, const std::string& axis,
                 const OnMeasured& onMeasured) {
    constexpr double patienceMicroseconds = 1e5;
    const std::vector<SweepTarget> targets = sweepTargets(*subject.example());
    const SweepTarget& target = *std::ranges::find(targets, axis, &SweepTarget::label);
    const int64_t mostBytes = std::min<int64_t>(device.info.memoryBytes / 4, device.info.isGpu ? 4LL << 30 : 1 << 30);
    for (int doublings = -6; doublings <= 4; ++doublings) {
        const int64_t length = doublings < 0 ? target.current >> -doublings : target.current << doublings;
        const AnalysisPtr layer = length > 0 ? resized(subject, target, length) : nullptr;
        if (!layer || (doublings > 0 && bytesOf(*layer->plan) > mostBytes))
            continue;
        const auto measurement = measureOne(runner, toText(length), layer, device);
        if (!measurement)
            return;
        onMeasured(*measurement);
        if (doublings >= 0 && (!measurement->timing || measurement->timing->cold.times.median() > patienceMicroseconds))
            return;
    }
}

void surveyTargets(Runner& runner, Subject& subject, const std::vector<DeviceEntry>& devices,
                   const OnMeasured& onMeasured) {
    for (const DeviceEntry& device : devices) {
        for (const ElementType type : subject.example()->types) {
            TestCase testCase = caseOf(*subject.example());
            testCase.type = type;
            const AnalysisPtr layer = subject.prepare(testCase, device.info.backend);
            if (layer->plan && !runsOn(layer->plan->programs[0].language, device.info.backend))
                continue;
            const auto measurement = measureOne(runner, formatText("{} {}", device.id, typeName(type)), layer, device);
            if (!measurement)
                return;
            onMeasured(*measurement);
        }
    }
}

} // namespace ls
