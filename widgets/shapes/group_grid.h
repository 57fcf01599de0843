#pragma once

#include "core/layer/analysis.h"

#include <QWidget>

namespace ls {

/// A launch's work-groups, laid over the output where the launch has the output's size.
class GroupGrid : public QWidget {
    Q_OBJECT
public:
    GroupGrid();

    void showLaunch(const LaunchSite& site, const Shape& output);
    void setPicture(QImage picture);

protected:
    void paintEvent(QPaintEvent*) override;
    bool event(QEvent* event) override;

private:
    QRectF area() const;
    void paintPlane(QPainter& painter, const QRectF& target) const;
    void paintWrapped(QPainter& painter, const QRectF& target) const;

    Shape global_, requested_, local_;
    bool isWrapped_ = false;        ///< One dimension, drawn in rows.
    int64_t across_ = 0, down_ = 0; ///< Work-items, as drawn.
    QSizeF covered_;                ///< The part of them that one plane of the output takes; empty if none does.
    QImage picture_;
};

} // namespace ls
