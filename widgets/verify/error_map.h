#pragma once

#include "core/verify/trial.h"

#include <QWidget>

namespace ls {

/// The plane of an output that has the most wrong cells, with those in red. No wrong cell is too small to show.
class ErrorMap : public QWidget {
    Q_OBJECT
public:
    ErrorMap();

    void showMismatch(const Mismatch& mismatch);
    /// For each pixel, 1 where a cell is wrong.
    const QImage& image() const { return image_; }

protected:
    void paintEvent(QPaintEvent*) override;

private:
    QImage image_;
};

} // namespace ls
