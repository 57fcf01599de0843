#pragma once

#include "widgets/session/session.h"
#include "widgets/viewer/frames.h"

#include <QWidget>

namespace ls {

/// What a picture's colours mean: the ramp with its range, or the marks of bad cells when the checks found some.
class Legend : public QWidget {
    Q_OBJECT
public:
    static constexpr int fullWidth = 160;

    explicit Legend(Session& session);

    void showFrame(const Frame& frame);

protected:
    void paintEvent(QPaintEvent*) override;

private:
    void paintMarks(QPainter& painter) const;

    ValueRange range_;
    std::vector<uint32_t> palette_;
    bool showsMarks_ = false;
};

} // namespace ls
