#include "widgets/exchange/import_dialog.h"

#include "core/text/strings.h"
#include "widgets/session/places.h"
#include "widgets/theme/parts.h"
#include "widgets/theme/theme.h"

#include <QApplication>
#include <QFileDialog>
#include <QHeaderView>
#include <QLineEdit>
#include <QPushButton>
#include <QTreeWidget>

namespace ls {
namespace {

/// In a larger model one looks for the few nodes of interest.
constexpr size_t mostTickedAtFirst = 12;

QPushButton* makeDialogButton(const QString& title, QObject* context, const std::function<void()>& action) {
    auto* button = new QPushButton(title);
    button->setAutoDefault(false);
    QObject::connect(button, &QPushButton::clicked, context, action);
    return button;
}

QString messagesOf(const Diagnostics& diagnostics) {
    QStringList lines;
    for (const Diagnostic& diagnostic : diagnostics)
        lines << qt(diagnostic.message);
    return lines.join('\n');
}

} // namespace

ImportDialog::ImportDialog(const std::filesystem::path& model, QWidget* parent)
    : QDialog(parent), summary_(makeNote()), note_(makeNote()), list_(new QTreeWidget), folder_(new QLineEdit),
      import_(makeDialogButton("Import", this, [this] { accept(); })) {
    arrange(qt(model.filename().string()));
    const QFileInfo home(qt(model.parent_path().string()));
    folder_->setText(QDir(home.isWritable() ? home.absoluteFilePath() : QDir::homePath())
                         .filePath(qt(model.stem().string()) + "-layers"));
    QApplication::setOverrideCursor(Qt::WaitCursor);
    read(model);
    QApplication::restoreOverrideCursor();
    connect(list_, &QTreeWidget::itemChanged, this, &ImportDialog::followChoice);
    connect(list_, &QTreeWidget::currentItemChanged, this, &ImportDialog::followChoice);
    connect(folder_, &QLineEdit::textChanged, this, &ImportDialog::followChoice);
}

void ImportDialog::arrange(const QString& title) {
    setWindowTitle("Import");
    resize(920, 520);
    list_->setAccessibleName("Nodes");
    list_->setHeaderLabels({"Node", "Name", "Inputs", "Outputs", "Becomes"});
    list_->setRootIsDecorated(false);
    list_->setUniformRowHeights(true);
    list_->setIconSize({13, 13});
    for (int column = 0; const int width : {170, 110, 230, 230})
        list_->setColumnWidth(column++, width);
    QLineEdit* search = makeLineEdit("Filter", "Filter by type or name");
    connect(search, &QLineEdit::textChanged, this, &ImportDialog::filter);
    folder_->setAccessibleName("Folder");
    const auto browse = [this] {
        if (const QString folder = QFileDialog::getExistingDirectory(this, "Folder for the layers", folder_->text());
            !folder.isEmpty())
            folder_->setText(folder);
    };
    note_->setMinimumHeight(2 * fontMetrics().lineSpacing());
    import_->setDefault(true);

    auto* column = new QVBoxLayout(this);
    column->addWidget(makeLabel(title, "heading"));
    column->addWidget(summary_);
    column->addLayout(makeRow({search, makeDialogButton("Tick All", this, [this] { tickShown(Qt::Checked); }),
                               makeDialogButton("Tick None", this, [this] { tickShown(Qt::Unchecked); })}));
    column->addWidget(list_, 1);
    column->addWidget(note_);
    column->addLayout(makeRow({makeLabel("Into", "muted"), folder_, makeDialogButton("Browse…", this, browse)}));
    column->addLayout(makeRow({nullptr, makeDialogButton("Cancel", this, [this] { reject(); }), import_}));
}

void ImportDialog::read(const std::filesystem::path& model) {
    auto read = exchange::readModel(model);
    if (!read) {
        import_->setEnabled(false);
        summary_->setText("This file cannot be imported.");
        return say(qt(trimmed(ls::render(read.error()))), "error");
    }
    model_ = std::move(*read);
    nodes_ = exchange::planImport(model_);
    for (const exchange::ImportedNode& node : nodes_)
        addRow(node);
    const auto known = std::ranges::count_if(nodes_, [](const auto& node) { return !node.libraryLayer.empty(); });
    summary_->setText(
        qt(formatText("{}, {}, {} in the library. Each node that you tick becomes a layer in a folder of its own.",
                      exchange::formatName(model_.format), counted(nodes_.size(), "node"), known)));
    list_->setCurrentItem(list_->topLevelItem(0));
    list_->setFocus();
    followChoice();
}

void ImportDialog::addRow(const exchange::ImportedNode& node) {
    const bool isWrong = hasErrors(node.diagnostics), isNew = node.libraryLayer.empty();
    const exchange::Node& source = model_.nodes[node.index];
    auto* row = new QTreeWidgetItem(
        list_, {qt(formatText("{}  {}", node.index, source.type)), qt(source.name),
                qt(exchange::describeOperands(node.translation.inputs)),
                qt(exchange::describeOperands(node.outputs) + (node.restsOnGuess() ? " (guessed)" : "")),
                isWrong ? "Cannot be imported"
                : isNew ? "A new layer"
                        : "A library layer"});
    row->setIcon(4, isWrong ? icon("x-circle-fill", &Theme::error)
                    : isNew ? icon("file-earmark-plus", &Theme::accent)
                            : icon("check2-circle", &Theme::good));
    for (const int column : {1, 2, 3}) {
        row->setForeground(column, theme().muted);
        row->setToolTip(column, row->text(column).isEmpty() ? "" : plainTip(row->text(column)));
    }
    row->setFlags(row->flags().setFlag(Qt::ItemIsUserCheckable, !isWrong));
    row->setCheckState(0, !isWrong && nodes_.size() <= mostTickedAtFirst ? Qt::Checked : Qt::Unchecked);
}

void ImportDialog::tickShown(Qt::CheckState state) {
    const QSignalBlocker blocker(list_);
    for (QTreeWidgetItemIterator row(list_, QTreeWidgetItemIterator::NotHidden); *row; ++row) {
        if ((*row)->flags().testFlag(Qt::ItemIsUserCheckable))
            (*row)->setCheckState(0, state);
    }
    followChoice();
}

void ImportDialog::filter(const QString& text) {
    for (QTreeWidgetItemIterator row(list_); *row; ++row)
        (*row)->setHidden(!((*row)->text(0) + ' ' + (*row)->text(1)).contains(text.trimmed(), Qt::CaseInsensitive));
}

std::vector<const exchange::ImportedNode*> ImportDialog::ticked() const {
    std::vector<const exchange::ImportedNode*> nodes;
    for (int row = 0; row < list_->topLevelItemCount(); ++row) {
        if (list_->topLevelItem(row)->checkState(0) == Qt::Checked)
            nodes.push_back(&nodes_[row]);
    }
    return nodes;
}

void ImportDialog::followChoice() {
    const size_t count = ticked().size();
    import_->setEnabled(count > 0 && !folder_->text().trimmed().isEmpty());
    import_->setText(count == 0 ? "Import" : qt("Import " + counted(count, "Node")));
    if (const int row = list_->indexOfTopLevelItem(list_->currentItem()); row >= 0)
        say(messagesOf(nodes_[row].diagnostics), hasErrors(nodes_[row].diagnostics) ? "error" : "muted");
}

void ImportDialog::say(const QString& text, const char* tone) {
    note_->setText(text);
    setTone(note_, tone);
}

void ImportDialog::accept() {
    const std::filesystem::path parent = QFileInfo(folder_->text().trimmed()).absoluteFilePath().toStdString();
    for (const exchange::ImportedNode* node : ticked()) {
        if (const auto isFree = checkFolderIsFree(parent / node->folder); !isFree)
            return say(qt(isFree.error().message), "error");
    }
    for (const exchange::ImportedNode* node : ticked()) {
        const auto layer = exchange::writeImported(model_, *node, parent);
        if (!layer)
            return say(qt(layer.error().message), "error");
        // A model holds no code: every kernel here is the library's or our placeholder.
        trustFolderOf(*layer);
        layers_.push_back(*layer);
        list_->topLevelItem(static_cast<int>(node - nodes_.data()))->setCheckState(0, Qt::Unchecked);
    }
    QDialog::accept();
}

} // namespace ls
