#include "widgets/tune/tuning_panel.h"

#include "core/text/strings.h"
#include "core/tune/tune_records.h"
#include "widgets/theme/theme.h"
#include "widgets/timing/timing_view.h"
#include "widgets/tune/search_plot.h"

#include <QComboBox>
#include <QProgressBar>
#include <QPushButton>
#include <QToolButton>

namespace ls {

TuningPanel::TuningPanel(Session& session)
    : session_(session), start_(new QPushButton("Tune")), stop_(new QPushButton("Stop")),
      apply_(new QPushButton("Apply")), budget_(makeComboBox("Time budget")), progress_(new QProgressBar),
      export_(makeToolButton(icon("download"), "Export the candidates as JSON or CSV")), verdict_(makeNote()),
      detail_(makeNote()), layout_(makePanelLayout(this)) {
    setTone(start_, "primary");
    budget_->addItem("Usual time");
    for (const auto& [title, seconds] :
         {std::pair{"10 seconds", 10}, {"1 minute", 60}, {"10 minutes", 600}, {"1 hour", 3600}})
        budget_->addItem(title, seconds);
    budget_->setToolTip(qt(formatText("Usually up to {} combinations are all tried, and more are searched for {:g} s",
                                      smallSpace, defaultBudgetSeconds)));
    progress_->setTextVisible(false);
    verdict_->setObjectName("tuningVerdict");
    detail_->setObjectName("tuningDetail");
    QHBoxLayout* header = makeRow({start_, stop_, budget_, progress_, nullptr, apply_, export_});
    header->setStretchFactor(progress_, 100);
    layout_->addLayout(header);
    layout_->addWidget(verdict_);
    layout_->addWidget(detail_);
    layout_->addStretch();
    setFocusProxy(start_);

    connect(start_, &QPushButton::clicked, this, &TuningPanel::start);
    connect(stop_, &QPushButton::clicked, this, [this] { job_.stop(); });
    connect(apply_, &QPushButton::clicked, this, &TuningPanel::applyWinner);
    connect(export_, &QToolButton::clicked, this, &TuningPanel::exportResults);
    session.onOtherLayer(this, [this] { showIdle(); });
    connect(&session, &Session::trustChanged, this, &TuningPanel::showIdle);
    showIdle();
}

void TuningPanel::showIdle() {
    job_.cancel();
    outcome_.reset();
    delete std::exchange(plot_, nullptr);
    showRunning(false);
    say({}, "",
        "Tune tries the values of options such as <Option name=\"tile\" type=\"int\" tune=\"8,16,32\"/>, checks each "
        "result, and writes the fastest into the layer.");
}

void TuningPanel::showRunning(bool isRunning) {
    start_->setVisible(!isRunning);
    start_->setText(outcome_ && !outcome_->isComplete && !outcome_->tried.empty() ? "Resume" : "Tune");
    budget_->setVisible(!isRunning);
    stop_->setVisible(isRunning);
    progress_->setVisible(isRunning);
    progress_->setValue(0);
    export_->setVisible(outcome_ && !outcome_->tried.empty());
    apply_->hide();
}

void TuningPanel::say(const QString& verdict, const char* tone, const QString& detail) {
    verdict_->setText(verdict);
    verdict_->setVisible(!verdict.isEmpty());
    setTone(verdict_, tone);
    detail_->setText(detail);
}

void TuningPanel::start() {
    showIdle();
    if (const QString obstacle = obstacleToRunning(session_); !obstacle.isEmpty())
        return say(obstacle, "warning", {});
    TuneRequest request{.deviceIds = {session_.device()->id},
                        .timeoutSeconds = session_.timeoutSeconds,
                        .shouldCancel = job_.shouldCancel()};
    if (budget_->currentIndex() > 0)
        request.budgetSeconds = budget_->currentData().toDouble();
    request.onCandidate = [this](const Candidate& candidate, double share) {
        job_.post([=, this] { showCandidate(candidate, share); });
    };
    request.onStage = [this](TuneStage stage) {
        constexpr std::array names{"", "Searching…", "Timing the finalists…", "Verifying the winner…"};
        job_.post([=, this] { verdict_->setText(names[static_cast<size_t>(stage)]); });
    };
    tried_ = rejected_ = 0;
    showRunning(true);
    say("Working out the right answer…", "", {});
    job_.start([this, request, layer = session_.layerPath(), files = session_.files(),
                overrides = session_.analysis()->overrides]() -> Delivery {
        return [this, outcome = tune(layer, files, overrides, request)] { showOutcome(outcome); };
    });
}

void TuningPanel::showCandidate(const Candidate& candidate, double share) {
    if (!plot_)
        layout_->insertWidget(1, plot_ = new SearchPlot, 100);
    plot_->add(candidate);
    ++tried_;
    rejected_ += candidate.rejection ? 1 : 0;
    progress_->setValue(static_cast<int>(100 * std::min(share, 1.0)));
    const Candidate* best = plot_->best();
    detail_->setText(qt(formatText(
        "{} tried, {} rejected{}", tried_, rejected_,
        best ? formatText("; best {} with {}", formatDuration(best->microseconds), describe(best->values)) : "")));
}

void TuningPanel::showOutcome(const TuneOutcome& outcome) {
    outcome_ = outcome;
    showRunning(false);
    const QString summary = outcome.tried.empty() ? "" : qt(summaryOf(outcome));
    if (plot_)
        plot_->showFinal(outcome);
    if (!outcome.winner) {
        const Diagnostic& cause = *std::ranges::min_element(outcome.diagnostics, {}, &Diagnostic::severity);
        return say(qt(cause.message), cause.code == code::incomplete ? "warning" : "error", summary);
    }
    const std::string winner =
        formatText("{}: {}.", describe(outcome.winner->values), describe(*outcome.winner, outcome));
    if (!outcome.improves())
        return say(qt("Nothing beats the layer's options. " + winner), "", summary);
    say(qt(winner), "good", summary);
    if (session_.hasSameText(*outcome.layer))
        return applyWinner();
    apply_->show();
    detail_->setText(summary + " The text has changed since, so it is not applied.");
}

void TuningPanel::applyWinner() {
    session_.commit({outcome_->winner->values.begin(), outcome_->winner->values.end()});
    apply_->hide();
    detail_->setText(qt(summaryOf(*outcome_)) + " Verified and applied; Undo takes it back.");
}

void TuningPanel::exportResults() {
    if (outcome_ && !outcome_->tried.empty())
        ls::exportResults(this, session_.layerPath().parent_path() / "tuning",
                          [&](const std::filesystem::path& path) { return saveTuning(path, *outcome_); });
}

} // namespace ls
