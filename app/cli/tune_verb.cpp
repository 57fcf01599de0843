#include "app/cli/verbs.h"

#include "core/measure/stopwatch.h"
#include "core/text/strings.h"
#include "core/tune/tune_records.h"

#include <QCoreApplication>

#include <unistd.h>

#include <atomic>
#include <cmath>
#include <csignal>
#include <cstdio>

namespace ls {
namespace {

std::atomic<bool> isInterrupted = false;

/// One line on a terminal, rewritten as candidates come.
class ProgressLine {
public:
    ~ProgressLine() { show(""); }

    void add(const Candidate& candidate, double share) {
        ++tried_;
        best_ = candidate.rejection ? best_ : std::min(best_, candidate.microseconds);
        if (tried_ > 1 && sinceShown_.milliseconds() < 100)
            return;
        sinceShown_ = {};
        show(formatText("{:3.0f}%  {} tried{}", 100 * std::min(share, 1.0), tried_,
                        best_ < HUGE_VAL ? ", best " + formatDuration(best_) : ""));
    }

    static void show(std::string_view text) {
        if (isatty(STDERR_FILENO))
            std::fprintf(stderr, "\r\x1b[K%.*s", static_cast<int>(text.size()), text.data());
    }

private:
    size_t tried_ = 0;
    double best_ = HUGE_VAL;
    Stopwatch sinceShown_;
};

TuneOutcome tuneInterruptibly(const Invocation& invocation) {
    ProgressLine progress;
    TuneRequest request = invocation.tune;
    if (request.deviceIds.empty())
        request.deviceIds = {invocation.device};
    request.timeoutSeconds = invocation.timeoutSeconds;
    request.shouldCancel = [] { return isInterrupted.load(); };
    request.onCandidate = [&](const Candidate& candidate, double share) { progress.add(candidate, share); };
    request.onStage = [](TuneStage stage) {
        if (stage >= TuneStage::Finals)
            ProgressLine::show(stage == TuneStage::Finals ? "Timing the finalists" : "Verifying the winner");
    };
    for (const int signal : {SIGINT, SIGTERM})
        std::signal(signal, [](int) { isInterrupted = true; });
    return tune(invocation.file, {}, invocation.overrides, request);
}

void reportSearch(const TuneOutcome& outcome, Report& report) {
    constexpr size_t mostRejections = 5;
    report.line("{} ({}) on {}, {}", outcome.layer->name, typeName(outcome.layer->type), outcome.devices[0].id,
                outcome.devices[0].info.name);
    report.line("{} Each was checked against {}.", summaryOf(outcome), outcome.authority);
    size_t shown = 0;
    for (const Candidate& candidate : outcome.tried) {
        if (candidate.rejection && shown++ < mostRejections)
            report.line("  rejected {}: {} [{}]", describe(candidate.values), candidate.rejection->message,
                        candidate.rejection->code);
    }
    if (shown > mostRejections)
        report.line("  and {} more; --save lists them all", shown - mostRejections);
    for (const Finalist& finalist : outcome.finalists)
        report.line("  {}: {}", describe(finalist.values), describe(finalist, outcome));
    if (outcome.winner)
        report.line("Best: {}. It passed verify in {}.", describe(outcome.winner->values),
                    counted(outcome.verifiedCases, "case"));
    if (outcome.winner && !outcome.isComplete)
        report.line("Not every combination was timed; tune again to go on.");
}

Result<void> applyWinner(const TuneOutcome& outcome) {
    const Source& source = *outcome.layer->file->source;
    auto file = readText(source.path());
    if (!file)
        return failureOf(file);
    if (file->text != source.text())
        return fail(code::badFile, "'{}' changed during the search, so the winner was not written",
                    source.path().string());
    std::vector<TextEdit> edits;
    for (const Setting& option : outcome.layer->settings) {
        if (const auto won = outcome.winner->values.find(option.key()); won != outcome.winner->values.end())
            edits.push_back(setAttribute(*option.element, "value", won->second));
    }
    file->text = withEdits(file->text, edits);
    return writeText(source.path(), *file);
}

} // namespace

void tuneVerb(const Invocation& invocation, Report& report) {
    int noArguments = 0;
    const QCoreApplication application(noArguments, nullptr); // for the process of the reference
    const TuneOutcome outcome = tuneInterruptibly(invocation);
    report.add(outcome.diagnostics);
    report.json.update(tuningJson(outcome, false));
    if (outcome.authority.empty())
        return;
    reportSearch(outcome, report);
    if (!invocation.resultsFile.empty())
        report.addWritten(invocation.resultsFile, saveTuning(invocation.resultsFile, outcome));
    if (outcome.improves() && invocation.appliesWinner)
        report.addWritten(invocation.file, applyWinner(outcome));
    else if (outcome.winner)
        report.line("{}",
                    outcome.improves() ? "--apply writes it into the layer." : "The layer's options are as good.");
}

} // namespace ls
