#include "app/cli/verbs.h"

#include "core/run/bound.h"
#include "core/run/faults.h"
#include "core/text/strings.h"
#include "core/tune/survey.h"

namespace ls {
namespace {

void reportTiming(const Timing& timing, const DeviceInfo& device, Report& report) {
    for (const auto& [name, series] : {std::pair{"cold", &timing.cold}, {"hot", &timing.hot}}) {
        const Distribution& times = series->times;
        report.line("  {:<4} {} median; quartiles {} to {}, least {}; {}, stopped: {}", name,
                    formatDuration(times.median()), formatDuration(times.quantile(0.25)),
                    formatDuration(times.quantile(0.75)), formatDuration(times.quantile(0)),
                    counted(times.samples.size(), "sample"), series->stopReason);
    }
    for (const LaunchTiming& launch : timing.launches) {
        if (timing.launches.size() > 1 || launch.occupancy)
            report.line("    {} {}{}", launch.entry, formatDuration(launch.microseconds),
                        launch.occupancy ? "; " + describe(*launch.occupancy) : "");
    }
    report.line("  moves {} at {}/s, {:.0f}% of the device's copy speed",
                formatBytes(static_cast<double>(timing.bytes)), formatBytes(timing.bandwidth()),
                100 * timing.shareOfCopy());
    if (timing.flops)
        report.line("  computes at {}, {:.0f}% of its f32 multiply-add speed",
                    formatFlopRate(timing.perSecond(*timing.flops)), 100 * timing.shareOfPeak());
    report.line("  copying the inputs there takes {}, and the outputs back {}",
                formatDuration(timing.uploadMicroseconds), formatDuration(timing.downloadMicroseconds));
    report.line("{}", boundOf(timing, device).sentence);
    for (const Duel& duel : timing.duels)
        report.line("Interleaved: {}{}", describe(duel),
                    duel.problem.empty()
                        ? formatText(", {} against {}", formatDuration(duel.ours), formatDuration(duel.theirs))
                        : "");
    report.json["timing"] = timingJson(timing, device);
}

AnalysisPtr readBaseline(const Invocation& invocation, const Analysis& layer, Report& report) {
    if (invocation.bench.baseline.empty())
        return nullptr;
    Files files;
    auto baseline = std::make_shared<Analysis>(analyse(invocation.bench.baseline, files, layer.overrides));
    report.add(baseline->diagnostics);
    return baseline;
}

void survey(const Invocation& invocation, Runner& runner, std::vector<Measurement>& measurements, Report& report) {
    const Measurement first = measurements[0];
    Subject subject(invocation.file, {}, first.layer->overrides);
    const auto addTo = [&](const char* key) {
        return [&, key](const Measurement& measured) {
            const auto& timing = measured.timing;
            report.line("  {:>14}  {}", measured.label,
                        timing ? formatText("{:>8}  {:3.0f}% of copy speed",
                                            formatDuration(timing->cold.times.median()), 100 * timing->shareOfCopy())
                               : "failed: " + measured.problem);
            report.json[key].push_back(measurementJson(measured));
            measurements.push_back(measured);
        };
    };
    if (invocation.bench.variesSize) {
        const std::vector<std::string> axes = growableAxes(subject);
        const std::string& wanted = invocation.bench.axis;
        const auto axis = std::ranges::find_if(axes, [&](const std::string& label) {
            return wanted.empty() || sameIgnoringCase(label, wanted) || sameIgnoringCase(splitWords(label)[0], wanted);
        });
        if (axis == axes.end())
            return report.add(
                {code::usage, axes.empty() ? "no axis of the inputs can grow"
                                           : formatText("the axes that can grow are '{}'", joinItems(axes, "', '"))});
        report.line("Cold time by {}:", *axis);
        surveySizes(runner, subject, first.device, *axis, addTo("sizes"));
    }
    if (invocation.bench.variesTarget) {
        report.line("Cold time by device and type:");
        Runner everywhere; // the first may have listed one back end alone
        everywhere.timeoutSeconds = invocation.timeoutSeconds;
        surveyTargets(everywhere, subject,
                      everywhere.catalogFor(addressOf(invocation.device)).value_or(Catalog()).devices, addTo("across"));
    }
}

} // namespace

void benchVerb(const Invocation& invocation, Report& report) {
    Runner runner;
    if (!runChecked(invocation, runner, report))
        return;
    const AnalysisPtr layer = runner.lastRun(), baseline = readBaseline(invocation, *layer, report);
    if (report.hasFailed())
        return;
    const auto timing = timeLastRun(runner, StoppingRule::report, {}, rivalsOfLastRun(runner, baseline));
    if (!timing)
        return report.add(diagnose(timing.error(), *layer));
    report.json["setup"] = setupJson(*layer);
    reportTiming(*timing, runner.device().info, report);
    std::vector<Measurement> measurements{{{}, layer, runner.device(), report.json["compile_ms"], *timing}};
    if (invocation.bench.variesSize || invocation.bench.variesTarget)
        survey(invocation, runner, measurements, report);
    if (!invocation.resultsFile.empty())
        report.addWritten(invocation.resultsFile, saveMeasurements(invocation.resultsFile, measurements));
}

} // namespace ls
