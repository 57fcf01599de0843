#include "app/window/main_window.h"

#include "app/window/copy_listing.h"
#include "app/window/layer_tabs.h"
#include "app/window/workbench.h"
#include "core/layer/layer_copy.h"
#include "core/layer/real_path.h"
#include "core/simplegpu/convert.h"
#include "core/simplegpu/setup.h"
#include "core/text/strings.h"
#include "widgets/editor/editors.h"
#include "widgets/exchange/import_dialog.h"
#include "widgets/export/export_dialog.h"
#include "widgets/session/own_copy.h"
#include "widgets/session/places.h"

#include <QFileDialog>

// How layers come into the main window and leave it.
namespace ls {

void MainWindow::chooseModel() {
    const QString file = QFileDialog::getOpenFileName(
        this, "Import a model", {}, "ONNX and Caffe2 (*.onnx *.pb *.pbtxt *.prototxt);;All files (*)");
    if (!file.isEmpty())
        importModel(file.toStdString());
}

void MainWindow::importModel(const std::filesystem::path& model) {
    auto* dialog = new ImportDialog(std::filesystem::absolute(model), this);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    connect(dialog, &QDialog::accepted, this, [this, dialog] {
        const auto layers = dialog->layers();
        std::for_each(layers.rbegin(), layers.rend(), addRecentLayer);
        open(layers.at(0));
        if (layers.size() > 1)
            workbench_->announce(qt(formatText("This is the first of {} layers in {}.", layers.size(),
                                               layers[0].parent_path().parent_path().string())));
    });
    dialog->open();
}

void MainWindow::chooseFile() {
    const QString file = QFileDialog::getOpenFileName(
        this, "Open a layer", qt(session_.layerPath().parent_path().string()), "Layers (*.xml);;All files (*)");
    if (!file.isEmpty())
        open(file.toStdString());
}

void MainWindow::convertToNative() {
    const AnalysisPtr analysis = session_.analysis();
    const std::filesystem::path usual =
        (isInstalledSample(session_.layerPath()) ? QDir::home().filesystemPath() : session_.layerPath().parent_path()) /
        (lowered(simplegpu::asName(analysis->name)) + "-native");
    const QString folder = QFileDialog::getSaveFileName(this, "Name the native layer's folder", qt(usual.string()), {},
                                                        nullptr, QFileDialog::DontConfirmOverwrite);
    if (folder.isEmpty())
        return;
    const auto layer = simplegpu::convertToNative(*analysis, folder.toStdString());
    if (layer && session_.isTrusted())
        trustFolderOf(*layer);
    if (layer)
        open(*layer);
    else
        tell(qt(layer.error().message));
}

void MainWindow::saveCopy() {
    FileEditor* editor = workbench_->editors->current();
    const QString target = QFileDialog::getSaveFileName(this, "Save a copy", qt(editor->path().string()));
    if (!target.isEmpty())
        editor->saveCopy(target.toStdString());
}

void MainWindow::saveLayerCopy() {
    const std::filesystem::path layer = session_.layerPath();
    const QString usual = QDir::home().filePath(qt(layer.parent_path().filename().string() + "-copy"));
    const std::filesystem::path folder = QFileDialog::getSaveFileName(this, "Name the copy's folder", usual, {},
                                                                      nullptr, QFileDialog::DontConfirmOverwrite)
                                             .toStdString();
    if (!folder.empty())
        copyAndOpenLayer(folder, {}, "This is the copy, in " + qt(folder.string()) + ".");
}

bool MainWindow::copyAndOpenLayer(const std::filesystem::path& directory,
                                  const std::vector<std::filesystem::path>& extraTexts, const QString& message) {
    const std::filesystem::path layer = session_.layerPath();
    Files files = session_.files();
    const auto copy = makeLayerCopy(layer, files, extraTexts);
    const auto written = copy.and_then([&](const LayerCopy& made) { return writeLayerFiles(directory, made.files); });
    if (!written) {
        tell(qt(written.error().message));
        return false;
    }
    if (session_.isTrusted() || isInstalledSample(layer))
        trustFolderOf(directory / layer.filename());
    const std::filesystem::path currentFile = workbench_->editors->current()->getRealPath();
    const Span caret = workbench_->editors->current()->editor().selection();
    open(directory / layer.filename());
    for (const auto& [name, origin] : copy->origins) {
        if (getRealPath(origin) == currentFile)
            workbench_->editors->reveal(Files().text(directory / name).value_or(nullptr), caret, true);
    }
    const CopyListing listing(*copy, layer);
    workbench_->announce(message + " " + listing.formatSummary(),
                         {{"List the files", [this, listing] { listing.showDialog(this); }}});
    return true;
}

bool MainWindow::save() {
    const std::filesystem::path layer = session_.layerPath();
    const std::vector<FileEditor*> modified = workbench_->editors->modified();
    if (modified.empty() || !isInstalledSample(layer))
        return workbench_->editors->saveAll();
    std::vector<std::filesystem::path> edited;
    std::ranges::transform(modified, std::back_inserter(edited), &FileEditor::path);
    const std::filesystem::path directory = findFreeCopyDirectory(layer);
    if (!copyAndOpenLayer(directory, edited,
                          "The sample stays as it was. Your own copy is in " + qt(directory.string()) + "."))
        return false;
    workbench_->editors->closeLayer(layer);
    tabs_->removeLayer(layer);
    followTitle();
    return true;
}

void MainWindow::revokeTrust() {
    revokeDirectoryTrust(session_.layerPath().parent_path());
    session_.updateTrust();
    if (session_.isTrusted())
        workbench_->announce("The samples are part of Layersmith, and are always trusted.");
}

void MainWindow::exportLayer() {
    (new ExportDialog(session_, this))->open();
}

} // namespace ls
