#include "widgets/timing/survey_views.h"

#include "core/text/strings.h"
#include "widgets/theme/plot.h"
#include "widgets/theme/theme.h"

#include <QComboBox>
#include <QPushButton>
#include <QTreeWidget>

namespace ls {

SurveyView::SurveyView(Session& session, QString purpose)
    : TimingView(session), purpose_(std::move(purpose)), button_(new QPushButton("Measure")),
      note_(new ElidedLabel("muted")) {
    layout_->addLayout(header_ = makeRow({button_, note_}));
    header_->setStretchFactor(note_, 1);
    setFocusProxy(button_);
    connect(button_, &QPushButton::clicked, this, [this] { job_.isRunning() ? job_.stop() : start(); });
    const auto reset = [this] {
        job_.cancel();
        measurements_.clear();
        surveyed_.reset();
        invalidate();
    };
    session.onOtherLayer(this, reset);
    connect(&session, &Session::trustChanged, this, reset);
    connect(&session, &Session::resultChanged, this, &LazyPanel::invalidate);
}

Subject SurveyView::currentSubject() const {
    Overrides overrides = session_.analysis()->overrides;
    overrides.type = session_.analysis()->type;
    return {session_.layerPath(), session_.files(), overrides};
}

void SurveyView::start() {
    const QString obstacle = obstacleToRunning(session_);
    const Survey survey = obstacle.isEmpty() ? makeSurvey() : nullptr;
    if (!survey)
        return note_->setText(obstacle.isEmpty() ? "No axis of the inputs can grow." : obstacle);
    measurements_.clear();
    surveyed_ = session_.analysis();
    job_.start([this, survey, subject = currentSubject(), timeout = session_.timeoutSeconds]() mutable -> Delivery {
        Runner runner;
        runner.timeoutSeconds = timeout;
        runner.shouldCancel = job_.shouldCancel();
        survey(runner, subject, [this](const Measurement& measurement) {
            job_.post([this, measurement] {
                measurements_.push_back(measurement);
                invalidate();
            });
        });
        return [this] { invalidate(); };
    });
    invalidate();
}

void SurveyView::refresh() {
    const auto failed =
        std::ranges::count(measurements_, false, [](const Measurement& m) { return m.timing.has_value(); });
    button_->setText(job_.isRunning() ? "Stop" : "Measure");
    note_->setText(job_.isRunning()                    ? "Measuring…"
                   : !surveyed_                        ? purpose_
                   : !session_.hasSameText(*surveyed_) ? "Of an earlier text."
                   : failed > 0                        ? QString("%1 failed their checks.").arg(failed)
                                                       : "Cold medians.");
    draw();
}

SizesView::SizesView(Session& session)
    : SurveyView(session, "Time against size."), axis_(makeComboBox("Axis to vary")) {
    header_->insertWidget(1, axis_);
    connect(axis_, &QComboBox::activated, this, &SurveyView::start);
}

SurveyView::Survey SizesView::makeSurvey() {
    Subject subject = currentSubject();
    const std::vector<std::string> axes = growableAxes(subject);
    if (axes.empty())
        return nullptr;
    QStringList labels;
    std::ranges::transform(axes, std::back_inserter(labels), qt);
    setItems(axis_, labels);
    return [device = *session_.device(), axis = axes[axis_->currentIndex()]](Runner& runner, Subject& layer,
                                                                             const OnMeasured& onMeasured) {
        surveySizes(runner, layer, device, axis, onMeasured);
    };
}

void SizesView::draw() {
    axis_->setVisible(!measurements_.empty());
    Plot& curves = plot(1);
    curves.reset();
    QCPGraph *measured = curves.addGraph(), *floor = curves.addGraph();
    measured->setPen(QPen(theme().accent, 1.5));
    measured->setScatterStyle({QCPScatterStyle::ssDisc, 5});
    measured->setName("measured");
    floor->setPen(QPen(theme().muted, 1, Qt::DashLine));
    floor->setName("at copy speed");
    for (const Measurement& measurement : measurements_) {
        if (const auto& timing = measurement.timing) {
            const double length = qt(measurement.label).toDouble();
            measured->addData(length, std::max(timing->cold.times.median(), 0.1));
            floor->addData(length, 1e6 * static_cast<double>(timing->bytes) / timing->limits.bytesPerSecond);
        }
    }
    bool hasPoints = false;
    const QCPRange lengths = measured->getKeyRange(hasPoints), times = measured->getValueRange(hasPoints);
    curves.legend->setVisible(hasPoints);
    curves.axisRect()->insetLayout()->setInsetAlignment(0, Qt::AlignTop | Qt::AlignLeft);
    curves.axisRect()->insetLayout()->setMargins({});
    curves.xAxis->setVisible(hasPoints);
    curves.yAxis->setVisible(hasPoints);
    if (hasPoints) {
        useLogScale(curves.xAxis, lengths.lower / 1.3, lengths.upper * 1.3,
                    [](double x) { return formatText("{:.0f}", x); });
        useLogScale(curves.yAxis, times.lower / 3, times.upper * 2, formatDuration);
    }
    curves.redraw();
}

TargetsView::TargetsView(Session& session)
    : SurveyView(session, "Each device, in each type."), table_(makeTable("Devices and types", 4, 0)) {
    table_->setSelectionMode(QAbstractItemView::NoSelection);
    layout_->addWidget(table_, 1);
}

SurveyView::Survey TargetsView::makeSurvey() {
    return [devices = session_.catalog()->devices](Runner& runner, Subject& layer, const OnMeasured& onMeasured) {
        surveyTargets(runner, layer, devices, onMeasured);
    };
}

void TargetsView::draw() {
    table_->clear();
    for (const Measurement& measurement : measurements_) {
        const auto& timing = measurement.timing;
        const DeviceEntry& device = measurement.device;
        auto* row = new QTreeWidgetItem(
            table_, {qt(formatText("{}  {}", device.id, device.info.name)), qt(typeName(measurement.layer->type)),
                     qt(timing ? formatDuration(timing->cold.times.median()) : "failed"),
                     qt(timing ? formatText("{:.0f}% of copy", 100 * timing->shareOfCopy()) : "")});
        row->setForeground(2, timing ? theme().text : theme().error);
        row->setForeground(3, theme().muted);
        row->setToolTip(0, plainTip(row->text(0)));
        row->setToolTip(2, plainTip(qt(measurement.problem)));
        for (const int column : {2, 3})
            row->setTextAlignment(column, Qt::AlignRight | Qt::AlignVCenter);
    }
}

} // namespace ls
