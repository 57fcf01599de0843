#pragma once

#include "core/run/runner.h"

#include <QImage>

// From what the viewer wants to see to pixels. These run on the engine's thread.
namespace ls {

enum class ViewMode : uint8_t { Picture, Channel, Grid, Numbers, Line, Histogram };

/// The modes that suit a shape.
std::vector<ViewMode> modesFor(const Shape& shape);
ViewMode defaultMode(const Analysis& analysis, int buffer);

struct ViewSettings {
    int buffer = 0;
    ViewMode mode = ViewMode::Picture;
    int64_t batch = 0, channel = 0;
    bool fitsRange = false; ///< Else a picture shows 0 to 1 as black to white.
    QSizeF viewport;
    double pixelRatio = 1;
    double zoom = 1;          ///< 1 fits the viewport.
    QPointF centre{0.5, 0.5}; ///< The point of the canvas, from 0 to 1, in the viewport's middle.

    /// Where a canvas of this size lies in the viewport.
    QRectF placement(QSizeF canvas) const;
};

struct Frame {
    QImage image; ///< Null if there is nothing to show.
    QRectF part;  ///< Of the canvas, from 0 to 1.
    QSizeF canvasSize;
    Canvas canvas;
    Buffer buffer;
    View view;
    ValueRange range;

    /// The logical index of the cell at a point of the canvas, from 0 to 1.
    std::optional<int64_t> cellAt(QPointF point) const;
};

/// With `over`, the tensor is stretched over that frame's canvas. `earlier` is returned if it would be the same.
Frame renderFrame(Runner& runner, const ViewSettings& settings, const Frame* over = nullptr,
                  const Frame* earlier = nullptr);

/// 256 colours, then those for NaN, infinity and unwritten cells.
const std::vector<uint32_t>& colorMap();

} // namespace ls
