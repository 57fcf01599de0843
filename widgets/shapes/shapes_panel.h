#pragma once

#include "widgets/session/session.h"
#include "widgets/theme/parts.h"

class QCheckBox;
class QLineEdit;

namespace ls {

class TensorBoxes;
class TreeView;

/// The tree of the expression under the caret, or of the scratch line, beside the layer's tensors.
class ShapesPanel : public LazyPanel {
    Q_OBJECT
public:
    explicit ShapesPanel(Session& session);

    /// Shows the evaluation one node further on or back. Past the last node all values show again.
    void step(int by);
    void toggleFormulas();
    void focusScratchLine();

protected:
    void refresh() override;

private:
    void chooseExpression();
    void choose(int node);
    void explain(int node);
    int nodeAtSelection() const;
    /// The drawn nodes, in the order of their evaluation.
    std::vector<int> steps() const;

    Session& session_;
    TreeView* view_;
    TensorBoxes* tensors_;
    QLabel* explanation_;
    QCheckBox* formulas_;
    QLineEdit* scratch_;

    AnalysisPtr analysis_;
    const Tree* tree_ = nullptr;
    const Trace* trace_ = nullptr;
    bool showsScratch_ = false;
    Tree scratchTree_;
    PartsEvaluation scratchResult_;
    size_t anchor_ = 0; ///< Where the caret last stood in an expression.
    std::optional<int> step_;
    std::optional<Span> chosen_; ///< The text that a click or a step here last selected.
};

} // namespace ls
