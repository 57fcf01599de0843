#include "widgets/timing/history_view.h"

#include "core/text/strings.h"
#include "widgets/theme/theme.h"

#include <QScrollBar>
#include <QTreeWidget>

namespace ls {

HistoryView::HistoryView(Session& session)
    : TimingView(session), history_(session), table_(makeTable("History", 3, 1)) {
    table_->setIconSize({12, 12});
    layout_->addWidget(table_);
    setFocusProxy(table_);
    const auto restore = [this](const QModelIndex& row) {
        const auto found =
            std::ranges::find(history_.entries(), row.siblingAtColumn(0).data().toInt(), &History::Entry::number);
        if (found != history_.entries().end())
            history_.restore(*found);
    };
    connect(table_, &QTreeWidget::clicked, this, restore);
    connect(table_, &QTreeWidget::activated, this, restore);
    // Queued, since a click that restores must not delete its own row.
    connect(&history_, &History::changed, this, &LazyPanel::invalidate, Qt::QueuedConnection);
    connect(&session, &Session::baselineChanged, this, &LazyPanel::invalidate);
}

std::vector<Measurement> HistoryView::measurements() const {
    std::vector<Measurement> all;
    for (const History::Entry& entry : history_.entries())
        all.push_back(entry.measurement);
    return all;
}

void HistoryView::refresh() {
    const int scroll = table_->verticalScrollBar()->value();
    const History::Entry* current = history_.current();
    table_->clear();
    for (auto entry = history_.entries().rbegin(); entry != history_.entries().rend(); ++entry) {
        const Measurement& measured = entry->measurement;
        const bool hasPassed = measured.problem.empty();
        const bool isPinned = session_.baseline() && session_.baseline()->plan == measured.layer->plan;
        const std::string outcome = !hasPassed        ? measured.problem
                                    : measured.timing ? formatDuration(measured.timing->cold.times.median())
                                                      : "not timed";
        auto* row = new QTreeWidgetItem(table_, {QString::number(entry->number), qt(measured.label), qt(outcome)});
        row->setIcon(0, isPinned    ? icon("pin-angle", &Theme::accent)
                        : hasPassed ? icon("check2-circle", &Theme::good)
                                    : icon("x-circle-fill", &Theme::error));
        row->setForeground(0, theme().muted);
        row->setForeground(2, !hasPassed ? theme().error : measured.timing ? theme().text : theme().muted);
        row->setTextAlignment(2, Qt::AlignRight | Qt::AlignVCenter);
        row->setToolTip(1, plainTip(qt(formatText("{}\n{} on {}. Click to restore this text.", measured.label,
                                                  typeName(measured.layer->type), measured.device.id))));
        if (&*entry == current)
            table_->setCurrentItem(row);
    }
    table_->verticalScrollBar()->setValue(scroll);
}

} // namespace ls
