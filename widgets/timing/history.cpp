#include "widgets/timing/history.h"

#include "core/text/strings.h"

namespace ls {
namespace {

constexpr size_t mostEntries = 100;

std::vector<SourcePtr> sourcesOf(const Analysis& analysis) {
    std::vector<SourcePtr> sources = analysis.kernelSources;
    sources.push_back(analysis.file->source);
    if (analysis.reference && analysis.reference->source)
        sources.push_back(analysis.reference->source);
    return sources;
}

/// The first line that differs, as it reads now.
std::string changeBetween(const Analysis& before, const Analysis& after) {
    const std::vector<SourcePtr> earlier = sourcesOf(before);
    for (const SourcePtr& source : sourcesOf(after)) {
        const auto old = std::ranges::find(earlier, source->path(), &Source::path);
        std::string name = source->path().filename().string();
        if (old == earlier.end())
            return name;
        if ((*old)->text() == source->text())
            continue;
        const size_t at = differenceBetween((*old)->text(), source->text()).span.begin;
        const Span line = source->lineAround(at);
        // A long line starts at the word before the change, which a narrow column would otherwise cut off.
        const size_t word = at > line.begin + 24 ? source->text().rfind(' ', at - 16) : std::string::npos;
        const size_t begin = word != std::string::npos && word > line.begin ? word : line.begin;
        std::string words = singleSpaced(source->text({begin, std::max(begin, line.end)}));
        return words.empty() ? formatText("{}, line {}", name, source->position(at).line) : words;
    }
    return {};
}

} // namespace

History::History(Session& session) : session_(session) {
    session.onOtherLayer(this, [this] {
        log_ = &logs_[session_.layerKey()];
        emit changed();
    });
    connect(&session, &Session::problemsChanged, this, &History::takeVerdict);
    connect(&session, &Session::timingChanged, this, &History::takeTiming);
}

const History::Entry* History::current() const {
    const AnalysisPtr& now = session_.analysis();
    const auto device = session_.device();
    if (!now || !now->plan || !device || !now->overrides.values.empty())
        return nullptr;
    const auto found = std::ranges::find_if(log_->entries, [&](const Entry& entry) {
        return entry.measurement.device.id == device->id && entry.measurement.layer->plan == now->plan;
    });
    return found == log_->entries.end() ? nullptr : &*found;
}

void History::takeVerdict() {
    const AnalysisPtr& now = session_.analysis();
    const bool hasVerdict = session_.state() == RunState::Passed || session_.state() == RunState::Failed;
    if (!hasVerdict || !session_.device() || !now->overrides.values.empty()) // a drag is no edit yet
        return;
    if (!current()) {
        // Half-typed code is not worth going back to, once there is something newer.
        if (!log_->entries.empty() && log_->entries.back().measurement.problem == code::compile) {
            log_->entries.pop_back();
            --log_->lastNumber;
        }
        std::string label = log_->lastRun ? changeBetween(*log_->lastRun, *now) : "as opened";
        if (label.empty())
            label = formatText("{} on {}", typeName(now->type), session_.device()->id);
        log_->entries.push_back({++log_->lastNumber, {std::move(label), now, *session_.device()}});
        if (log_->entries.size() > mostEntries)
            log_->entries.pop_front();
    }
    Measurement& measurement = const_cast<Entry*>(current())->measurement;
    const Diagnostics problems = session_.problems();
    const auto error = std::ranges::find(problems, Severity::Error, &Diagnostic::severity);
    measurement.layer = now;
    measurement.problem = error == problems.end() ? "" : error->code;
    if (measurement.problem != code::compile)
        log_->lastRun = now;
    emit changed();
}

void History::takeTiming() {
    auto* entry = const_cast<Entry*>(current());
    if (!entry || !session_.isTimingCurrent())
        return;
    entry->measurement.timing = session_.timing()->timing;
    entry->measurement.compileMilliseconds = session_.result()->report.compileMilliseconds;
    emit changed();
}

void History::restore(const Entry& entry) {
    const Measurement wanted = entry.measurement; // the edits may add entries
    Files files = session_.files();
    std::vector<assist::FileEdits> edits;
    for (const SourcePtr& source : sourcesOf(*wanted.layer)) {
        if (const auto now = files.text(source->path()); now && (*now)->text() != source->text())
            edits.push_back({*now, {differenceBetween((*now)->text(), source->text())}});
    }
    emit session_.jointEditsRequested(edits);
    if (session_.device() && session_.device()->id != wanted.device.id)
        session_.chooseDevice(wanted.device.id);
    session_.chooseType(wanted.layer->type, wanted.layer->overrides.kernel);
}

} // namespace ls
