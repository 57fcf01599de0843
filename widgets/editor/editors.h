#pragma once

#include "core/assist/caret.h"
#include "widgets/editor/edit_history.h"
#include "widgets/editor/file_editor.h"
#include "widgets/session/session.h"

#include <QFileSystemWatcher>
#include <QPointer>
#include <QSplitter>

namespace ls {

class Assistant;
class MissingFile;

/// The layer's XML beside its kernel and that kernel's includes. The editors of other open layers wait out of sight.
/// A file has one editor, whichever layers use it and by whichever paths.
class Editors : public QSplitter {
    Q_OBJECT
public:
    explicit Editors(Session& session);

    FileEditor* layerEditor() const { return layer_; }
    /// Null if the layer has no kernel source.
    FileEditor* kernelEditor() const;
    /// The one on which commands act: the visible editor on the side that last had the focus.
    FileEditor* current() const;
    std::vector<FileEditor*> modified() const;
    Assistant& assistant() const { return *assistant_; }

    /// Of any open layer.
    bool hasEdits(const std::filesystem::path& layer) const;
    /// The modified editors of `layer` that no layer would use once it and `closedLayers` are closed.
    std::vector<FileEditor*> findEditsLostOnClose(const std::filesystem::path& layer,
                                                  const std::set<std::filesystem::path>& closedLayers) const;
    /// For edits that are given up: they will not come back when the layer is next opened.
    void dropDrafts(const std::filesystem::path& layer);
    /// Drops the editors that no other layer uses, with their edits and their history.
    void closeLayer(const std::filesystem::path& layer);

    /// In the editor that has the focus; from anywhere else, the latest edit of any file.
    void undo();
    void redo();
    /// False if a file could not be saved.
    bool saveAll();
    void reloadAll();
    /// Applies the fix of the problem at the caret, or else of the file's first that has one.
    void fixAtCaret();
    /// One undoable step across files. False, with nothing changed, if one of them cannot take its edits.
    bool applyTogether(const std::vector<assist::FileEdits>& files);
    void reveal(const SourcePtr& source, Span span, bool takesFocus);
    /// Shows the reference, after naming and creating one if need be.
    void writeReference();

    // For every editor, and remembered.
    int zoom() const;
    void setZoom(int points);
    bool wraps() const;
    void setWrapping(bool wraps);

signals:
    void modifiedChanged();

private:
    void openLayer();
    const std::vector<FileEditor*>& getEditors(const std::filesystem::path& layer) const;
    bool isUsedOutside(const FileEditor* editor, const std::set<std::filesystem::path>& layers) const;
    /// The file's editor in any open layer, or else a new one, with its draft recovered.
    FileEditor* acquireEditor(const std::filesystem::path& path);
    FileEditor* createEditor(const std::filesystem::path& path);
    void add(const std::filesystem::path& path);
    /// Disposes of an editor that `layer` no longer has, unless another layer uses it.
    void releaseEditor(FileEditor* editor, const std::filesystem::path& layer);
    void remove(FileEditor* editor);
    void retitle(FileEditor* editor);
    void showTab(FileEditor* editor);
    void applyPreferences(CodeEditor& editor) const;
    CodeEditor& nextFor(bool isUndo) const;
    void followDisk();
    void followAnalysis();
    void followKernelFiles();
    /// Unless that would take the focus from another kind of file while the user types in it.
    void showKernelPage(QWidget* page);
    void showMissingFiles();
    void watchFiles();
    void showProblems();
    void applyEdits(const SourcePtr& source, const std::vector<TextEdit>& edits);
    FileEditor* find(const std::filesystem::path& path) const;
    Card* cardOf(const FileEditor* editor) const { return editor == layer_ ? layerCard_ : kernelCard_; }

    Session& session_;
    Card *layerCard_, *kernelCard_;
    MissingFile *missingKernel_, *missingReference_;
    Assistant* assistant_;
    std::filesystem::path layerPath_;  ///< Of the layer to which `editors_` belong.
    std::vector<FileEditor*> editors_; ///< The XML's first.
    std::map<std::filesystem::path, std::vector<FileEditor*>> waiting_;
    EditHistory history_;
    FileEditor* layer_ = nullptr;
    bool isKernelCardCurrent_ = false;
    QPointer<FileEditor> recoveredEditor_; ///< To be shown once the tabs are complete.
    std::filesystem::path shownKernel_;
    QFileSystemWatcher watcher_;
    QStringList watched_;
    QTimer diskPause_;
};

} // namespace ls
