#pragma once

#include "core/layer/files.h"
#include "widgets/editor/code_editor.h"
#include "widgets/editor/drafts.h"
#include "widgets/theme/parts.h"

#include <QTimer>

namespace ls {

class FindBar;

/// The one buffer of a file, shared by all layers that use it. It saves in the file's own encoding, never drops edits
/// for a change on disk, and never overwrites a version of the file that the user has not been asked about.
class FileEditor : public QWidget {
    Q_OBJECT
public:
    FileEditor(const std::filesystem::path& path, Syntax syntax);

    /// As the layer in view names the file, which may be through a symbolic link.
    const std::filesystem::path& path() const { return path_; }
    const std::filesystem::path& getRealPath() const { return realPath_; }
    /// `layer` uses the file by the name `path`. Opening that layer recovers the draft.
    void attachToLayer(const std::filesystem::path& layer, const std::filesystem::path& path);

    CodeEditor& editor() const { return *editor_; }
    /// Whether the text differs from the file's.
    bool isModified() const { return isModified_; }
    bool isInConflict() const { return diskState_ == DiskState::Conflict; }
    /// Whether it has text that is in no file: edits, or a draft that another instance left.
    bool hasUnsavedText() const { return isModified_ || !otherDrafts_.empty(); }

    /// Made when it is first wanted.
    FindBar& findBar();

    /// False if it could not, which the banner then explains.
    bool save();
    void saveAsPlainUtf8();
    bool saveCopy(const std::filesystem::path& target);
    /// Takes the text on disk, as an edit that can be undone.
    void reload();
    /// Removes the draft, for text that is saved or given up.
    void discard();
    /// Recovers an abandoned draft, as an edit that can be undone, and offers the others. It prefers the newest that
    /// was made in the attached layer.
    void recoverDrafts();
    /// Reloads if the file changed on disk, or asks if that would lose edits.
    void followDisk();

signals:
    /// `isModified` or `isInConflict` has changed.
    void statusChanged();
    /// By the file's or a draft's text, so offsets into the old text are invalid.
    void textReplaced();

private:
    enum class DiskState : uint8_t { Current, Conflict, Missing, Unreadable };

    void setDiskState(DiskState state);
    void replaceText(const std::string& text);
    void loadText(const TextFile& file);
    void updateModified();
    void showConflict();
    void writeDraft();
    void applyDraft(Draft draft);
    void offerOtherDraft();

    std::filesystem::path path_, realPath_;
    std::set<std::filesystem::path> layers_;
    CodeEditor* editor_;
    Banner *banner_, *otherDraftBanner_;
    FindBar* findBar_ = nullptr;

    TextFile diskFile_; ///< As it was last read or written.
    /// Digests of the file's contents: the version that a save may overwrite, and the latest one seen.
    std::string baseVersion_, diskVersion_;
    DiskState diskState_ = DiskState::Current;
    bool isModified_ = false, isRecovered_ = false;

    Draft draft_;
    std::vector<Draft> otherDrafts_;
    QTimer draftTimer_;
};

} // namespace ls
