#include "widgets/timing/figure_views.h"

#include "core/run/bound.h"
#include "core/text/strings.h"
#include "widgets/theme/plot.h"
#include "widgets/theme/theme.h"

#include <QProgressBar>
#include <QTreeWidget>

namespace ls {
namespace {

std::string spreadOf(const Series& series) {
    const Distribution& times = series.times;
    return formatText("quartiles {} to {}, least {}; {}, {}", formatDuration(times.quantile(0.25)),
                      formatDuration(times.quantile(0.75)), formatDuration(times.quantile(0)),
                      counted(times.samples.size(), "sample"), series.stopReason);
}

} // namespace

SpreadView::SpreadView(Session& session)
    : TimingView(session), spread_(makeNote()), bandwidth_(new ElidedLabel), bound_(makeNote({}, "")),
      share_(new QProgressBar) {
    bandwidth_->setToolTip("The inputs, weights and outputs, each counted once, against a large copy on this device.");
    bound_->setObjectName("bound");
    share_->setTextVisible(false);
    share_->setFixedWidth(90);
    layout_->addWidget(spread_);
    layout_->addLayout(makeRow({share_, bandwidth_}));
    layout_->addWidget(bound_);
}

void SpreadView::refresh() {
    if (!session_.timing())
        return;
    const Timing& timing = session_.timing()->timing;
    spread_->setText(qt("Cold " + spreadOf(timing.cold)));
    spread_->setToolTip(qt("Hot " + spreadOf(timing.hot)));
    bandwidth_->setText(
        qt(formatText("{}/s, {:.0f}% of copy speed", formatBytes(timing.bandwidth()), 100 * timing.shareOfCopy())));
    share_->setValue(static_cast<int>(std::min(100 * timing.shareOfCopy(), 100.0)));
    bound_->setText(qt(boundOf(timing, session_.device().value_or(DeviceEntry()).info).sentence));
    drawHistogram(timing);
}

void SpreadView::drawHistogram(const Timing& timing) {
    Plot& histogram = plot(0);
    histogram.yAxis->setVisible(false);
    histogram.legend->setVisible(true);
    histogram.axisRect()->insetLayout()->setMargins({});
    const Distribution &cold = timing.cold.times, &hot = timing.hot.times;
    const bool inMilliseconds = cold.median() >= 1000;
    const double scale = inMilliseconds ? 1e-3 : 1;
    // The slowest few are left in the last bar, or one hiccup would squeeze all the rest into the first.
    const double low = scale * std::min(cold.quantile(0), hot.quantile(0)),
                 high = scale * std::max(cold.quantile(0.98), hot.quantile(0.98));
    const double margin = std::max(0.08 * (high - low), 0.01 * high + 1e-3);
    histogram.reset();
    for (const Distribution* series : {&hot, &cold}) {
        std::vector<double> values = series->samples;
        for (double& value : values)
            value *= scale;
        QColor color = series == &cold ? theme().accent : theme().number;
        color.setAlpha(series == &cold ? 220 : 150);
        histogram.addHistogram(values, low - margin, high + 3 * margin, 44, color);
        histogram.plottable()->setName(QString(series == &cold ? "cold, " : "hot, ") + (inMilliseconds ? "ms" : "µs"));
    }
    histogram.xAxis->setRangeUpper(high + 3 * margin + 0.25 * (high - low)); // room for the legend
    histogram.redraw();
}

RooflineView::RooflineView(Session& session) : TimingView(session), reading_(makeNote()) {
    reading_->setObjectName("roofline");
    layout_->addWidget(reading_);
}

void RooflineView::refresh() {
    if (!session_.timing())
        return;
    const Timing& timing = session_.timing()->timing;
    const std::string roof =
        formatText("The roof, as measured: {}/s and {} in f32.", formatBytes(timing.limits.bytesPerSecond),
                   formatFlopRate(timing.limits.flopsPerSecond));
    reading_->setText(qt(timing.flops
                             ? formatText("{} The layer reaches {:.0f}% and {:.0f}% of these.", roof,
                                          100 * timing.shareOfCopy(), 100 * timing.shareOfPeak())
                             : roof + " The layer is on the dashed line; <Layer flops=\"…\"> would say where."));
    drawRoofline(timing);
}

void RooflineView::drawRoofline(const Timing& timing) {
    const auto [copy, peak] = timing.limits;
    const double ridge = peak / copy, bandwidth = std::max(timing.bandwidth(), 1e-4 * copy);
    const bool isPlaced = timing.flops > 0 && timing.bytes > 0;
    const double intensity = isPlaced ? *timing.flops / static_cast<double>(timing.bytes) : ridge;
    const double left = std::min(intensity / 3, ridge / 100), right = std::max(intensity * 3, ridge * 10);
    Plot& roofline = plot(0);
    roofline.reset();
    QCPGraph* roof = roofline.addGraph();
    roof->setData({left, ridge, right}, {left * copy, peak, peak});
    roof->setPen(QPen(theme().muted, 2));
    QCPGraph* layer = roofline.addGraph();
    if (isPlaced) {
        layer->addData(intensity, intensity * bandwidth);
        layer->setScatterStyle({QCPScatterStyle::ssDisc, theme().accent, 9});
    } else {
        layer->setData({left, peak / bandwidth}, {left * bandwidth, peak});
        layer->setPen(QPen(theme().accent, 1.5, Qt::DashLine));
    }
    useLogScale(roofline.xAxis, left, right, [](double value) { return formatText("{:g} FLOP/B", value); });
    useLogScale(roofline.yAxis, left * std::min(bandwidth, copy),
                2 * std::max(peak, isPlaced ? intensity * bandwidth : 0), formatFlopRate);
    roofline.redraw();
}

PartsView::PartsView(Session& session) : TimingView(session), table_(makeTable("Parts of the time", 2, 0)) {
    table_->setSelectionMode(QAbstractItemView::NoSelection);
    layout_->addWidget(table_);
    setFocusProxy(table_);
}

void PartsView::refresh() {
    table_->clear();
    if (!session_.timing() || !session_.result())
        return;
    const auto addRow = [&](const std::string& what, const std::string& time, const QColor& color) {
        auto* row = new QTreeWidgetItem(table_, {qt(what), qt(time)});
        row->setToolTip(0, plainTip(qt(what)));
        row->setTextAlignment(1, Qt::AlignRight | Qt::AlignVCenter);
        row->setForeground(0, color);
        row->setForeground(1, color);
        row->setFirstColumnSpanned(time.empty());
    };
    const Timing& timing = session_.timing()->timing;
    for (const LaunchTiming& launch : timing.launches) {
        addRow(launch.entry, formatDuration(launch.microseconds), theme().text);
        if (launch.occupancy)
            addRow("   " + describe(*launch.occupancy), {}, theme().muted);
    }
    addRow("Compiling", formatDuration(1000 * session_.result()->report.compileMilliseconds), theme().muted);
    addRow("Copying the inputs to the device", formatDuration(timing.uploadMicroseconds), theme().muted);
    addRow("Copying the outputs back", formatDuration(timing.downloadMicroseconds), theme().muted);
    if (!timing.launches.empty() && !timing.launches[0].occupancy)
        addRow("OpenCL does not tell occupancy.", {}, theme().muted);
}

} // namespace ls
