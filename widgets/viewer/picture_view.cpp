#include "widgets/viewer/picture_view.h"

#include "widgets/theme/parts.h"
#include "widgets/theme/theme.h"

#include <QMouseEvent>
#include <QPainter>

#include <cmath>

namespace ls {
namespace {

constexpr double grabDistance = 10;

void paintTag(QPainter& painter, const QString& text, QPointF corner, bool endsThere) {
    const double size = painter.font().pixelSize();
    QRectF box(corner, QSizeF(painter.fontMetrics().horizontalAdvance(text) + size, 1.5 * size));
    box.translate(endsThere ? -box.width() : 0, 0);
    painter.setPen(Qt::NoPen);
    painter.setBrush(QColor(0, 0, 0, 140));
    painter.drawRoundedRect(box, 0.75 * size, 0.75 * size);
    painter.setPen(Qt::white);
    painter.drawText(box, Qt::AlignCenter, text);
}

} // namespace

PictureView::PictureView(Session& session) : session_(session) {
    setAccessibleName("Picture");
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
    setAttribute(Qt::WA_OpaquePaintEvent);
    connect(&session, &Session::analysed, this, &PictureView::followHandles);
}

void PictureView::showTensor(const ViewSettings& wanted, std::optional<int> before) {
    const ViewSettings old = std::exchange(settings_, wanted);
    settings_.zoom = old.zoom;
    settings_.centre = old.centre;
    beforeBuffer_ = before;
    watch();
}

void PictureView::clear() {
    frame_ = before_ = {};
    settings_ = {};
    update();
}

void PictureView::watch() {
    settings_.viewport = size();
    settings_.pixelRatio = devicePixelRatioF();
    update();
    if (!isVisible())
        return;
    session_.watch(Watcher::Picture,
                   [this, settings = settings_, input = beforeBuffer_, last = lastBefore_](Runner& runner) -> Delivery {
                       const Frame frame = renderFrame(runner, settings);
                       ViewSettings ofInput = settings;
                       ofInput.buffer = input.value_or(0);
                       *last =
                           input && !frame.image.isNull() ? renderFrame(runner, ofInput, &frame, last.get()) : Frame();
                       if (!runner.lastRun()) // the worker was lost on the way: the old picture stays
                           return {};
                       return [this, frame, before = *last] {
                           frame_ = frame;
                           before_ = before;
                           isFrameNew_ = true;
                           update();
                           emit frameChanged();
                       };
                   });
}

void PictureView::followHandles() {
    std::vector<Handle> handles;
    for (const Setting& setting : session_.analysis()->settings) {
        if (setting.kind == Setting::Kind::Point)
            handles.push_back(
                {setting.key(),
                 qt(setting.legend),
                 {toDouble(itemsOf(setting.value)[0].number), toDouble(itemsOf(setting.value)[1].number)}});
    }
    if (std::exchange(handles_, handles) != handles)
        update();
}

QPointF PictureView::toCanvas(QPointF at) const {
    const QRectF place = placement();
    return {(at.x() - place.left()) / place.width(), (at.y() - place.top()) / place.height()};
}

QPointF PictureView::fromCanvas(QPointF point) const {
    const QRectF place = placement();
    return {place.left() + point.x() * place.width(), place.top() + point.y() * place.height()};
}

double PictureView::wipeX() const {
    const QRectF visible = placement() & rect();
    return std::round(visible.left() + wipe_ * visible.width());
}

void PictureView::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    const bool isOpaque =
        !frame_.image.isNull() && !frame_.image.hasAlphaChannel() && frame_.part == QRectF(0, 0, 1, 1);
    for (const QRect& uncovered : QRegion(rect()) - (isOpaque ? placement().toRect() : QRect()))
        painter.fillRect(uncovered, theme().*backdrop);
    if (frame_.image.isNull())
        return;
    if (!before_.image.isNull()) {
        painter.setClipRect(QRectF(0, 0, wipeX(), height()));
        paintFrame(painter, before_);
        painter.setClipRect(QRectF(wipeX(), 0, width(), height()));
    }
    paintFrame(painter, frame_);
    painter.setClipping(false);
    painter.setRenderHint(QPainter::Antialiasing);
    if (!before_.image.isNull())
        paintWipe(painter);
    paintHandles(painter);
    if (std::exchange(isFrameNew_, false))
        emit painted();
}

void PictureView::paintFrame(QPainter& painter, const Frame& frame) const {
    const QRectF target(fromCanvas(frame.part.topLeft()), fromCanvas(frame.part.bottomRight()));
    // Cells stay square once they are large enough to be told apart.
    const double cellPixels = target.width() * devicePixelRatioF() / frame.image.width();
    painter.setRenderHint(QPainter::SmoothPixmapTransform, cellPixels > 1.01 && cellPixels < 3);
    painter.drawImage(target, frame.image);
}

void PictureView::paintWipe(QPainter& painter) const {
    const QRectF visible = placement() & rect();
    const double x = wipeX(), s = markScale();
    painter.fillRect(QRectF(x - 1, visible.top(), 2, visible.height()), Qt::white);
    painter.setPen(QColor(0, 0, 0, 90));
    painter.setBrush(Qt::white);
    painter.drawRoundedRect(QRectF(x - 4 * s, visible.center().y() - 13 * s, 8 * s, 26 * s), 4 * s, 4 * s);
    if (x - visible.left() > 70 * s)
        paintTag(painter, "before", {x - 7 * s, visible.bottom() - 24 * s}, true);
    if (visible.right() - x > 60 * s)
        paintTag(painter, "after", {x + 7 * s, visible.bottom() - 24 * s}, false);
}

