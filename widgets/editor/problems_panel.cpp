#include "widgets/editor/problems_panel.h"

#include "widgets/theme/theme.h"

#include <QHeaderView>
#include <QPushButton>
#include <QStyledItemDelegate>
#include <QTreeWidget>

namespace ls {
namespace {

/// A tree measures a row as if nothing wrapped, and then cuts a long message short.
class WrappingDelegate : public QStyledItemDelegate {
public:
    explicit WrappingDelegate(QTreeWidget* list) : QStyledItemDelegate(list), list_(list) {}

    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        constexpr int iconAndMargins = 32, padding = 6;
        const QRect room(0, 0, std::max(list_->columnWidth(0) - iconAndMargins, 50), 0);
        return option.fontMetrics.boundingRect(room, Qt::TextWordWrap, index.data().toString()).size() +
               QSize(0, padding);
    }

private:
    QTreeWidget* list_;
};

} // namespace

ProblemsPanel::ProblemsPanel(Session& session)
    : session_(session), list_(new QTreeWidget),
      empty_(makeNote("No problems. Mistakes in the layer, the kernel or its run are listed here.")) {
    list_->setAccessibleName("Problems");
    list_->setColumnCount(3);
    list_->setHeaderHidden(true);
    list_->setRootIsDecorated(false);
    list_->setWordWrap(true);
    list_->setItemDelegateForColumn(0, new WrappingDelegate(list_));
    list_->setIconSize({13, 13});
    list_->header()->setStretchLastSection(false);
    list_->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    list_->header()->setSectionResizeMode(0, QHeaderView::Stretch);
    empty_->setAlignment(Qt::AlignCenter);
    setFocusProxy(list_);
    QVBoxLayout* layout = makePanelLayout(this);
    layout->addWidget(list_);
    layout->addWidget(empty_);

    const auto reveal = [this](QTreeWidgetItem* item) {
        const Diagnostic problem = shown_.at(list_->indexOfTopLevelItem(item));
        emit session_.revealRequested(problem.source, problem.span, true);
    };
    connect(list_, &QTreeWidget::itemClicked, this, reveal);
    connect(list_, &QTreeWidget::itemActivated, this, reveal);
    connect(list_->header(), &QHeaderView::sectionResized, list_, &QTreeWidget::doItemsLayout, Qt::QueuedConnection);
    connect(&session, &Session::problemsChanged, this, &LazyPanel::invalidate);
}

void ProblemsPanel::refresh() {
    shown_ = session_.problems();
    list_->clear();
    list_->setVisible(!shown_.empty());
    empty_->setVisible(shown_.empty());
    const QIcon error = icon("x-circle-fill", &Theme::error),
                warning = icon("exclamation-triangle-fill", &Theme::warning);
    for (const Diagnostic& problem : shown_) {
        QString text = qt(problem.message);
        for (const std::string& note : problem.notes)
            text += QChar::LineSeparator + qt(note);
        const QString place = problem.source ? qt(formatText("{}:{}", problem.source->path().filename().string(),
                                                             problem.source->position(problem.span.begin).line))
                                             : "";
        auto* item = new QTreeWidgetItem(list_, {text, "", place});
        item->setIcon(0, problem.severity == Severity::Error ? error : warning);
        item->setToolTip(0, qt(problem.code));
        item->setForeground(2, theme().muted);
        if (!problem.fix)
            continue;
        auto* holder = new QWidget;
        auto* fix = new QPushButton(qt(problem.fix->title).replace("&", "&&"));
        holder->setLayout(makeRow({fix}));
        holder->layout()->setContentsMargins(4, 0, 8, 0);
        list_->setItemWidget(item, 1, holder);
        item->setSizeHint(1, holder->sizeHint() + QSize(0, 6));
        // Queued, since the fix rebuilds this list and with it the button.
        connect(
            fix, &QPushButton::clicked, this, [this, problem] { session_.applyFix(problem); }, Qt::QueuedConnection);
    }
}

} // namespace ls
