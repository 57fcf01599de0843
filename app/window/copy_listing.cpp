#include "app/window/copy_listing.h"

#include "core/layer/real_path.h"
#include "core/text/strings.h"
#include "widgets/theme/parts.h"
#include "widgets/theme/theme.h"

#include <QDialog>
#include <QPushButton>
#include <QTreeWidget>

namespace ls {
namespace {

QString joinFirstNames(const QStringList& names) {
    constexpr qsizetype maxNameCount = 8;
    return names.mid(0, maxNameCount).join(", ") +
           (names.size() > maxNameCount ? QString(" and %1 more").arg(names.size() - maxNameCount) : QString());
}

} // namespace

CopyListing::CopyListing(const LayerCopy& copy, const std::filesystem::path& sourceLayer) {
    const std::string sourceDirectory = (getRealPath(sourceLayer.parent_path()) / "").string();
    for (const auto& [name, bytes] : copy.files) {
        const std::string origin = getRealPath(copy.origins.at(name)).string();
        entries_.push_back({qt(name), qt(formatBytes(static_cast<double>(bytes.size()))), qt(origin),
                            !origin.starts_with(sourceDirectory)});
    }
}

QString CopyListing::formatSummary() const {
    QStringList names, externalOrigins;
    for (const Entry& entry : entries_) {
        names << entry.name;
        if (entry.isExternal)
            externalOrigins << entry.origin;
    }
    const QString summary = "It has " + qt(counted(entries_.size(), "file")) + ": " + joinFirstNames(names) + ".";
    return externalOrigins.isEmpty()
               ? summary
               : summary + "\nFrom outside the layer's directory: " + joinFirstNames(externalOrigins) + ".";
}

void CopyListing::showDialog(QWidget* parent) const {
    auto* dialog = new QDialog(parent);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle("Files in the Copy");
    auto* table = new QTreeWidget;
    table->setAccessibleName("Copied files");
    table->setHeaderLabels({"File", "Size", "Copied from"});
    table->setRootIsDecorated(false);
    table->setTextElideMode(Qt::ElideMiddle);
    for (const Entry& entry : entries_) {
        auto* item = new QTreeWidgetItem(table, {entry.name, entry.size, entry.origin});
        item->setToolTip(2, plainTip(entry.origin));
        if (entry.isExternal)
            item->setIcon(2, icon("exclamation-triangle-fill", &Theme::warning));
    }
    for (const int column : {0, 1}) {
        table->resizeColumnToContents(column);
        table->setColumnWidth(column, table->columnWidth(column) + 24);
    }
    auto* close = new QPushButton("Close");
    QObject::connect(close, &QPushButton::clicked, dialog, &QDialog::accept);
    auto* layout = new QVBoxLayout(dialog);
    layout->addWidget(makeNote("A warning sign marks each file from outside the layer's directory."));
    layout->addWidget(table, 1);
    layout->addLayout(makeRow({nullptr, close}));
    dialog->resize(760, 360);
    dialog->open();
}

} // namespace ls
