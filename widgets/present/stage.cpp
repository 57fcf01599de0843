#include "widgets/present/stage.h"

#include "widgets/theme/parts.h"
#include "widgets/theme/theme.h"

#include <QPainter>
#include <QPainterPath>

#include <cmath>

namespace ls {
namespace {

constexpr int restMilliseconds = 150;
/// A sitting keeps the engine from the next drag. A slow device stops at the patience, with a coarser answer.
constexpr double sittingMilliseconds = 80, patienceMilliseconds = 12'000;
constexpr double loupePixels = 512, portholeMargin = 24;
const QColor lightColor(0xFFD84A);

QRectF rectOf(const Area& area) {
    return {static_cast<double>(area.left), static_cast<double>(area.top), static_cast<double>(area.width()),
            static_cast<double>(area.height())};
}

QString captionOf(const Dependence& found, bool isOver, bool isPicture) {
    const QString cell = isPicture ? "pixel" : "value";
    if (!isOver)
        return QString("Changing the input, piece by piece, to see what moves this %1…").arg(cell);
    if (found.parts.empty())
        return QString("No change to the input moved this %1.").arg(cell);
    return QString("This %1 depends on %2%3 %1%4 of the input.")
        .arg(cell, found.isExact() ? "" : "at most ", QLocale(QLocale::English).toString(qlonglong{found.cells()}),
             found.cells() == 1 ? "" : "s");
}

} // namespace

Stage::Stage(Session& session) : PictureView(session), session_(session) {
    rest_.setSingleShot(true);
    rest_.setInterval(restMilliseconds);
    connect(&rest_, &QTimer::timeout, this, &Stage::beginInquiry);
    connect(&session, &Session::analysed, this, &Stage::forget);
}

void Stage::setExplaining(bool isExplaining) {
    isExplaining_ = isExplaining;
    forget();
}

void Stage::forget() {
    if (!cell_)
        return;
    if (inquiry_)
        std::exchange(inquiry_, {})->isAbandoned = true;
    session_.watch(Watcher::Probe, {});
    rest_.stop();
    cell_.reset();
    finding_ = {};
    if (!std::exchange(caption_, {}).isEmpty())
        update();
}

void Stage::mousePressEvent(QMouseEvent* event) {
    forget();
    PictureView::mousePressEvent(event);
}

void Stage::probe(QPointF at) {
    const bool isOnResult = isExplaining_ && (before().image.isNull() || at.x() > wipeX());
    const auto cell = isOnResult && cursor().shape() == Qt::CrossCursor ? frame().cellAt(toCanvas(at)) : std::nullopt;
    // A hand is never quite still.
    if (cell == cell_ || (cell && cell_ && QLineF(at, pointer_).length() < 4))
        return;
    forget();
    pointer_ = at;
    if ((cell_ = cell))
        rest_.start();
}

void Stage::beginInquiry() {
    if (!session_.result() || session_.isStale() || !cell_)
        return;
    const AnalysisPtr analysis = session_.result()->analysis;
    if (analysis->scope.inputs.empty()) {
        caption_ = "This layer has no input: it makes this pixel from formulas alone.";
        return update();
    }
    const auto axes = asFourAxes(frame().buffer.storage.shape);
    const Lattice watched{frame().view.buffer, *cell_, frame().canvas.isRgb ? 3 : 1, axes[2] * axes[3]};
    inquiry_ = std::make_shared<Inquiry>(analysis, watched);
    caption_ = captionOf({}, false, analysis->ports[analysis->scope.inputs[0]].holdsPicture);
    update();
    continueInquiry();
}

Runner::Answer<Stage::Finding> Stage::inquire(Runner& runner, Inquiry& inquiry) {
    const Stopwatch sitting;
    int experiments = 0; // a few at least, since each sitting ends with a run of its own
    const auto shouldPause = [&] {
        return inquiry.isAbandoned || (++experiments > 4 && sitting.milliseconds() > sittingMilliseconds);
    };
    return inquiry.probe.advance(runner, shouldPause).transform([&](const Dependence& dependence) {
        const int input = inquiry.analysis->scope.inputs[0];
        const auto axes = asFourAxes(inquiry.analysis->plan->buffers[input].storage.shape);
        const QSizeF cells(static_cast<double>(axes[3]), static_cast<double>(axes[2]));
        const QRectF bounds = rectOf(dependence.bounds);
        if (dependence.parts.empty())
            return Finding{dependence};
        const double side = 1.3 * std::max(bounds.width(), bounds.height()) + 7;
        const ViewSettings settings{
            .buffer = input,
            .mode = defaultMode(*inquiry.analysis, input) == ViewMode::Picture ? ViewMode::Picture : ViewMode::Channel,
            .viewport = {loupePixels, loupePixels},
            .zoom = std::max(1.0, std::max(cells.width(), cells.height()) / side),
            .centre = {bounds.center().x() / cells.width(), bounds.center().y() / cells.height()}};
        const QRectF place = settings.placement(cells);
        const QTransform toCells =
            QTransform::fromScale(cells.width() / place.width(), cells.height() / place.height());
        return Finding{dependence, renderFrame(runner, settings),
                       toCells.mapRect(QRectF(-place.topLeft(), settings.viewport))};
    });
}

void Stage::continueInquiry() {
    session_.watch(Watcher::Probe, [this, inquiry = inquiry_](Runner& runner) -> Delivery {
        if (inquiry->isAbandoned || runner.lastRun() != inquiry->analysis)
            return {};
        return [this, inquiry, finding = inquire(runner, *inquiry)] {
            if (!finding) // the result went with the worker
                session_.runNow();
            if (inquiry == inquiry_ || !finding)
                take(finding);
        };
    });
}

void Stage::take(const Runner::Answer<Finding>& finding) {
    update();
    if (!finding) {
        cell_ = -1; // so that the next move clears the caption
        caption_ = "The layer failed on a changed input, so there is no telling what this depends on.";
        return;
    }
    finding_ = *finding;
    const Analysis& analysis = *inquiry_->analysis;
    const bool isOver = finding_.dependence.isFinal || inquiry_->age.milliseconds() > patienceMilliseconds;
    caption_ = captionOf(finding_.dependence, isOver, analysis.ports[analysis.scope.inputs[0]].holdsPicture);
    isOver ? session_.watch(Watcher::Probe, {}) : continueInquiry();
}

/// Lays the input over the result, or over the tile under the pointer.
QTransform Stage::inputToWidget() const {
    const auto out = asFourAxes(frame().buffer.storage.shape);
    const QSizeF tile(static_cast<double>(out[3]), static_cast<double>(out[2])), canvas = frame().canvasSize;
    const QSizeF pitch = tile + QSizeF(frame().canvas.gap, frame().canvas.gap), input = finding_.closeUp.canvasSize;
    const QPointF at = toCanvas(pointer_);
    return QTransform::fromTranslate(placement().left(), placement().top())
        .scale(placement().width() / canvas.width(), placement().height() / canvas.height())
        .translate(std::floor(at.x() * canvas.width() / pitch.width()) * pitch.width(),
                   std::floor(at.y() * canvas.height() / pitch.height()) * pitch.height())
        .scale(tile.width() / input.width(), tile.height() / input.height());
}

void Stage::paintEvent(QPaintEvent* event) {
    PictureView::paintEvent(event);
    if (caption_.isEmpty())
        return;
    QPainter painter(this);
    if (!finding_.closeUp.image.isNull())
        paintLight(painter);
    painter.setRenderHint(QPainter::Antialiasing);
    paintCard(painter);
}

void Stage::paintLight(QPainter& painter) const {
    const QTransform toWidget = inputToWidget();
    QRegion lit;
    for (const Influence& part : finding_.dependence.parts)
        lit += toWidget.mapRect(rectOf(part.area)).toAlignedRect();
    painter.fillRect(placement(), QColor(0, 0, 0, 90));

    // A porthole onto the input, with the cells that matter lit inside it.
    const double margin = portholeMargin * markScale();
    const QRectF bounds = toWidget.mapRect(rectOf(finding_.dependence.bounds));
    QPainterPath porthole;
    porthole.addRoundedRect(bounds.adjusted(-margin, -margin, margin, margin), margin, margin);
    painter.setPen(QPen(lightColor, 1.5 * markScale()));
    painter.setRenderHint(QPainter::Antialiasing);
    if (!porthole.contains(pointer_)) {
        painter.drawLine(pointer_, bounds.center());
        painter.drawEllipse(pointer_, 2 * markScale(), 2 * markScale());
    }
    painter.setClipPath(porthole);
    paintFrame(painter, before().image.isNull() ? frame() : before());
    painter.setClipRegion(lit);
    painter.fillRect(rect(), QColor(lightColor.red(), lightColor.green(), lightColor.blue(), 150));
    painter.setClipping(false);
    painter.drawPath(porthole);
}

void Stage::paintLoupe(QPainter& painter, const QRectF& box) const {
    const Frame& closeUp = finding_.closeUp;
    const QRectF& window = finding_.window;
    const QTransform toBox = QTransform::fromTranslate(box.left(), box.top())
                                 .scale(box.width() / window.width(), box.height() / window.height())
                                 .translate(-window.left(), -window.top());
    const QRectF target =
        (QTransform::fromScale(closeUp.canvasSize.width(), closeUp.canvasSize.height()) * toBox).mapRect(closeUp.part);
    const double strongest = std::ranges::max(finding_.dependence.parts, {}, &Influence::change).change;
    painter.save();
    painter.setClipRect(box);
    painter.setRenderHint(QPainter::Antialiasing, false);
    painter.fillRect(box, Qt::black);
    painter.setOpacity(0.4);
    painter.drawImage(target, closeUp.image);
    for (const Influence& part : finding_.dependence.parts) {
        const QRectF cell = toBox.mapRect(rectOf(part.area));
        const double gap = cell.width() > 5 && part.area.size() == 1 ? 1 : 0;
        const double weight = finding_.dependence.isExact() ? part.change / strongest : 0.2;
        painter.setClipRect(cell.adjusted(0, 0, -gap, -gap) & box);
        painter.setOpacity(1);
        painter.drawImage(target, closeUp.image);
        painter.setOpacity(0.12 + 0.8 * weight);
        painter.fillRect(cell, lightColor);
    }
    painter.restore();
}

void Stage::paintCard(QPainter& painter) const {
    const double side = 150 * markScale(), pad = 9 * markScale(), away = (portholeMargin + 10) * markScale();
    const double loupe = finding_.closeUp.image.isNull() ? 0 : side + pad;
    const QRectF words = painter.boundingRect(QRectF(0, 0, side, height()), Qt::TextWordWrap, caption_);
    QRectF card(0, 0, side + 2 * pad, loupe + words.height() + 2 * pad);
    // Beside the pointer, and clear of what is lit if there is room.
    const QRectF lit = loupe > 0 ? inputToWidget().mapRect(rectOf(finding_.dependence.bounds)) : QRectF();
    const bool isSmall = loupe > 0 && lit.width() < width() / 2.0;
    const double left = std::min(pointer_.x(), isSmall ? lit.left() : pointer_.x()) - away - card.width();
    const double right = std::max(pointer_.x(), isSmall ? lit.right() : pointer_.x()) + away;
    card.moveTo(right + card.width() < width() ? right : std::max(left, 0.0),
                std::max(0.0, std::min(pointer_.y() - card.height() / 2, height() - card.height() - pad)));
    painter.setPen(theme().border);
    painter.setBrush(theme().panel);
    painter.drawRoundedRect(card, pad, pad);
    painter.setPen(theme().text);
    painter.drawText(card.adjusted(pad, pad + loupe, -pad, 0), Qt::TextWordWrap, caption_);
    if (loupe > 0)
        paintLoupe(painter, {card.topLeft() + QPointF(pad, pad), QSizeF(side, side)});
}

} // namespace ls
