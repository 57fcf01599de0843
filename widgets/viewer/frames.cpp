#include "widgets/viewer/frames.h"

#include "core/layer/image_output.h"
#include "core/layer/pictures.h"
#include "widgets/theme/theme.h"

#include <cmath>

namespace ls {
namespace {

constexpr int64_t mostTiles = 1024;

Canvas canvasFor(const ViewSettings& settings, const std::array<int64_t, 4>& axes) {
    Canvas canvas{.batch = std::min(settings.batch, axes[0] - 1),
                  .isRgb = settings.mode == ViewMode::Picture && axes[1] >= 3};
    if (settings.mode == ViewMode::Channel)
        canvas.firstChannel = std::min(settings.channel, axes[1] - 1);
    if (settings.mode != ViewMode::Grid)
        return canvas;
    canvas.firstChannel = std::min(settings.channel, axes[1] - 1) / mostTiles * mostTiles;
    canvas.tileCount = static_cast<int>(std::min(axes[1] - canvas.firstChannel, mostTiles));
    const double tileAspect = static_cast<double>(axes[3]) / static_cast<double>(axes[2]);
    const double across =
        std::sqrt(canvas.tileCount * settings.viewport.width() / settings.viewport.height() / tileAspect);
    canvas.tilesAcross = static_cast<int>(std::clamp<double>(std::round(across), 1, canvas.tileCount));
    canvas.gap = static_cast<int>(std::min<int64_t>(1 + std::min(axes[2], axes[3]) / 32, 1 << 20));
    return canvas;
}

QSizeF sizeOf(const Canvas& canvas, const std::array<int64_t, 4>& axes) {
    const int tilesDown = (canvas.tileCount + canvas.tilesAcross - 1) / canvas.tilesAcross;
    return {static_cast<double>(canvas.tilesAcross * (axes[3] + canvas.gap) - canvas.gap),
            static_cast<double>(tilesDown * (axes[2] + canvas.gap) - canvas.gap)};
}

/// Whether the layer deals in pictures, whose values mean the same whatever their range.
bool dealsInPictures(const Analysis& analysis) {
    return analysis.scope.inputs.empty() || std::ranges::any_of(analysis.ports, &Port::holdsPicture);
}

/// The visible cells along one axis, and the pixels that they need.
std::tuple<int64_t, int64_t, int> visibleCells(double from, double length, double viewport, double cells,
                                               double pixelRatio) {
    const double first = std::clamp(std::floor(-from / length * cells), 0.0, cells - 1);
    const double count = std::clamp(std::ceil((viewport - from) / length * cells), first + 1, cells) - first;
    return {static_cast<int64_t>(first), static_cast<int64_t>(count),
            static_cast<int>(std::clamp(std::round(count / cells * length * pixelRatio), 1.0, count))};
}

} // namespace

std::vector<ViewMode> modesFor(const Shape& shape) {
    const auto axes = asFourAxes(shape);
    std::vector<ViewMode> modes;
    if (shape.size() >= 3 && (axes[1] == 1 || axes[1] == 3 || axes[1] == 4))
        modes.push_back(ViewMode::Picture);
    if (shape.size() >= 2)
        modes.push_back(ViewMode::Channel);
    if (axes[1] > 1)
        modes.push_back(ViewMode::Grid);
    modes.insert(modes.end(), {ViewMode::Numbers, ViewMode::Line, ViewMode::Histogram});
    return modes;
}

ViewMode defaultMode(const Analysis& analysis, int buffer) {
    const Shape& shape = analysis.scope.tensors[buffer].storage.shape;
    const auto axes = asFourAxes(shape);
    if (elementCount(shape) <= 24)
        return ViewMode::Numbers;
    if (axes[2] == 1 || axes[3] == 1)
        return ViewMode::Line;
    if (shape.size() >= 3 && (axes[1] == 3 || (dealsInPictures(analysis) && (axes[1] == 1 || axes[1] == 4))))
        return ViewMode::Picture;
    return axes[1] > 1 ? ViewMode::Grid : ViewMode::Channel;
}

QRectF ViewSettings::placement(QSizeF canvas) const {
    // A very long, thin tensor is thickened until it can be seen.
    const QSizeF size = canvas.scaled(viewport, Qt::KeepAspectRatio).expandedTo({16, 16}) * zoom;
    const auto start = [](double room, double length, double middle) {
        return std::round(length <= room ? (room - length) / 2
                                         : std::clamp(room / 2 - middle * length, room - length, 0.0));
    };
    return {start(viewport.width(), size.width(), centre.x()), start(viewport.height(), size.height(), centre.y()),
            std::round(size.width()), std::round(size.height())};
}

std::optional<int64_t> Frame::cellAt(QPointF point) const {
    if (image.isNull() || point.x() < 0 || point.y() < 0 || point.x() >= 1 || point.y() >= 1)
        return std::nullopt;
    const auto axes = asFourAxes(buffer.storage.shape);
    const auto [tileX, column] = std::div(static_cast<int64_t>(point.x() * canvasSize.width()), axes[3] + canvas.gap);
    const auto [tileY, row] = std::div(static_cast<int64_t>(point.y() * canvasSize.height()), axes[2] + canvas.gap);
    const int64_t tile = tileY * canvas.tilesAcross + tileX;
    if (column >= axes[3] || row >= axes[2] || tile >= canvas.tileCount)
        return std::nullopt;
    return ((canvas.batch * axes[1] + canvas.firstChannel + tile) * axes[2] + row) * axes[3] + column;
}

Frame renderFrame(Runner& runner, const ViewSettings& settings, const Frame* over, const Frame* earlier) {
    const AnalysisPtr analysis = runner.lastRun();
    if (!analysis || settings.buffer >= std::ssize(analysis->plan->buffers))
        return {};
    Frame frame{.buffer = analysis->plan->buffers[settings.buffer]};
    const Storage& storage = frame.buffer.storage;
    if (elementCount(storage.shape) == 0 || settings.viewport.isEmpty())
        return frame;
    const auto axes = asFourAxes(storage.shape);
    frame.canvas = canvasFor(settings, axes);
    frame.canvasSize = sizeOf(frame.canvas, axes);
    const QRectF place = settings.placement(over ? over->canvasSize : frame.canvasSize);
    View& view = frame.view = {.buffer = settings.buffer, .canvas = frame.canvas, .palette = colorMap()};
    std::tie(view.left, view.cellsAcross, view.width) = visibleCells(
        place.left(), place.width(), settings.viewport.width(), frame.canvasSize.width(), settings.pixelRatio);
    std::tie(view.top, view.cellsDown, view.height) = visibleCells(
        place.top(), place.height(), settings.viewport.height(), frame.canvasSize.height(), settings.pixelRatio);
    if (settings.mode == ViewMode::Picture && !settings.fitsRange && dealsInPictures(*analysis))
        view.range = ValueRange{0, getMaxSample(storage.type, getImageBitDepth(*analysis, settings.buffer))};
    for (int level = 0; settings.mode == ViewMode::Picture && level < 256; ++level)
        view.palette[level] = qRgb(level, level, level);
    if (earlier && !earlier->image.isNull() && earlier->view == view && earlier->buffer == frame.buffer)
        return *earlier;

    auto pixels = std::make_unique<Bytes>();
    const auto picture = runner.ask(message::Render{view}, pixels.get());
    if (!picture || pixels->size() != size_t{4} * view.width * view.height)
        return frame;
    frame.range = picture->range;
    frame.part = QTransform::fromScale(1 / frame.canvasSize.width(), 1 / frame.canvasSize.height())
                     .mapRect(QRectF(static_cast<double>(view.left), static_cast<double>(view.top),
                                     static_cast<double>(view.cellsAcross), static_cast<double>(view.cellsDown)));
    // Only a grid has gaps to see through; an opaque picture paints faster.
    auto* data = reinterpret_cast<uchar*>(pixels->data());
    frame.image = QImage(
        data, view.width, view.height,
        frame.canvas.tileCount > 1 ? QImage::Format_ARGB32_Premultiplied : QImage::Format_RGB32,
        [](void* bytes) { delete static_cast<Bytes*>(bytes); }, pixels.release());
    return frame;
}

const std::vector<uint32_t>& colorMap() {
    static const std::vector<uint32_t> colors = [] {
        // Lightness rises evenly, so that it reads in grey and to the colour-blind.
        const std::array<QColor, 5> stops{0x2B1B54, 0x33568F, 0x1F958B, 0x6FCB5C, 0xFDE725};
        std::vector<uint32_t> map;
        map.reserve(259);
        for (int level = 0; level < 256; ++level)
            map.push_back(blend(stops[level / 64], stops[level / 64 + 1], static_cast<float>(level % 64) / 63).rgb());
        map.insert(map.end(), {0xFFFF00FF, 0xFFFF3B1F, 0xFF00F0FF});
        return map;
    }();
    return colors;
}

} // namespace ls
