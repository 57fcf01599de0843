#pragma once

#include "widgets/session/session.h"
#include "widgets/shapes/sweep_model.h"
#include "widgets/theme/parts.h"

class QLineEdit;
class QSpinBox;
class QTableView;

namespace ls {

class Plot;

/// The output dims across a range of one input axis or setting.
class SweepPanel : public LazyPanel {
    Q_OBJECT
public:
    explicit SweepPanel(Session& session);

protected:
    void refresh() override;

private:
    void build();
    void chooseRange(const SweepTarget& target);
    void drawPlot(int64_t current);
    void shadeIllegalPoints();
    const SweepPoint* pointAt(const QMouseEvent& event) const;
    void adopt(const SweepPoint& point);

    Session& session_;
    QComboBox* target_;
    QSpinBox *first_, *last_;
    QLineEdit* wanted_;
    QLabel* answer_;
    Plot* plot_ = nullptr;
    QTableView* table_;
    SweepModel model_;
    std::string rangeIsFor_;
};

} // namespace ls
