#include "widgets/shapes/tree_view.h"

#include "widgets/theme/parts.h"
#include "widgets/theme/theme.h"

#include <QHelpEvent>
#include <QPainter>
#include <QPainterPath>
#include <QScrollBar>
#include <QToolTip>

namespace ls {
namespace {

using Mark = TreeView::Box::Mark;

constexpr double boxHeight = 21, boxPadding = 6, treeMargin = 3, smallestScale = 0.78, largestScale = 1.25;

QString shortened(const QString& text) {
    return text.size() > 44 ? text.left(43) + "…" : text;
}

double partWidth(const QString& text) {
    return text.isEmpty() ? 0 : QFontMetricsF(codeFont()).horizontalAdvance(text) + 2 * boxPadding;
}

TreeView::Box makeBox(const Tree& tree, const Trace::Step& step, const Scope& scope, int node, bool asFormulas,
                      bool isKnown) {
    TreeView::Box box{.node = node, .label = qt(tree.label(node)), .tip = qt(tree.text(node))};
    if (!step.reached || !isKnown) {
        box.mark = Mark::Skipped;
    } else if (!step.problem.empty() || tree[node].kind == Node::Kind::Missing) {
        box.mark = Mark::Problem;
        box.tip += "\n" + qt(step.problem);
    } else if (!step.remainder.empty()) {
        box.mark = Mark::Remainder;
    }
    if (step.value && isKnown) {
        const std::string value = describe(*step.value, scope, asFormulas);
        box.value = withShortFloats(value);
        box.tip += " = " + qt(value) + (step.remainder.empty() ? "" : "\n" + qt(step.remainder));
        if (box.mark == Mark::Remainder && !asFormulas)
            box.value += ", " + qt(step.remainder.substr(step.remainder.find("drops")));
    }
    box.value = box.value == box.label ? "" : shortened(box.value);
    box.label = shortened(box.label);
    return box;
}

} // namespace

TreeView::TreeView() {
    setAccessibleName("Expression tree");
    setFocusPolicy(Qt::StrongFocus);
}

void TreeView::showTree(const Tree& tree, const Trace& trace, const Scope& scope, bool asFormulas,
                        const std::function<bool(int)>& known) {
    constexpr size_t mostBoxes = 2000;
    boxes_.clear();
    const int root = tree[tree.root()].kind == Node::Kind::Parts && tree[tree.root()].children.size() == 1
                         ? tree[tree.root()].children[0]
                         : tree.root();
    for (std::vector<std::pair<int, int>> waiting{{root, -1}}; !waiting.empty() && boxes_.size() < mostBoxes;) {
        const auto [node, parent] = waiting.back();
        waiting.pop_back();
        Box& box = boxes_.emplace_back(makeBox(tree, trace.steps[node], scope, node, asFormulas, known(node)));
        box.parent = parent;
        box.depth = parent < 0 ? 0 : boxes_[parent].depth + 1;
        box.rect.setSize({std::max(partWidth(box.label) + partWidth(box.value), boxHeight), boxHeight});
        const std::vector<int> children = tree.shownChildren(node);
        for (auto child = children.rbegin(); child != children.rend(); ++child)
            waiting.emplace_back(*child, static_cast<int>(boxes_.size()) - 1);
    }
    arrange();
}

void TreeView::showMessage(const QString& message) {
    boxes_.clear();
    message_ = message;
    arrange();
}

void TreeView::setCurrentNode(int node) {
    current_ = node;
    const auto box = std::ranges::find(boxes_, node, &Box::node);
    if (box != boxes_.end() && !QRectF(viewport()->rect()).contains(placeOf(*box))) {
        const QPointF shift = placeOf(*box).center() - viewport()->rect().center();
        horizontalScrollBar()->setValue(horizontalScrollBar()->value() + static_cast<int>(shift.x()));
        verticalScrollBar()->setValue(verticalScrollBar()->value() + static_cast<int>(shift.y()));
    }
    viewport()->update();
}

/// Each subtree gets a lane of its own, with its root in the middle.
QSizeF TreeView::layOut(bool sideways) {
    const double laneGap = sideways ? 3 : 7, levelGap = sideways ? 22 : 13;
    std::vector<double> lanes(boxes_.size()), childLanes(boxes_.size()), nextFree(boxes_.size());
    for (size_t i = boxes_.size(); i-- > 0;) {
        lanes[i] = std::max(childLanes[i], (sideways ? boxHeight : boxes_[i].rect.width()) + laneGap);
        if (boxes_[i].parent >= 0)
            childLanes[boxes_[i].parent] += lanes[i];
    }
    QRectF bounds;
    for (size_t i = 0; i < boxes_.size(); ++i) {
        Box& box = boxes_[i];
        const double start = box.parent < 0 ? 0 : std::exchange(nextFree[box.parent], nextFree[box.parent] + lanes[i]);
        nextFree[i] = start + (lanes[i] - childLanes[i]) / 2;
        const double level =
            box.parent < 0 ? 0
                           : (sideways ? boxes_[box.parent].rect.right() : boxes_[box.parent].rect.bottom()) + levelGap;
        const double middle = start + (lanes[i] - laneGap) / 2;
        box.rect.moveTo(sideways ? QPointF(level, middle - boxHeight / 2)
                                 : QPointF(middle - box.rect.width() / 2, level));
        bounds |= box.rect;
    }
    return {bounds.right() + 2 * treeMargin, bounds.bottom() + 2 * treeMargin};
}

void TreeView::arrange() {
    const QSizeF room = maximumViewportSize();
    const auto fit = [&](QSizeF size) {
        return std::min({room.width() / size.width(), room.height() / size.height(), largestScale});
    };
    const double sidewaysFit = fit(layOut(true)), downwardFit = fit(layOut(false));
    isSideways_ = downwardFit < 0.92 && sidewaysFit > downwardFit;
    extent_ = layOut(isSideways_);
    scale_ = std::max(fit(extent_), smallestScale);
    const bool overflows = fit(extent_) < smallestScale;
    const QSize hidden = overflows ? (extent_ * scale_).toSize() - viewport()->size() : QSize();
    horizontalScrollBar()->setRange(0, std::max(hidden.width(), 0));
    verticalScrollBar()->setRange(0, std::max(hidden.height(), 0));
    horizontalScrollBar()->setPageStep(viewport()->width());
    verticalScrollBar()->setPageStep(viewport()->height());
    verticalScrollBar()->setSingleStep(static_cast<int>(boxHeight));
    viewport()->update();
}

QTransform TreeView::transform() const {
    const QSizeF spare = (QSizeF(viewport()->size()) - extent_ * scale_).expandedTo({0, 0}) / 2;
    return QTransform::fromTranslate(spare.width() - horizontalScrollBar()->value(),
                                     spare.height() - verticalScrollBar()->value())
        .scale(scale_, scale_)
        .translate(treeMargin, treeMargin);
}

void TreeView::paintEvent(QPaintEvent*) {
    QPainter painter(viewport());
    if (boxes_.empty()) {
        painter.setPen(theme().muted);
        painter.drawText(viewport()->rect(), Qt::AlignCenter | Qt::TextWordWrap, message_);
    }
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setTransform(transform());
    painter.setFont(codeFont());
    for (const Box& box : boxes_)
        paintEdge(painter, box);
    for (const Box& box : boxes_) {
        if (placeOf(box).intersects(viewport()->rect()))
            paintBox(painter, box);
    }
}

void TreeView::paintEdge(QPainter& painter, const Box& box) const {
    if (box.parent < 0)
        return;
    const QRectF& parent = boxes_[box.parent].rect;
    const QPointF from =
        isSideways_ ? QPointF(parent.right(), parent.center().y()) : QPointF(parent.center().x(), parent.bottom());
    const QPointF to =
        isSideways_ ? QPointF(box.rect.left(), box.rect.center().y()) : QPointF(box.rect.center().x(), box.rect.top());
    const QPointF bend = isSideways_ ? QPointF(0.7 * (to.x() - from.x()), 0) : QPointF(0, 0.8 * (to.y() - from.y()));
    QPainterPath path(from);
    path.cubicTo(from + bend, to - bend, to);
    painter.strokePath(path, QPen(blend(theme().panel, theme().muted, 0.6F), 1,
                                  box.mark == Mark::Skipped ? Qt::DotLine : Qt::SolidLine));
}

void TreeView::paintBox(QPainter& painter, const Box& box) const {
    const Theme& t = theme();
    const QColor tone = box.mark == Mark::Problem ? t.error : box.mark == Mark::Remainder ? t.warning : t.accent;
    const bool isMarked = box.mark == Mark::Problem || box.mark == Mark::Remainder;
    QPainterPath outline;
    outline.addRoundedRect(box.rect, 6, 6);
    const QRectF valueRect = box.rect.adjusted(box.value.isEmpty() ? box.rect.width() : partWidth(box.label), 0, 0, 0);
    const QRectF labelRect = box.rect.adjusted(0, 0, -valueRect.width(), 0);
    painter.fillPath(outline, box.mark == Mark::Problem   ? blend(t.panel, tone, 0.25F)
                              : box.mark == Mark::Skipped ? t.panel
                                                          : t.raised);
    painter.save();
    painter.setClipRect(valueRect);
    painter.fillPath(outline, blend(t.panel, tone, 0.15F));
    painter.restore();
    const bool isCurrent = box.node == current_;
    painter.strokePath(outline, QPen(isCurrent || isMarked ? tone : t.border, isCurrent ? 2 : 1));
    painter.setPen(box.mark == Mark::Skipped ? t.muted : t.text);
    painter.drawText(labelRect, Qt::AlignCenter, box.label);
    painter.setPen(tone);
    painter.drawText(valueRect, Qt::AlignCenter, box.value);
}

const TreeView::Box* TreeView::boxAt(QPointF point) const {
    const auto found = std::ranges::find_if(boxes_, [&](const Box& box) { return placeOf(box).contains(point); });
    return found == boxes_.end() ? nullptr : &*found;
}

void TreeView::mousePressEvent(QMouseEvent* event) {
    if (const Box* box = boxAt(event->position()))
        emit nodeChosen(box->node);
}

void TreeView::keyPressEvent(QKeyEvent* event) {
    const int key = event->key();
    const int step = key == Qt::Key_Right || key == Qt::Key_Down ? 1
                     : key == Qt::Key_Left || key == Qt::Key_Up  ? -1
                                                                 : 0;
    if (step == 0 || boxes_.empty())
        return QAbstractScrollArea::keyPressEvent(event);
    const ptrdiff_t at = std::ranges::find(boxes_, current_, &Box::node) - boxes_.begin();
    emit nodeChosen(
        boxes_[at == std::ssize(boxes_) ? 0 : std::clamp<ptrdiff_t>(at + step, 0, std::ssize(boxes_) - 1)].node);
}

bool TreeView::viewportEvent(QEvent* event) {
    if (event->type() != QEvent::ToolTip)
        return QAbstractScrollArea::viewportEvent(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    const Box* box = boxAt(help->pos());
    QToolTip::showText(help->globalPos(), box ? plainTip(box->tip) : "", this);
    return true;
}

} // namespace ls
