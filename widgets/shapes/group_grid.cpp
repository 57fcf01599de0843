#include "widgets/shapes/group_grid.h"

#include "core/plan/view.h"
#include "widgets/theme/parts.h"
#include "widgets/theme/theme.h"

#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>

#include <cmath>

namespace ls {
namespace {

constexpr double leastGroupPixels = 3;

QColor withAlpha(QColor color, int alpha) {
    color.setAlpha(alpha);
    return color;
}

double real(int64_t value) {
    return static_cast<double>(value);
}

} // namespace

GroupGrid::GroupGrid() {
    setAccessibleName("Work-group grid");
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
}

void GroupGrid::showLaunch(const LaunchSite& site, const Shape& output) {
    global_ = site.launch.global;
    requested_ = site.requested;
    local_ = site.launch.local.empty() ? global_ : site.launch.local;
    for (Shape* sizes : {&global_, &requested_, &local_})
        sizes->resize(3, 1);
    const auto axes = asFourAxes(output);
    isWrapped_ = global_[1] == 1 && global_[2] == 1;
    const bool coversOutput = isWrapped_ ? requested_[0] == elementCount(output) && output.size() > 1
                                         : requested_[0] == axes[3] && requested_[1] == axes[2];
    covered_ = coversOutput ? QSizeF(real(axes[3]), real(axes[2])) : QSizeF();
    across_ = global_[0];
    if (isWrapped_ && global_[0] > 0) {
        const auto square = static_cast<int64_t>(std::ceil(std::sqrt(2 * real(global_[0]))));
        across_ = coversOutput         ? axes[3]
                  : square > local_[0] ? square / local_[0] * local_[0]
                                       : std::min(square, global_[0]);
    }
    down_ = !isWrapped_ ? global_[1] : across_ > 0 ? (global_[0] + across_ - 1) / across_ : 0;
    update();
}

void GroupGrid::setPicture(QImage picture) {
    picture_ = std::move(picture);
    update();
}

QRectF GroupGrid::area() const {
    const QSizeF room = QSizeF(size()) - QSizeF(4, 4);
    QRectF result({}, QSizeF(real(across_), real(down_)).scaled(room, Qt::KeepAspectRatio).expandedTo(room / 3));
    result.moveCenter(QRectF(rect()).center());
    return result.toRect();
}

void GroupGrid::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    if (across_ == 0 || down_ == 0)
        return;
    const QRectF target = area();
    painter.fillRect(target, theme().raised);
    if (!covered_.isEmpty() && !picture_.isNull()) {
        painter.setRenderHint(QPainter::SmoothPixmapTransform, picture_.width() > target.width() / 2);
        painter.drawImage(QRectF(target.topLeft(), QSizeF(target.width() * covered_.width() / real(across_),
                                                          target.height() * covered_.height() / real(down_))),
                          picture_);
    }
    isWrapped_ ? paintWrapped(painter, target) : paintPlane(painter, target);
    painter.setPen(theme().muted);
    painter.setBrush(Qt::NoBrush);
    painter.drawRect(target);
}

void GroupGrid::paintPlane(QPainter& painter, const QRectF& target) const {
    const std::array<double, 2> scale{target.width() / real(across_), target.height() / real(down_)};
    for (size_t axis = 0; axis < 2; ++axis) {
        // Groups too small to draw get a line for every few.
        const double group = real(local_[axis]) * scale[axis], pitch = group * std::ceil(leastGroupPixels / group);
        const double length = axis == 0 ? target.width() : target.height();
        const auto strip = [&](double from, double width) {
            return axis == 0 ? QRectF(target.left() + from, target.top(), width, target.height())
                             : QRectF(target.left(), target.top() + from, target.width(), width);
        };
        for (int line = 1; line * pitch < length - 0.5; ++line)
            painter.fillRect(strip(line * pitch, 1),
                             withAlpha(covered_.isEmpty() || picture_.isNull() ? theme().accent : Qt::white, 110));
        if (const int64_t idle = global_[axis] - requested_[axis]; idle > 0) {
            const double width = std::max(real(idle) * scale[axis], 2.0);
            painter.fillRect(strip(length - width, width), withAlpha(theme().warning, 220));
        }
    }
}

void GroupGrid::paintWrapped(QPainter& painter, const QRectF& target) const {
    QImage overlay(target.size().toSize(), QImage::Format_ARGB32);
    const int64_t groupsToAShade = 1 + global_[0] / local_[0] / 512;
    const QRgb even = withAlpha(theme().accent, 40).rgba(), odd = withAlpha(theme().accent, 130).rgba();
    const QRgb idle = theme().warning.rgba(), beyond = theme().panel.rgba();
    for (int y = 0; y < overlay.height(); ++y) {
        // The last row of pixels shows the last row of work-items, where the idle ones are.
        const int64_t row =
            y + 1 == overlay.height() ? down_ - 1 : static_cast<int64_t>(real(down_) * y / overlay.height());
        auto* pixels = reinterpret_cast<QRgb*>(overlay.scanLine(y));
        for (int x = 0; x < overlay.width(); ++x) {
            const int64_t item = row * across_ + static_cast<int64_t>(real(across_) * x / overlay.width());
            pixels[x] = item >= global_[0]                           ? beyond
                        : item >= requested_[0]                      ? idle
                        : item / local_[0] / groupsToAShade % 2 == 0 ? even
                                                                     : odd;
        }
    }
    painter.drawImage(target.topLeft(), overlay);
}

bool GroupGrid::event(QEvent* event) {
    if (event->type() != QEvent::ToolTip || across_ == 0 || down_ == 0)
        return QWidget::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    const QPointF at = help->pos() - area().topLeft();
    const auto x = static_cast<int64_t>(at.x() / area().width() * real(across_)),
               y = static_cast<int64_t>(at.y() / area().height() * real(down_));
    const Shape item = isWrapped_ ? Shape{y * across_ + x} : Shape{x, y};
    Shape group = item;
    std::ranges::transform(item, local_, group.begin(), std::divides());
    const bool isIdle = item[0] >= requested_[0] || (!isWrapped_ && y >= requested_[1]);
    const std::string text =
        formatText("work-item {} of group {}{}", joinItems(item, ", "), joinItems(group, ", "), isIdle ? ": idle" : "");
    QToolTip::showText(help->globalPos(), area().contains(help->pos()) && item[0] < global_[0] ? qt(text) : "", this);
    return true;
}

} // namespace ls
