#pragma once

#include "core/expr/evaluate.h"

#include <QAbstractScrollArea>

namespace ls {

/// Draws an expression as nodes and edges, downward or sideways, whichever fits better.
class TreeView : public QAbstractScrollArea {
    Q_OBJECT
public:
    struct Box {
        int node = 0;
        int parent = -1; ///< Among the boxes.
        int depth = 0;
        QString label, value, tip;
        enum class Mark { None, Skipped, Remainder, Problem } mark = Mark::None;
        QRectF rect;
    };

    TreeView();

    /// Only the nodes in `known` show their values.
    void showTree(const Tree& tree, const Trace& trace, const Scope& scope, bool asFormulas,
                  const std::function<bool(int)>& known);
    void showMessage(const QString& message);
    void setCurrentNode(int node);
    int currentNode() const { return current_; }

    const std::vector<Box>& boxes() const { return boxes_; }
    /// In the viewport's coordinates.
    QRectF placeOf(const Box& box) const { return transform().mapRect(box.rect); }

signals:
    void nodeChosen(int node);

protected:
    void paintEvent(QPaintEvent*) override;
    void resizeEvent(QResizeEvent*) override { arrange(); }
    void mousePressEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    bool viewportEvent(QEvent* event) override;

private:
    QSizeF layOut(bool sideways);
    void arrange();
    QTransform transform() const;
    const Box* boxAt(QPointF point) const;
    void paintEdge(QPainter& painter, const Box& box) const;
    void paintBox(QPainter& painter, const Box& box) const;

    std::vector<Box> boxes_; ///< Parents before their children.
    QString message_;
    int current_ = -1;
    bool isSideways_ = false;
    QSizeF extent_;
    double scale_ = 1;
};

} // namespace ls
