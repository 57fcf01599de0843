#include "widgets/session/session.h"

#include "core/run/lengths.h"
#include "core/simplegpu/simple_gpu.h"
#include "core/text/strings.h"
#include "widgets/session/places.h"

#include <QGuiApplication>
#include <QWindow>

#include <algorithm>

namespace ls {
namespace {

constexpr int typingPauseMilliseconds = 120;

/// Follows a diagnostic through the edits since it was made, taking them as one changed stretch.
void relocate(Diagnostic& diagnostic, const SourcePtr& now) {
    const std::string &before = diagnostic.source->text(), &after = now->text();
    const Span changed = differenceBetween(before, after).span;
    const auto moved = [&](size_t offset) {
        return offset <= changed.begin ? offset
               : offset >= changed.end ? offset + after.size() - before.size()
                                       : changed.begin;
    };
    diagnostic.span = {moved(diagnostic.span.begin), moved(diagnostic.span.end)};
    if (before != after)
        diagnostic.fix.reset();
    diagnostic.source = now;
}

bool wasStopped(const Diagnostics& diagnostics) {
    return !diagnostics.empty() && diagnostics[0].code == cancelledCode;
}

} // namespace

Session::Session() : engine_(listener()) {
    typingPause_.setSingleShot(true);
    typingPause_.setTimerType(Qt::PreciseTimer);
    typingPause_.setInterval(typingPauseMilliseconds);
    connect(&typingPause_, &QTimer::timeout, this, [this] { considerRunning(false); });
    connect(qGuiApp, &QGuiApplication::focusWindowChanged, this, &Session::updateTrust);
}

Engine::Listener Session::listener() {
    const auto post = [this](Delivery delivery) {
        QMetaObject::invokeMethod(this, std::move(delivery), Qt::QueuedConnection);
    };
    const auto setSubmittedState = [this](uint64_t revision, message::Stage stage) {
        if (revision != revision_ || stage == message::Stage::Working)
            return;
        const bool isShown = state_ == stateOfSubmitted_;
        stateOfSubmitted_ = stage == message::Stage::Compiling ? RunState::Compiling : RunState::Running;
        setState(isShown ? stateOfSubmitted_ : state_);
    };
    const auto setCatalog = [this](const Catalog& catalog) {
        catalog_ = catalog;
        chooseDevice(deviceId_);
    };
    const auto setTiming = [this](const TimingResult& result) {
        if (result.revision != revision_)
            return;
        timing_ = result;
        emit timingChanged();
    };
    return {
        [=, this](const Catalog& catalog) { post([=, this] { setCatalog(catalog); }); },
        [=, this](uint64_t revision, message::Stage stage) { post([=, this] { setSubmittedState(revision, stage); }); },
        [=, this](const Engine::Request& request, const RunOutcome& outcome) {
            post([=, this] { onRan(request, outcome); });
        },
        [=, this](uint64_t revision, const CheckOutcome& outcome) {
            post([=, this] { onChecked(revision, outcome); });
        },
        [=, this](uint64_t revision, const Timing& timing, bool isFinal) {
            post([=, this] { setTiming({timing, isFinal, revision}); });
        },
        [=, this](uint64_t revision, const Delivery& delivery) {
            post([=, this] {
                if (revision >= firstRevisionOfLayer_ && result_)
                    delivery();
            });
        },
    };
}

void Session::open(const std::filesystem::path& layer) {
    close();
    load(layer, false);
    addRecentLayer(layerPath_);
}

void Session::present(const std::filesystem::path& layer, const Session* editing, bool hasConsent) {
    close();
    if (editing) {
        files_ = editing->files_;
        timeoutSeconds = editing->timeoutSeconds;
    }
    if (editing && editing->layerPath_ == layer)
        overrides_ = editing->overrides_;
    presentedValues_ = overrides_.values;
    load(layer, hasConsent);
}

void Session::load(const std::filesystem::path& layer, bool hasConsent) {
    layerPath_ = std::filesystem::absolute(layer).lexically_normal();
    hasConsent_ = hasConsent;
    isTrusted_ = hasConsent || ls::isTrusted(layerPath_);
    reanalyse();
    emit opened();
    if (catalog_)
        emit devicesChanged();
    analyseNow(false);
    emit resultChanged();
    emit timingChanged();
}

void Session::close() {
    layerPath_.clear();
    files_ = {};
    overrides_ = {.backend = overrides_.backend};
    selection_ = {};
    forgetResults();
}

void Session::forgetResults() {
    engine_.stop();
    typingPause_.stop();
    firstRevisionOfLayer_ = ++revision_;
    submitted_.reset();
    result_.reset();
    timing_.reset();
    runProblems_.clear();
    checkProblems_.clear();
    findings_.clear();
    examined_.reset();
    crashes_ = knownCrashes();
    didLastRunFail_ = false;
}

void Session::setText(const std::filesystem::path& path, std::string text) {
    files_.setOpenText(path, std::move(text));
    refresh();
}

void Session::forgetText(const std::filesystem::path& path) {
    files_.close(path);
}

void Session::refresh() {
    // Queued, since Scintilla reports a change while it is still making it. This still comes before the paint.
    const auto analyseIfDue = [this] {
        updateTrust();
        if (isAnalysisDue_)
            analyseNow(true);
    };
    if (!std::exchange(isAnalysisDue_, true))
        QMetaObject::invokeMethod(this, analyseIfDue, Qt::QueuedConnection);
}

void Session::reanalyse() {
    analysis_ = std::make_shared<Analysis>(analyse(layerPath_, files_, overrides_));
    const auto& openVino = analysis_->simpleGpu;
    // A layer is held by its index, since its name may be what is being typed.
    const bool hasLostLayer = openVino && overrides_.layer != toText(openVino->index);
    // The chosen type gives way when an edit takes it out of the layer's list.
    const bool hasLostType =
        overrides_.type && !analysis_->types.empty() && std::ranges::count(analysis_->types, *overrides_.type) == 0;
    if (hasLostLayer)
        overrides_.layer = toText(openVino->index);
    if (hasLostType)
        overrides_.type.reset();
    if (hasLostLayer || hasLostType)
        analysis_ = std::make_shared<Analysis>(analyse(layerPath_, files_, overrides_));
}

void Session::analyseNow(bool isTyping) {
    isAnalysisDue_ = false;
    if (layerPath_.empty())
        return;
    reanalyse();
    if (examined_ && !hasSameText(*examined_))
        findings_.clear();
    considerRunning(isTyping);
    emit analysed();
    emit problemsChanged();
}

void Session::considerRunning(bool isTyping) {
    typingPause_.stop();
    if (!analysis_->plan)
        setState(RunState::Broken);
    else if (!isTrusted_)
        setState(RunState::Untrusted);
    else if (submitted_ && submitted_->plan == analysis_->plan)
        setState(stateOfSubmitted_);
    else if (!crashes_.empty() && crashes_.contains(keyOf(*analysis_->plan)))
        setState(RunState::Held);
    else if (!isLive_)
        setState(RunState::Paused);
    else if (!isTyping && catalog_)
        submit();
    else
        setState(RunState::Waiting);
    if (isTyping && state_ == RunState::Waiting)
        typingPause_.start();
}

void Session::submit() {
    submitted_ = analysis_;
    engine_.submit({++revision_, analysis_, deviceIdInUse(), timeoutSeconds, baseline()});
    setState(stateOfSubmitted_ = RunState::Running);
}

void Session::rememberCrash(const Analysis& analysis, const Diagnostics& diagnostics) {
    const bool hasCrashed =
        !diagnostics.empty() && (diagnostics[0].code == code::crash || diagnostics[0].code == code::timeout);
    if (!hasCrashed && (crashes_.empty() || !crashes_.contains(keyOf(*analysis.plan))))
        return;
    setKnownCrash(keyOf(*analysis.plan), hasCrashed);
    crashes_ = knownCrashes();
}

void Session::onRan(const Engine::Request& request, RunOutcome outcome) {
    if (request.revision < firstRevisionOfLayer_ || wasStopped(outcome.diagnostics))
        return;
    rememberCrash(*request.analysis, outcome.diagnostics);
    // An older result is still shown, or a drag would show nothing until it ends. Only the newest gets a verdict.
    didLastRunFail_ = !outcome.report;
    if (outcome.report)
        result_ = {withLengths(request.analysis, outcome.report->lengths), std::move(*outcome.report)};
    if (request.revision == revision_) {
        runProblems_ = std::move(outcome.diagnostics);
        if (didLastRunFail_)
            checkProblems_.clear();
        stateOfSubmitted_ = didLastRunFail_ ? RunState::Failed : RunState::Checking;
        considerRunning(typingPause_.isActive());
        emit problemsChanged();
    }
    emit resultChanged();
}

void Session::onChecked(uint64_t revision, const CheckOutcome& outcome) {
    if (revision != revision_ || wasStopped(outcome.diagnostics))
        return;
    checkProblems_ = outcome.diagnostics;
    stateOfSubmitted_ = hasErrors(checkProblems_) ? RunState::Failed : RunState::Passed;
    considerRunning(typingPause_.isActive());
    emit problemsChanged();
}

void Session::setState(RunState state) {
    if (std::exchange(state_, state) != state)
        emit stateChanged();
}

bool Session::isStale() const {
    return state_ <= RunState::Paused || didLastRunFail_;
}

Diagnostics Session::problems() {
    Diagnostics all = analysis_->diagnostics;
    for (const Diagnostics* list : {&runProblems_, &checkProblems_, &findings_}) {
        for (Diagnostic problem : state_ > RunState::Held || list == &findings_ ? *list : Diagnostics()) {
            // A deeper check begins with what the analysis and the run have already said.
            if (list == &findings_ && std::ranges::count(all, problem.message, &Diagnostic::message) > 0)
                continue;
            if (const auto now = problem.source ? files_.text(problem.source->path()) : SourcePtr(); now && *now)
                relocate(problem, *now);
            all.push_back(std::move(problem));
        }
    }
    return all;
}

bool Session::hasSameText(const Analysis& earlier) {
    const auto isSame = [&](const SourcePtr& source) {
        const auto now = files_.text(source->path());
        return now && (*now)->text() == source->text();
    };
    return isSame(earlier.file->source) && std::ranges::all_of(earlier.kernelSources, isSame) &&
           (!earlier.reference || !earlier.reference->source || isSame(earlier.reference->source));
}

void Session::setFindings(const AnalysisPtr& examined, Diagnostics findings) {
    examined_ = examined;
    findings_ = std::move(findings);
    emit problemsChanged();
}

std::string Session::deviceIdInUse() const {
    if (!analysis_ || !analysis_->simpleGpu || backendOfId(deviceId_) == Backend::OpenCL)
        return deviceId_;
    return addressOf(deviceId_).empty() ? "opencl" : formatText("{}/opencl", addressOf(deviceId_));
}

std::optional<DeviceEntry> Session::device() const {
    const auto entry = catalog_ ? catalog_->find(deviceIdInUse()) : fail(code::device, "");
    return entry ? std::optional(*entry) : std::nullopt;
}

void Session::addDevices(const std::vector<DeviceEntry>& devices) {
    std::vector<DeviceEntry>& listed = catalog_.value().devices;
    std::erase_if(listed, [&](const DeviceEntry& each) { return addressOf(each.id) == addressOf(devices.at(0).id); });
    listed.insert(listed.end(), devices.begin(), devices.end());
    chooseDevice(devices.at(0).id);
}

void Session::chooseDevice(const std::string& id) {
    deviceId_ = id;
    const auto chosen = catalog_ ? catalog_->find(id) : fail(code::device, "");
    overrides_.backend = chosen ? chosen->info.backend : Backend::Cuda;
    submitted_.reset();
    emit devicesChanged();
    analyseNow(false);
}

void Session::chooseLayer(size_t index) {
    if (!analysis_->simpleGpu || index == analysis_->simpleGpu->index)
        return;
    forgetResults();
    overrides_ = {.backend = overrides_.backend, .layer = toText(index)};
    reanalyse();
    emit layerChosen();
    analyseNow(false);
    emit resultChanged();
    emit timingChanged();
}

AnalysisPtr Session::baseline() const {
    const auto found = baselines_.find(layerKey());
    return found == baselines_.end() ? nullptr : found->second;
}

void Session::setBaseline(AnalysisPtr baseline) {
    const AnalysisPtr& pinned = baselines_[layerKey()] = std::move(baseline);
    emit baselineChanged();
    if (state_ == RunState::Passed && (!pinned || pinned->plan != analysis_->plan))
        runNow();
}

void Session::trust() {
    trustFolderOf(layerPath_);
    updateTrust();
}

void Session::updateTrust() {
    if (layerPath_.empty() || isTrusted_ == (hasConsent_ || ls::isTrusted(layerPath_)))
        return;
    isTrusted_ = !isTrusted_;
    forgetResults();
    emit trustChanged();
    analyseNow(false);
    emit resultChanged();
    emit timingChanged();
}

void Session::setLive(bool isLive) {
    isLive_ = isLive;
    analyseNow(false);
}

void Session::runNow() {
    updateTrust();
    submitted_.reset();
    analyseNow(false);
    if (state_ == RunState::Paused || state_ == RunState::Held)
        submit();
}

void Session::stop() {
    if (!isBusy())
        return;
    engine_.stop();
    typingPause_.stop();
    ++revision_;
    submitted_ = analysis_;
    setState(stateOfSubmitted_ = RunState::Paused);
}

void Session::setSelection(Span selection) {
    if (std::exchange(selection_, selection) == selection)
        return;
    if (analysis_->simpleGpu && !isAnalysisDue_) {
        const auto& layers = analysis_->simpleGpu->layers;
        const auto after = std::ranges::upper_bound(layers, selection.begin, {}, &SimpleGpuLayer::Entry::begin);
        if (after != layers.begin())
            chooseLayer(after - layers.begin() - 1);
    }
    emit selectionChanged();
}

} // namespace ls
