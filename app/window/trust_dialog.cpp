#include "app/window/trust_dialog.h"

#include "app/window/main_window.h"
#include "widgets/session/places.h"
#include "widgets/theme/parts.h"

#include <QDialog>
#include <QListWidget>
#include <QPushButton>

namespace ls {

void showTrustDialog(MainWindow& window) {
    auto* dialog = new QDialog(&window);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle("Trusted Directories");
    auto* list = new QListWidget;
    list->setAccessibleName("Trusted directories");
    list->setSelectionMode(QListWidget::ExtendedSelection);
    for (const std::filesystem::path& directory : getTrustedDirectories())
        list->addItem(qt(directory.string()));
    list->sortItems();
    auto *revoke = new QPushButton("Revoke Trust"), *close = new QPushButton("Close");
    revoke->setEnabled(false);
    close->setDefault(true);
    QObject::connect(list, &QListWidget::itemSelectionChanged, revoke,
                     [=] { revoke->setEnabled(!list->selectedItems().isEmpty()); });
    QObject::connect(revoke, &QPushButton::clicked, &window, [list, &window] {
        for (const QListWidgetItem* item : list->selectedItems()) {
            revokeDirectoryTrust(item->text().toStdString());
            delete item;
        }
        list->clearSelection();
        window.session().updateTrust();
    });
    list->setSpacing(2);
    list->setCurrentRow(0);
    QObject::connect(close, &QPushButton::clicked, dialog, &QDialog::accept);
    auto* layout = new QVBoxLayout(dialog);
    layout->addWidget(makeNote("Layers in these directories, and the samples, compile and run as soon as you open "
                               "them. Revoking also stops a layer that is open."));
    layout->addWidget(list, 1);
    layout->addLayout(makeRow({revoke, nullptr, close}));
    dialog->resize(620, 320);
    dialog->open();
}

} // namespace ls
