#include "widgets/theme/plot.h"

#include "widgets/theme/theme.h"

namespace ls {

Plot::Plot() {
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    setFocusPolicy(Qt::NoFocus);
    axisRect()->setMinimumMargins({6, 6, 12, 2});
    reset();
}

void Plot::reset() {
    clearPlottables();
    clearItems();
    setBackground(theme().panel);
    QFont small = QApplication::font();
    small.setPixelSize(10);
    for (QCPAxis* axis : {xAxis, yAxis}) {
        axis->setBasePen(QPen(theme().border));
        axis->setTickPen(Qt::NoPen);
        axis->setSubTicks(false);
        axis->setTickLabelColor(theme().muted);
        axis->setTickLabelFont(small);
        axis->setTickLabelPadding(3);
        axis->setPadding(2);
        axis->ticker()->setTickCount(4);
        axis->grid()->setPen(QPen(blend(theme().panel, theme().border, 0.5F)));
        axis->grid()->setZeroLinePen(Qt::NoPen);
    }
    legend->setFont(small);
    legend->setTextColor(theme().text);
    legend->setBrush(Qt::NoBrush);
    legend->setBorderPen(Qt::NoPen);
    legend->setRowSpacing(-3);
    legend->setIconSize(12, 10);
}

void Plot::addHistogram(const std::vector<double>& values, double low, double high, int bins, const QColor& color) {
    const double width = (high - low) / bins;
    QVector<double> centres(bins), shares(bins);
    for (int bin = 0; bin < bins; ++bin)
        centres[bin] = low + (bin + 0.5) * width;
    for (const double value : values)
        shares[static_cast<int>(std::fmin(std::fmax((value - low) / width, 0), bins - 1))] +=
            100.0 / static_cast<double>(values.size());
    auto* bars = new QCPBars(xAxis, yAxis);
    bars->setData(centres, shares, true);
    bars->setWidth(0.85 * width);
    bars->setPen(Qt::NoPen);
    bars->setBrush(color);
    xAxis->setRange(low, high);
    yAxis->rescale();
}

} // namespace ls
