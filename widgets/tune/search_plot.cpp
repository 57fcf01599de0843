#include "widgets/tune/search_plot.h"

#include "core/text/strings.h"
#include "widgets/theme/theme.h"
#include "widgets/timing/timing_view.h"

#include <cmath>

namespace ls {
namespace {

constexpr double leastShown = 0.1;

} // namespace

SearchPlot::SearchPlot() {
    setAccessibleName("Candidates");
    // Hundreds come in a second, and drawing must not take a compiler's core.
    pace_.setSingleShot(true);
    pace_.setInterval(100);
    connect(&pace_, &QTimer::timeout, this, &SearchPlot::draw);
    const auto wholeNumbers = QSharedPointer<QCPAxisTickerFixed>::create();
    wholeNumbers->setScaleStrategy(QCPAxisTickerFixed::ssMultiples);
    xAxis->setTicker(wholeNumbers);
    xAxis->setVisible(false);
    yAxis->setVisible(false);
}

void SearchPlot::add(const Candidate& candidate) {
    if (!candidate.rejection && (!best_ || candidate.microseconds < best()->microseconds))
        best_ = candidates_.size();
    candidates_.push_back(candidate);
    if (!pace_.isActive())
        pace_.start();
}

void SearchPlot::showFinal(const TuneOutcome& outcome) {
    candidates_.clear();
    best_.reset();
    for (const Candidate& candidate : outcome.tried)
        add(candidate);
    winner_ = outcome.winner ? std::optional(outcome.winner->point) : std::nullopt;
}

QPointF SearchPlot::placeOf(size_t index) const {
    const Candidate& candidate = candidates_[index];
    return {static_cast<double>(index + 1),
            candidate.rejection ? ceiling_ : std::max(candidate.microseconds, leastShown)};
}

void SearchPlot::draw() {
    if (candidates_.empty())
        return;
    reset();
    const double fastest = std::max(best_ ? best()->microseconds : 1, leastShown);
    const double slowest =
        std::max(std::ranges::max(candidates_, {}, &Candidate::microseconds).microseconds, 1.5 * fastest);
    const double margin = std::pow(slowest / fastest, 0.1);
    ceiling_ = slowest * margin;
    const auto addDots = [&](const QCPScatterStyle& style) {
        QCPGraph* dots = addGraph();
        dots->setLineStyle(QCPGraph::lsNone);
        dots->setScatterStyle(style);
        return dots;
    };
    QCPGraph* passed = addDots({QCPScatterStyle::ssDisc, theme().muted, candidates_.size() > 200 ? 2.5 : 4.5});
    QCPGraph* rejected = addDots({QCPScatterStyle::ssCross, theme().error, 6});
    QCPGraph* record = addGraph();
    QCPGraph* winner = addDots({QCPScatterStyle::ssDisc, theme().good, 9});
    record->setLineStyle(QCPGraph::lsStepLeft);
    record->setPen(QPen(theme().accent, 1.5));
    double soFar = HUGE_VAL;
    for (size_t index = 0; index < candidates_.size(); ++index) {
        const QPointF place = placeOf(index);
        const Candidate& candidate = candidates_[index];
        (candidate.rejection ? rejected : candidate.point == winner_ ? winner : passed)->addData(place.x(), place.y());
        soFar = candidate.rejection ? soFar : std::min(soFar, place.y());
        if (soFar < HUGE_VAL)
            record->addData(place.x(), soFar);
    }
    const auto count = static_cast<double>(std::max<size_t>(candidates_.size(), 4));
    xAxis->setRange(1 - 0.04 * count, 1.04 * count);
    useLogScale(yAxis, fastest / margin, ceiling_ * margin, formatDuration);
    xAxis->setVisible(true);
    yAxis->setVisible(true);
    redraw();
}

bool SearchPlot::event(QEvent* event) {
    if (event->type() == QEvent::StyleChange)
        pace_.start();
    if (event->type() != QEvent::ToolTip)
        return Plot::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    double nearest = 12;
    std::string text;
    for (size_t index = 0; index < candidates_.size(); ++index) {
        const QPointF pixel(xAxis->coordToPixel(placeOf(index).x()), yAxis->coordToPixel(placeOf(index).y()));
        const double distance = QLineF(pixel, help->pos()).length();
        if (distance >= nearest)
            continue;
        nearest = distance;
        const Candidate& candidate = candidates_[index];
        text = formatText("{}\n{}", describe(candidate.values),
                          candidate.rejection ? candidate.rejection->message : formatDuration(candidate.microseconds));
    }
    QToolTip::showText(help->globalPos(), plainTip(qt(text)), this);
    return true;
}

} // namespace ls
