#include "widgets/viewer/legend.h"

#include "widgets/theme/parts.h"
#include "widgets/theme/theme.h"

#include <QPainter>

namespace ls {

Legend::Legend(Session& session) {
    setFixedSize(fullWidth, 18);
    connect(&session, &Session::problemsChanged, this, [this, &session] {
        const bool hasBadCells = std::ranges::any_of(session.problems(), [](const Diagnostic& problem) {
            return problem.code == code::unwrittenOutput || problem.code == code::notFinite ||
                   problem.code == code::outOfBounds;
        });
        if (std::exchange(showsMarks_, hasBadCells) != hasBadCells)
            update();
    });
}

void Legend::showFrame(const Frame& frame) {
    if (range_ == frame.range && palette_ == frame.view.palette)
        return;
    range_ = frame.range;
    palette_ = frame.view.palette;
    update();
}

void Legend::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    QFont small = font();
    small.setPixelSize(11);
    painter.setFont(small);
    painter.setPen(theme().muted);
    if (showsMarks_)
        return paintMarks(painter);
    if (palette_.empty())
        return;
    const QString low = qt(formatText("{:.3g}", range_.low)), high = qt(formatText("{:.3g}", range_.high));
    const QRect ramp(width() - painter.fontMetrics().horizontalAdvance(high) - 55, 5, 50, 8);
    painter.drawImage(ramp, QImage(reinterpret_cast<const uchar*>(palette_.data()), 256, 1, QImage::Format_RGB32));
    painter.drawText(QRect(0, 0, ramp.left() - 5, height()), Qt::AlignRight | Qt::AlignVCenter, low);
    painter.drawText(rect(), Qt::AlignRight | Qt::AlignVCenter, high);
}

void Legend::paintMarks(QPainter& painter) const {
    int x = 0;
    size_t color = 256;
    for (const QString name : {"NaN", "inf", "unwritten"}) {
        painter.fillRect(x, 5, 8, 8, QColor(colorMap()[color++]));
        painter.drawText(rect().translated(x + 11, 0), Qt::AlignVCenter, name);
        x += painter.fontMetrics().horizontalAdvance(name) + 21;
    }
}

} // namespace ls
