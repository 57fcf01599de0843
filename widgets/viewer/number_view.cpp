#include "widgets/viewer/number_view.h"

#include "widgets/theme/parts.h"
#include "widgets/theme/theme.h"

#include <QPainter>
#include <QScrollBar>

#include <cmath>

namespace ls {
namespace {

constexpr int rowHeight = 20, headerWidth = 52;

} // namespace

NumberView::NumberView(Session& session) : session_(session) {
    setAccessibleName("Numbers");
}

void NumberView::showTensor(const ViewSettings& settings, const ls::Shape& shape) {
    const auto axes = asFourAxes(shape);
    buffer_ = settings.buffer;
    rows_ = shape.size() == 1 ? axes[3] : axes[2]; // a vector reads best as a column
    columns_ = shape.size() == 1 ? 1 : axes[3];
    origin_ = (settings.batch * axes[1] + settings.channel) * rows_ * columns_;
    watch();
}

void NumberView::watch() {
    const int across = std::max(1, (viewport()->width() - headerWidth) / columnWidth_),
              down = std::max(1, viewport()->height() / rowHeight - 1);
    for (const auto& [bar, count, page] :
         {std::tuple(horizontalScrollBar(), columns_, across), {verticalScrollBar(), rows_, down}}) {
        bar->setRange(0, static_cast<int>(std::clamp<int64_t>(count - page, 0, INT32_MAX)));
        bar->setPageStep(page);
    }
    if (!isVisible() || rows_ * columns_ == 0)
        return;
    const int64_t left = horizontalScrollBar()->value(), top = verticalScrollBar()->value();
    const Lattice lattice{buffer_, origin_ + top * columns_ + left,      std::min<int64_t>(across, columns_ - left),
                          1,       std::min<int64_t>(down, rows_ - top), columns_};
    session_.watch(Watcher::Picture, [this, lattice](Runner& runner) -> Delivery {
        return [this, lattice, cells = runner.ask(message::Gather{lattice}).value_or(Cells())] {
            lattice_ = lattice;
            cells_ = cells;
            viewport()->update();
            const int width = traits(cells.type).isFloat || traits(cells.type).bytes < 8 ? 88 : 144;
            if (std::exchange(columnWidth_, width) != width)
                watch();
        };
    });
}

void NumberView::paintEvent(QPaintEvent*) {
    QPainter painter(viewport());
    painter.setFont(codeFont(11));
    const auto write = [&](int64_t column, int64_t row, const QString& text, const QColor& color) {
        const QRect cell(headerWidth + static_cast<int>(column) * columnWidth_, static_cast<int>(row + 1) * rowHeight,
                         columnWidth_, rowHeight);
        if (row >= 0 && row % 2 == 0)
            painter.fillRect(cell, theme().raised);
        painter.setPen(color);
        painter.drawText(cell.adjusted(0, 0, -5, 0), Qt::AlignRight | Qt::AlignVCenter, text);
    };
    for (int64_t i = 0; i < std::ssize(cells_.bits); ++i) {
        const auto [row, column] = std::div(i, lattice_.across);
        const int64_t start = (lattice_.first - origin_);
        if (row == 0)
            write(column, -1, QString::number(start % lattice_.stepDown + column), theme().muted);
        if (column == 0)
            write(-1, row, QString::number(start / lattice_.stepDown + row), theme().muted);
        write(column, row, qt(cells_.text(i)),
              cells_.isUnwritten(i) || !std::isfinite(cells_.value(i)) ? theme().error : theme().text);
    }
}

} // namespace ls
