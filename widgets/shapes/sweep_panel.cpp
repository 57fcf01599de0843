#include "widgets/shapes/sweep_panel.h"

#include "widgets/theme/plot.h"
#include "widgets/theme/theme.h"

#include <QComboBox>
#include <QHeaderView>
#include <QLineEdit>
#include <QSpinBox>
#include <QTableView>
#include <QToolTip>

#include <cmath>

namespace ls {
namespace {

QSpinBox* makeBound(const QString& name) {
    auto* box = new QSpinBox;
    box->setAccessibleName(name);
    box->setRange(-1'000'000'000, 1'000'000'000);
    box->setKeyboardTracking(false);
    box->setButtonSymbols(QSpinBox::NoButtons);
    box->setFixedWidth(62);
    return box;
}

} // namespace

SweepPanel::SweepPanel(Session& session)
    : session_(session), target_(makeComboBox("What to sweep")), first_(makeBound("First value")),
      last_(makeBound("Last value")), wanted_(new QLineEdit), answer_(new ElidedLabel("muted")),
      table_(new QTableView(this)) {
    wanted_->setPlaceholderText("any");
    wanted_->setAccessibleName("Wanted output");
    table_->setAccessibleName("Sweep table");
    wanted_->setFixedWidth(56);
    answer_->setObjectName("answer");
    setFocusProxy(target_);
    QVBoxLayout* layout = makePanelLayout(this);
    layout->addLayout(makeRow({target_, makeLabel("from", "muted"), first_, makeLabel("to", "muted"), last_, nullptr,
                               makeLabel("Output of", "muted"), wanted_}));
    layout->addWidget(answer_);

    connect(target_, &QComboBox::currentIndexChanged, this, &LazyPanel::invalidate);
    connect(first_, &QSpinBox::valueChanged, this, &LazyPanel::invalidate);
    connect(last_, &QSpinBox::valueChanged, this, &LazyPanel::invalidate);
    connect(wanted_, &QLineEdit::textChanged, this, &LazyPanel::invalidate);
    connect(&session, &Session::opened, this, [this] {
        const QSignalBlocker silence(target_);
        target_->clear();
        rangeIsFor_.clear();
    });
    connect(&session, &Session::analysed, this, &LazyPanel::invalidate);
}

/// The plot is made on first sight, since most starts never show it.
void SweepPanel::build() {
    plot_ = new Plot;
    plot_->setCursor(Qt::PointingHandCursor);
    plot_->legend->setVisible(true);
    plot_->axisRect()->insetLayout()->setInsetAlignment(0, Qt::AlignTop | Qt::AlignLeft);
    table_->setModel(&model_);
    table_->setShowGrid(false);
    table_->setTabKeyNavigation(false);
    table_->setSelectionBehavior(QTableView::SelectRows);
    table_->setSelectionMode(QTableView::SingleSelection);
    table_->verticalHeader()->hide();
    table_->verticalHeader()->setMinimumSectionSize(18);
    table_->verticalHeader()->setDefaultSectionSize(19);
    table_->horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
    table_->horizontalHeader()->setHighlightSections(false);
    table_->horizontalHeader()->setTextElideMode(Qt::ElideMiddle);
    QHBoxLayout* row = makeRow({});
    row->addWidget(plot_, 2);
    row->addWidget(table_, 1);
    static_cast<QVBoxLayout*>(layout())->insertLayout(1, row, 1);

    const auto adoptRow = [this](const QModelIndex& index) { adopt(model_.pointAt(index.row())); };
    connect(table_, &QTableView::clicked, this, adoptRow);
    connect(table_, &QTableView::activated, this, adoptRow);
    connect(plot_, &Plot::mousePress, this, [this](QMouseEvent* event) {
        if (const SweepPoint* point = pointAt(*event))
            adopt(*point);
    });
    connect(plot_, &Plot::mouseMove, this, [this](QMouseEvent* event) {
        const SweepPoint* point = pointAt(*event);
        QToolTip::showText(event->globalPosition().toPoint(), point ? plainTip(model_.describe(*point)) : "", plot_);
    });
}

void SweepPanel::chooseRange(const SweepTarget& target) {
    if (std::exchange(rangeIsFor_, target.label) == target.label)
        return;
    const QSignalBlocker first(first_), last(last_);
    const auto current = static_cast<int>(std::clamp<int64_t>(target.current, -500'000'000, 500'000'000));
    const int reach = std::clamp(std::abs(current), 16, 2048);
    first_->setValue(std::max(current - reach, std::min(current, 0)));
    last_->setValue(current + reach);
}

void SweepPanel::refresh() {
    if (!plot_)
        build();
    const Analysis& analysis = *session_.analysis();
    const std::vector<SweepTarget> targets = sweepTargets(analysis);
    if (targets.empty()) {
        model_.setSweep(analysis, {}, {}, {});
        drawPlot(0);
        answer_->setText("An input with a shape, or an integer parameter, can be swept here.");
        return;
    }
    QStringList labels;
    for (const SweepTarget& target : targets)
        labels << qt(target.label);
    const bool isFirstSight = target_->count() == 0;
    setItems(target_, labels);
    if (const QSignalBlocker silence(target_); isFirstSight)
        target_->setCurrentIndex(std::max(0, target_->findText("H of", Qt::MatchStartsWith)));
    const SweepTarget& target = targets[target_->currentIndex()];
    chooseRange(target);

    const auto number = parseNumber(wanted_->text().toStdString());
    const auto wanted = number && isInteger(*number) ? std::optional(std::get<int64_t>(*number)) : std::nullopt;
    model_.setSweep(analysis, target, sweep(analysis, target, first_->value(), last_->value()), wanted);
    drawPlot(target.current);
    if (!wanted && target.current >= first_->value() && target.current - first_->value() < model_.rowCount()) {
        table_->selectRow(static_cast<int>(target.current - first_->value()));
        table_->scrollTo(table_->currentIndex(), QTableView::PositionAtCenter);
    }
    const QString cut = std::ssize(model_.points()) == maxSweepPoints
                            ? QString(" Only the first %1 values were tried.").arg(maxSweepPoints)
                            : "";
    answer_->setText((!wanted ? "Click a point to adopt it. Shaded values are illegal; hover to see why."
                      : model_.rowCount() == 0 ? QString("No value in this range gives %1.").arg(*wanted)
                                               : QString("%1 gives %2.").arg(model_.rowsInWords()).arg(*wanted)) +
                     cut);
    setTone(answer_, wanted ? "" : "muted");
}

void SweepPanel::drawPlot(int64_t current) {
    plot_->reset();
    for (const SweepModel::Column& column : model_.columns()) {
        QVector<QCPGraphData> data;
        for (const SweepPoint& point : model_.points())
            data.append({static_cast<double>(point.value),
                         column.dim < point.dims.size() ? static_cast<double>(point.dims[column.dim]) : qQNaN()});
        const QColor color = seriesColor(plot_->graphCount());
        QCPGraph* graph = plot_->addGraph();
        graph->data()->set(data, true);
        graph->setName(column.title);
        graph->setPen(QPen(color, 1));
        graph->setLineStyle(QCPGraph::lsStepCenter);
        if (data.size() <= 80)
            graph->setScatterStyle({QCPScatterStyle::ssDisc, color, 4});
    }
    shadeIllegalPoints();
    auto* marker = new QCPItemStraightLine(plot_);
    marker->point1->setCoords(static_cast<double>(current), 0);
    marker->point2->setCoords(static_cast<double>(current), 1);
    marker->setPen(QPen(theme().muted, 1, Qt::DashLine));
    plot_->yAxis->rescale();
    plot_->yAxis->setRange(0, 1.15 * std::max(plot_->yAxis->range().upper, 1.0));
    plot_->xAxis->setRange(first_->value() - 0.5, first_->value() + static_cast<double>(model_.points().size()) - 0.5);
    plot_->redraw();
}

void SweepPanel::shadeIllegalPoints() {
    // One filled graph on the right-hand axis, since there may be thousands of stretches.
    QVector<QCPGraphData> illegal;
    for (const SweepPoint& point : model_.points()) {
        for (const double side : {-0.5, 0.5})
            illegal.append({static_cast<double>(point.value) + side, point.problem.empty() ? 0.0 : 1.0});
    }
    QCPGraph* shade = plot_->addGraph(plot_->xAxis, plot_->yAxis2);
    QColor color = theme().error;
    color.setAlpha(50);
    shade->data()->set(illegal, true);
    shade->setPen(Qt::NoPen);
    shade->setBrush(color);
    shade->removeFromLegend();
    plot_->yAxis2->setRange(0, 1);
}

const SweepPoint* SweepPanel::pointAt(const QMouseEvent& event) const {
    const int64_t index = std::llround(plot_->xAxis->pixelToCoord(event.position().x())) - first_->value();
    return index >= 0 && index < std::ssize(model_.points()) ? &model_.points()[index] : nullptr;
}

void SweepPanel::adopt(const SweepPoint& point) {
    session_.editLayer([value = point.value, label = target_->currentText().toStdString()](const Analysis& analysis) {
        const std::vector<SweepTarget> targets = sweepTargets(analysis);
        const auto target = std::ranges::find(targets, label, &SweepTarget::label);
        return target == targets.end() ? std::vector<TextEdit>() : adoptSweepValue(analysis, *target, value);
    });
}

} // namespace ls
