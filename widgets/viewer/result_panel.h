#pragma once

#include "widgets/session/session.h"
#include "widgets/theme/parts.h"
#include "widgets/viewer/frames.h"

class QSpinBox;

namespace ls {

class Legend;
class NumberView;
class PictureView;
class ValuePlot;

/// The last result, in the view that the user chose.
class ResultPanel : public QWidget {
    Q_OBJECT
public:
    explicit ResultPanel(Session& session);

    /// The pickers, for the card's header.
    QWidget* tools() const { return tools_; }
    PictureView& picture() const { return *picture_; }
    void toggleCompare();

protected:
    void changeEvent(QEvent* event) override;

private:
    void followResult();
    void followState();
    void chooseTensor();
    void showView();
    QWidget* pageFor(ViewMode mode);

    Session& session_;
    QWidget* tools_;
    QComboBox *tensor_, *mode_;
    QSpinBox *batch_, *channel_;
    QToolButton *compare_, *fitRange_;
    QStackedWidget* pages_;
    QLabel *message_, *veil_, *probe_;
    PictureView* picture_;
    NumberView* numbers_;
    ValuePlot* plot_ = nullptr;
    Legend* legend_;

    std::vector<int> order_; ///< The buffer behind each item of `tensor_`.
    std::vector<std::pair<std::string, Storage>> shownBuffers_;
    std::vector<ViewMode> modes_;
    std::optional<ViewMode> chosenMode_;
};

} // namespace ls