void PictureView::setWipe(double share) {
    wipe_ = std::clamp(share, 0.0, 1.0);
    update();
}

void PictureView::paintHandles(QPainter& painter) const {
    for (const Handle& handle : frame_.canvas.tileCount == 1 ? handles_ : std::vector<Handle>()) {
        const QPointF at = fromCanvas(handle.point);
        painter.setPen(QPen(Qt::white, 2));
        painter.setBrush(theme().accent);
        painter.drawEllipse(at, 6 * markScale(), 6 * markScale());
        const bool isAtRight = at.x() > width() - 110 * markScale();
        paintTag(painter, handle.legend, at + markScale() * QPointF(isAtRight ? -11 : 11, -9), isAtRight);
    }
}

void PictureView::zoomBy(double factor) {
    zoomAround(QRectF(rect()).center(), factor);
}

void PictureView::fit() {
    zoomBy(0);
}

void PictureView::zoomAround(QPointF at, double factor) {
    if (frame_.image.isNull())
        return;
    const QPointF fixed = toCanvas(at);
    settings_.zoom = std::clamp(settings_.zoom * factor, 1.0,
                                std::max({frame_.canvasSize.width() / 6, frame_.canvasSize.height() / 6, 1.0}));
    pan(at - fromCanvas(fixed));
}

void PictureView::pan(QPointF by) {
    settings_.centre = toCanvas(QRectF(rect()).center() - by);
    watch();
}

void PictureView::wheelEvent(QWheelEvent* event) {
    zoomAround(event->position(), std::pow(1.25, event->angleDelta().y() / 120.0));
}

void PictureView::keyPressEvent(QKeyEvent* event) {
    constexpr double stride = 40;
    switch (frame_.image.isNull() ? Qt::Key_unknown : event->key()) {
    case Qt::Key_Left: return pan({stride, 0});
    case Qt::Key_Right: return pan({-stride, 0});
    case Qt::Key_Up: return pan({0, stride});
    case Qt::Key_Down: return pan({0, -stride});
    case Qt::Key_Plus: return zoomBy(1.5);
    case Qt::Key_Minus: return zoomBy(1 / 1.5);
    default: QWidget::keyPressEvent(event);
    }
}

std::pair<PictureView::Drag, std::string> PictureView::grabAt(QPointF at) const {
    if (frame_.image.isNull())
        return {Drag::None, ""};
    for (const Handle& handle : handles_) {
        if (frame_.canvas.tileCount == 1 && QLineF(at, fromCanvas(handle.point)).length() <= grabDistance * markScale())
            return {Drag::Point, handle.key};
    }
    return {!before_.image.isNull() && std::abs(at.x() - wipeX()) <= grabDistance * markScale() ? Drag::Wipe
                                                                                                : Drag::Pan,
            ""};
}

void PictureView::mousePressEvent(QMouseEvent* event) {
    lastMouse_ = event->position();
    draggedValue_ = {};
    std::tie(drag_, draggedValue_.first) = grabAt(lastMouse_);
}

void PictureView::mouseMoveEvent(QMouseEvent* event) {
    const QPointF at = event->position(), moved = at - std::exchange(lastMouse_, at);
    const QRectF visible = placement() & rect();
    if (drag_ == Drag::Pan) {
        pan(moved);
    } else if (drag_ == Drag::Wipe) {
        setWipe((at.x() - visible.left()) / visible.width());
    } else if (drag_ == Drag::Point) {
        draggedValue_.second =
            formatText("{:.3f},{:.3f}", std::clamp(toCanvas(at).x(), 0.0, 1.0), std::clamp(toCanvas(at).y(), 0.0, 1.0));
        session_.preview(draggedValue_.first, draggedValue_.second);
    } else {
        const Drag grab = grabAt(at).first;
        setCursor(grab == Drag::Point ? Qt::SizeAllCursor : grab == Drag::Wipe ? Qt::SplitHCursor : Qt::CrossCursor);
        probe(at);
    }
}

void PictureView::mouseReleaseEvent(QMouseEvent*) {
    if (std::exchange(drag_, Drag::None) == Drag::Point && !draggedValue_.second.empty())
        session_.commit({draggedValue_});
}

void PictureView::leaveEvent(QEvent*) {
    session_.watch(Watcher::Probe, {});
    emit probed({});
}

void PictureView::probe(QPointF at) {
    const Frame& frame = !before_.image.isNull() && at.x() < wipeX() ? before_ : frame_;
    const auto cell = frame.cellAt(toCanvas(at));
    if (!cell)
        return leaveEvent(nullptr);
    const auto axes = asFourAxes(frame.buffer.storage.shape);
    const Lattice lattice{frame.view.buffer, *cell, frame.canvas.isRgb ? 3 : 1, axes[2] * axes[3]};
    const std::string place =
        frame.canvas.isRgb ? formatText("{} y {}, x {}", frame.buffer.name, *cell / axes[3] % axes[2], *cell % axes[3])
                           : formatText("{}[{}]", frame.buffer.name,
                                        joinItems(coordinatesOf(*cell, frame.buffer.storage.shape), ", "));
    session_.watch(Watcher::Probe, [this, lattice, place](Runner& runner) -> Delivery {
        const Cells cells = runner.ask(message::Gather{lattice}).value_or(Cells());
        std::string text = place + ":";
        for (size_t i = 0; i < cells.bits.size(); ++i)
            text += "  " + cells.text(i);
        return [this, text] { emit probed(qt(text)); };
    });
}

} // namespace ls
