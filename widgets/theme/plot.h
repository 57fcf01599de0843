#pragma once

#include <qcustomplot.h>

namespace ls {

/// A plot in the theme's colours.
class Plot : public QCustomPlot {
    Q_OBJECT
public:
    Plot();

    /// Removes all that is drawn, and takes up the current theme.
    void reset();
    /// Bars for the values from `low` to `high`. Those outside count in the end bars.
    void addHistogram(const std::vector<double>& values, double low, double high, int bins, const QColor& color);
    void redraw() { replot(rpQueuedReplot); }

    QSize minimumSizeHint() const override { return {80, 50}; }
    QSize sizeHint() const override { return {240, 120}; }
};

} // namespace ls
