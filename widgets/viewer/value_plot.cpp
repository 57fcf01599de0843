#include "widgets/viewer/value_plot.h"

#include "widgets/theme/theme.h"

#include <cmath>
#include <numeric>

namespace ls {

void ValuePlot::showTensor(const ViewSettings& settings, const Shape& shape) {
    constexpr int64_t mostValues = 1 << 17;
    const int64_t count = elementCount(shape);
    int64_t step = (count + mostValues - 1) / mostValues;
    while (std::gcd(step, count) > 1) // else the samples could all fall in the same columns
        ++step;
    const Lattice lattice{settings.buffer, 0, (count + step - 1) / step, step};
    session_.watch(Watcher::Picture, [this, lattice, count, mode = settings.mode](Runner& runner) -> Delivery {
        return [=, this, cells = runner.ask(message::Gather{lattice}).value_or(Cells())] {
            reset();
            mode == ViewMode::Line ? drawLine(cells, lattice.stepAcross) : drawHistogram(cells);
            redraw();
            emit noted(QString(lattice.stepAcross == 1 ? "%1 values" : "A sample of %2 of %1 values")
                           .replace("%2", QString::number(lattice.across))
                           .arg(count) +
                       (mode == ViewMode::Line ? ", in their order" : "; heights in percent"));
        };
    });
}

void ValuePlot::drawLine(const Cells& cells, int64_t step) {
    QVector<QCPGraphData> data;
    for (int64_t i = 0; i < std::ssize(cells.bits); ++i)
        data.append({static_cast<double>(i * step),
                     cells.isUnwritten(i) || !std::isfinite(cells.value(i)) ? qQNaN() : cells.value(i)});
    QCPGraph* line = addGraph();
    line->data()->set(data, true);
    line->setPen(theme().accent);
    if (data.size() <= 100)
        line->setScatterStyle({QCPScatterStyle::ssDisc, 4});
    rescaleAxes();
    yAxis->scaleRange(1.1);
}

void ValuePlot::drawHistogram(const Cells& cells) {
    std::vector<double> values;
    for (size_t i = 0; i < cells.bits.size(); ++i) {
        if (!cells.isUnwritten(i) && std::isfinite(cells.value(i)))
            values.push_back(cells.value(i));
    }
    if (values.empty())
        return;
    const auto [low, high] = std::ranges::minmax(values);
    const double margin = low == high ? std::max(std::abs(low) / 10, 0.5) : 0;
    addHistogram(values, low - margin, high + margin, 63, theme().accent);
}

} // namespace ls
