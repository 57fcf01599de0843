#pragma once

#include "widgets/session/session.h"
#include "widgets/theme/plot.h"
#include "widgets/viewer/frames.h"

namespace ls {

/// A tensor's values as a line in their order, or as a histogram. A large tensor is sampled, and `noted` says so.
class ValuePlot : public Plot {
    Q_OBJECT
public:
    explicit ValuePlot(Session& session) : session_(session) {}

    void showTensor(const ViewSettings& settings, const Shape& shape);

signals:
    void noted(const QString& text);

private:
    void drawLine(const Cells& cells, int64_t step);
    void drawHistogram(const Cells& cells);

    Session& session_;
};

} // namespace ls
