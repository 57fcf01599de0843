#pragma once

#include "widgets/session/session.h"
#include "widgets/viewer/frames.h"

#include <QAbstractScrollArea>

namespace ls {

/// One plane of a tensor as a table. Only the cells in sight are fetched.
class NumberView : public QAbstractScrollArea {
    Q_OBJECT
public:
    explicit NumberView(Session& session);

    void showTensor(const ViewSettings& settings, const ls::Shape& shape);
    const Cells& cells() const { return cells_; }

protected:
    void paintEvent(QPaintEvent*) override;
    void resizeEvent(QResizeEvent*) override { watch(); }
    void scrollContentsBy(int, int) override { watch(); }

private:
    void watch();

    Session& session_;
    int buffer_ = 0;
    int64_t origin_ = 0, rows_ = 0, columns_ = 0;
    int columnWidth_ = 88;
    Lattice lattice_; ///< Of `cells_`.
    Cells cells_;
};

} // namespace ls
