#include "widgets/timing/timing_panel.h"

#include "core/text/strings.h"
#include "widgets/theme/theme.h"
#include "widgets/timing/figure_views.h"
#include "widgets/timing/history_view.h"
#include "widgets/timing/survey_views.h"

#include <QButtonGroup>
#include <QStackedWidget>
#include <QToolButton>

namespace ls {
namespace {

/// The pages before this one have nothing to show without a timing.
constexpr int firstOwnView = 3;

} // namespace

TimingPanel::TimingPanel(Session& session)
    : session_(session), empty_(makeNote("The kernel's time appears here once it has run and passed its checks.")),
      median_(makeLabel({}, "figure")), caption_(new ElidedLabel("muted")), badge_(new ElidedLabel),
      pin_(makeToolButton(icon("pin-angle"), "Pin as the baseline")),
      export_(makeToolButton(icon("download"), "Export as JSON or CSV")), buttons_(new QButtonGroup(this)),
      views_(new QStackedWidget) {
    median_->setObjectName("median");
    badge_->setObjectName("standing");
    caption_->setToolTip("Cold: the caches are overwritten before each sample. Hot: launches run back to back.");
    empty_->setAlignment(Qt::AlignCenter);
    pin_->setCheckable(true);
    QHBoxLayout *headline = makeRow({median_, caption_, pin_, export_}), *buttons = makeRow({});
    headline->setStretchFactor(caption_, 1);
    buttons->setSpacing(0);
    addView(new SpreadView(session), "Spread", "The distribution of the times, and what bounds them", buttons);
    addView(new RooflineView(session), "Roofline", "The layer against this device's measured limits", buttons);
    addView(new PartsView(session), "Parts", "Each launch with its occupancy; compile and copy times", buttons);
    addView(new HistoryView(session), "History", "The edits that have been run", buttons);
    addView(new SizesView(session), "Sizes", "Time against input size", buttons);
    addView(new TargetsView(session), "Devices", "The layer across devices and types", buttons);
    buttons->addStretch();
    views_->addWidget(empty_);
    QVBoxLayout* layout = makePanelLayout(this);
    layout->setSpacing(3);
    layout->addLayout(headline);
    layout->addWidget(badge_);
    layout->addWidget(views_, 1);
    layout->addLayout(buttons);
    buttons_->button(0)->setChecked(true);
    setFocusProxy(buttons_->button(0));

    connect(buttons_, &QButtonGroup::idClicked, this, &TimingPanel::showView);
    connect(pin_, &QToolButton::clicked, this, &TimingPanel::togglePin);
    connect(export_, &QToolButton::clicked, this, &TimingPanel::exportView);
    for (const auto signal :
         {&Session::timingChanged, &Session::stateChanged, &Session::problemsChanged, &Session::baselineChanged})
        connect(&session, signal, this, &LazyPanel::invalidate);
}

void TimingPanel::addView(TimingView* view, const QString& title, const QString& tip, QHBoxLayout* buttons) {
    auto* button = new QToolButton;
    button->setText(title);
    button->setToolTip(tip);
    button->setCheckable(true);
    button->setMinimumWidth(24);
    buttons->addWidget(button);
    buttons_->addButton(button, views_->addWidget(view));
    if (views_->count() <= firstOwnView)
        connect(&session_, &Session::timingChanged, view, &LazyPanel::invalidate);
}

TimingView* TimingPanel::view(int index) const {
    return static_cast<TimingView*>(views_->widget(index));
}

QStringList TimingPanel::views() const {
    QStringList titles;
    std::ranges::transform(buttons_->buttons(), std::back_inserter(titles), &QAbstractButton::text);
    return titles;
}

void TimingPanel::showView(int index) {
    buttons_->button(index)->setChecked(true);
    invalidate();
}

void TimingPanel::togglePin() {
    const bool mayPin = !session_.baseline() && session_.state() == RunState::Passed;
    session_.setBaseline(mayPin ? session_.analysis() : nullptr);
}

void TimingPanel::exportView() {
    const std::vector<Measurement> measurements = view(buttons_->checkedId())->measurements();
    if (measurements.empty())
        return badge_->setText("nothing to export yet");
    exportResults(this, session_.layerPath().parent_path() / "timing",
                  [&](const std::filesystem::path& path) { return saveMeasurements(path, measurements); });
}

void TimingPanel::refresh() {
    const auto& result = session_.timing();
    const int chosen = buttons_->checkedId();
    views_->setCurrentWidget(result || chosen >= firstOwnView ? views_->widget(chosen) : empty_);
    for (QWidget* figure : std::initializer_list<QWidget*>{median_, caption_, view(0), view(1), view(2)})
        figure->setEnabled(session_.isTimingCurrent());
    median_->setText(result ? qt(formatDuration(result->timing.cold.times.median())) : "–");
    caption_->setText(result ? qt(formatText("cold{}; {} hot", result->isFinal ? "" : " (provisional)",
                                             formatDuration(result->timing.hot.times.median())))
                             : "");
    pin_->setChecked(session_.baseline() != nullptr);
    pin_->setEnabled(session_.baseline() || session_.state() == RunState::Passed);
    showStanding();
}

void TimingPanel::showStanding() {
    const bool isPinned = session_.baseline() != nullptr;
    const bool isSound = session_.isTimingCurrent() && !hasErrors(session_.problems());
    const std::vector<Duel> duels = isSound ? session_.timing()->timing.duels : std::vector<Duel>();
    QStringList details;
    for (const Duel& duel : duels) {
        details << qt(describe(duel));
        if (duel.standing.high > 0)
            details << qt(
                formatText("{} against {} in {} interleaved rounds; the speed-up is {:.3f} to {:.3f} with 99% "
                           "confidence.",
                           formatDuration(duel.ours), formatDuration(duel.theirs), duel.standing.rounds,
                           duel.standing.low, duel.standing.high));
    }
    const Standing::Verdict verdict = duels.empty() ? Standing::Verdict::CannotTell : duels[0].standing.verdict;
    const bool isBaseline = isPinned && session_.baseline()->plan == session_.analysis()->plan;
    badge_->setText(!duels.empty()        ? details[0]
                    : isBaseline          ? "this is the baseline"
                    : isPinned && isSound ? "comparing with the baseline…"
                                          : "");
    badge_->setToolTip(plainTip(details.join('\n')));
    badge_->setVisible(isPinned || !duels.empty());
    setTone(badge_, std::array{"muted", "good", "warning"}[static_cast<size_t>(verdict)]);
}

} // namespace ls
