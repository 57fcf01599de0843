#pragma once

#include "widgets/session/session.h"
#include "widgets/theme/theme.h"
#include "widgets/viewer/frames.h"

#include <QWidget>

namespace ls {

/// A tensor as a picture, with zoom, pan, a before and after wipe, and handles for the layer's points.
class PictureView : public QWidget {
    Q_OBJECT
public:
    explicit PictureView(Session& session);

    /// Starts watching the tensor. `before` is one to compare it with.
    void showTensor(const ViewSettings& wanted, std::optional<int> before);
    void clear();
    void zoomBy(double factor);
    void fit();
    /// The share of the width that shows the tensor compared with.
    double wipe() const { return wipe_; }
    void setWipe(double share);
    QColor Theme::* backdrop = &Theme::panel;

    const Frame& frame() const { return frame_; }
    /// Where the whole canvas lies in this widget.
    QRectF placement() const { return settings_.placement(frame_.canvasSize); }

signals:
    void frameChanged();
    /// Sent once a new frame is on the screen.
    void painted();
    void probed(const QString& text);

protected:
    void paintEvent(QPaintEvent*) override;
    void resizeEvent(QResizeEvent*) override { watch(); }
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent*) override;
    void mouseDoubleClickEvent(QMouseEvent*) override { fit(); }
    void leaveEvent(QEvent*) override;

    /// The pointer has moved to here, and drags nothing.
    virtual void probe(QPointF at);
    const Frame& before() const { return before_; }
    QPointF toCanvas(QPointF at) const;
    double wipeX() const;
    /// Handles and tags grow with the font.
    double markScale() const { return font().pixelSize() / 12.0; }
    void paintFrame(QPainter& painter, const Frame& frame) const;

private:
    struct Handle {
        std::string key;
        QString legend;
        QPointF point;
        bool operator==(const Handle&) const = default;
    };
    enum class Drag : uint8_t { None, Pan, Wipe, Point };

    void watch();
    void followHandles();
    void zoomAround(QPointF at, double factor);
    void pan(QPointF by);
    QPointF fromCanvas(QPointF point) const;
    std::pair<Drag, std::string> grabAt(QPointF at) const;
    void paintWipe(QPainter& painter) const;
    void paintHandles(QPainter& painter) const;

    Session& session_;
    ViewSettings settings_;
    std::optional<int> beforeBuffer_;
    Frame frame_, before_;
    std::shared_ptr<Frame> lastBefore_ = std::make_shared<Frame>(); ///< The engine's thread's own.
    bool isFrameNew_ = false;
    std::vector<Handle> handles_;
    double wipe_ = 0.3;
    Drag drag_ = Drag::None;
    std::pair<std::string, std::string> draggedValue_;
    QPointF lastMouse_;
};

} // namespace ls
