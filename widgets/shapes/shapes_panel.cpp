#include "widgets/shapes/shapes_panel.h"

#include "widgets/shapes/tensor_boxes.h"
#include "widgets/shapes/tree_view.h"
#include "widgets/theme/theme.h"

#include <QCheckBox>
#include <QLineEdit>
#include <QToolButton>

#include <set>

namespace ls {

ShapesPanel::ShapesPanel(Session& session)
    : session_(session), view_(new TreeView), tensors_(new TensorBoxes), explanation_(new ElidedLabel),
      formulas_(new QCheckBox("Formulas")), scratch_(new QLineEdit) {
    QToolButton* back = makeToolButton(icon("chevron-left"), "Step back through the evaluation (Shift+F10)");
    QToolButton* forward = makeToolButton(icon("chevron-right"), "Step through the evaluation (F10)");
    formulas_->setToolTip("Show each node in terms of the inputs' dimensions");
    scratch_->setPlaceholderText("Try an expression, such as in.h / 2");
    scratch_->setAccessibleName("Scratch expression");
    explanation_->setObjectName("explanation");
    tensors_->setFixedWidth(168);
    setFocusProxy(view_);

    auto* left = new QVBoxLayout;
    left->addWidget(view_, 1);
    left->addWidget(explanation_);
    QHBoxLayout* upper = makeRow({tensors_});
    upper->insertLayout(0, left, 1);
    QVBoxLayout* layout = makePanelLayout(this);
    layout->addLayout(upper, 1);
    layout->addLayout(makeRow({scratch_, formulas_, back, forward}));

    const auto restart = [this](bool showsScratch) {
        showsScratch_ = showsScratch;
        step_.reset();
        invalidate();
    };
    connect(back, &QToolButton::clicked, this, [this] { step(-1); });
    connect(forward, &QToolButton::clicked, this, [this] { step(1); });
    connect(formulas_, &QCheckBox::toggled, this, &LazyPanel::invalidate);
    connect(view_, &TreeView::nodeChosen, this, &ShapesPanel::choose);
    connect(scratch_, &QLineEdit::textEdited, this, [=](const QString& text) { restart(!text.trimmed().isEmpty()); });
    connect(scratch_, &QLineEdit::returnPressed, this, [=, this] { restart(!scratch_->text().trimmed().isEmpty()); });
    connect(&session, &Session::opened, this, [this] {
        anchor_ = 0;
        showsScratch_ = false;
    });
    connect(&session, &Session::analysed, this, [=, this] { restart(showsScratch_); });
    connect(&session, &Session::resultChanged, this, [this] {
        if (session_.result() && !session_.result()->report.lengths.empty())
            invalidate();
    });
    connect(&session, &Session::selectionChanged, this, [=, this] {
        if (chosen_ != session_.selection()) { // else it only echoes our own choice
            chosen_.reset();
            restart(false);
        }
    });
}

void ShapesPanel::toggleFormulas() {
    formulas_->toggle();
}

void ShapesPanel::focusScratchLine() {
    scratch_->setFocus();
}

void ShapesPanel::chooseExpression() {
    analysis_ = session_.analysis();
    if (showsScratch_) {
        scratchTree_ = parseExpression(scratch_->text().toStdString(), Grammar::Parts);
        scratchResult_ = evaluateParts(scratchTree_, analysis_->scope);
        scratchResult_.trace.steps.back().reached = true;
        tree_ = &scratchTree_;
        trace_ = &scratchResult_.trace;
        return;
    }
    if (analysis_->expressionAt(session_.selection().begin))
        anchor_ = session_.selection().begin;
    const Expression* expression = analysis_->expressionAt(anchor_);
    if (!expression && !analysis_->scope.outputs.empty())
        expression =
            analysis_->expressionAt(analysis_->ports[analysis_->scope.outputs[0]].element->spanOf("dim").begin);
    if (!expression && !analysis_->launches.empty())
        expression = analysis_->expressionAt(analysis_->launches[0].element->spanOf("global").begin);
    tree_ = expression ? &expression->tree() : nullptr;
    trace_ = expression ? &expression->trace : nullptr;
}

void ShapesPanel::refresh() {
    chooseExpression();
    tensors_->showTensors(*analysis_, session_.result() ? session_.result()->analysis.get() : nullptr);
    if (!tree_) {
        view_->showMessage("Put the caret in an expression to see its tree.");
        explanation_->clear();
        return;
    }
    const std::vector<int> order = step_ ? steps() : std::vector<int>();
    const std::set<int> known(order.begin(), order.begin() + (step_ ? *step_ + 1 : 0));
    view_->showTree(*tree_, *trace_, analysis_->scope, formulas_->isChecked(),
                    [&](int node) { return !step_ || known.contains(node); });
    explain(step_ ? order[*step_] : showsScratch_ ? -1 : nodeAtSelection());
}

int ShapesPanel::nodeAtSelection() const {
    const Span selection = session_.selection();
    const auto& boxes = view_->boxes();
    const auto exact =
        std::ranges::find_if(boxes, [&](const TreeView::Box& box) { return (*tree_)[box.node].span == selection; });
    return exact != boxes.end() ? exact->node : tree_->nodeAt(selection.begin);
}

std::vector<int> ShapesPanel::steps() const {
    std::set<int> drawn;
    for (const TreeView::Box& box : view_->boxes())
        drawn.insert(box.node);
    std::vector<int> order = trace_->order;
    std::erase_if(order, [&](int node) { return !drawn.contains(node); });
    return order;
}

void ShapesPanel::step(int by) {
    const std::vector<int> order = tree_ ? steps() : std::vector<int>();
    const int count = static_cast<int>(order.size());
    const int next = step_ ? *step_ + by : by > 0 ? 0 : count - 1;
    step_ = next >= 0 && next < count ? std::optional(next) : std::nullopt;
    invalidate();
    if (step_)
        choose(order[*step_]);
}

void ShapesPanel::choose(int node) {
    const Span span = (*tree_)[node].span;
    explain(node);
    if (showsScratch_) {
        const auto units = [&](size_t bytes) { return static_cast<int>(qt(tree_->source->text({0, bytes})).size()); };
        scratch_->setSelection(units(span.begin), units(span.end) - units(span.begin));
        return;
    }
    chosen_ = span;
    emit session_.revealRequested(tree_->source, span, false);
}

void ShapesPanel::explain(int node) {
    view_->setCurrentNode(node);
    const auto failed =
        std::ranges::find_if(trace_->steps, [](const Trace::Step& step) { return !step.problem.empty(); });
    const int shown = node >= 0 ? node : view_->boxes()[0].node;
    const Trace::Step& step = trace_->steps[shown];
    std::string text = tree_->text(shown);
    const char* tone = "muted";
    if (tree_->error || !step.problem.empty() || (failed != trace_->steps.end() && !step_)) {
        text = tree_->error ? tree_->error->message : step.problem.empty() ? failed->problem : step.problem;
        tone = "error";
    } else if (!step.reached) {
        text += " is not evaluated";
    } else if (step.value) {
        const std::string value = describe(*step.value, analysis_->scope),
                          formula = describe(*step.value, analysis_->scope, true);
        text += (value == text ? "" : " = " + value) + (formula == value ? "" : " = " + formula) +
                (step.remainder.empty() ? "" : "; " + step.remainder);
    }
    explanation_->setText(qt(step_ ? formatText("Step {} of {}: {}", *step_ + 1, steps().size(), text) : text));
    explanation_->setToolTip(plainTip(explanation_->text()));
    setTone(explanation_, tone);
}

} // namespace ls
