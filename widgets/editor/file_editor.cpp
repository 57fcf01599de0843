#include "widgets/editor/file_editor.h"

#include "core/layer/real_path.h"
#include "core/text/strings.h"
#include "widgets/editor/find_bar.h"

namespace ls {
namespace {

/// By contents, since an edit can leave both the size and the modification time unchanged.
std::string computeFileVersion(const std::filesystem::path& path, const Result<TextFile>& file) {
    return digest(file ? file->text : readBytes(path, maxTextBytes).value_or(file.error().message));
}

} // namespace

FileEditor::FileEditor(const std::filesystem::path& path, Syntax syntax)
    : path_(path), realPath_(ls::getRealPath(path)), editor_(new CodeEditor(syntax)), banner_(new Banner),
      otherDraftBanner_(new Banner), draft_(realPath_) {
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(2, 0, 2, 0);
    layout->addWidget(banner_);
    layout->addWidget(otherDraftBanner_);
    layout->addWidget(editor_, 1);
    setFocusProxy(editor_);
    // Until the file has been read, typing here and saving would overwrite what it holds.
    editor_->setReadOnly(true);
    reload();

    // Not restarted by each key, so that steady typing is kept too.
    draftTimer_.setSingleShot(true);
    draftTimer_.setInterval(300);
    connect(editor_, &CodeEditor::textChanged, this, [this] {
        updateModified();
        if (!draftTimer_.isActive())
            draftTimer_.start();
    });
    connect(&draftTimer_, &QTimer::timeout, this, &FileEditor::writeDraft);
}

void FileEditor::attachToLayer(const std::filesystem::path& layer, const std::filesystem::path& path) {
    path_ = path;
    editor_->setAccessibleName(qt(path_.filename().string()));
    if (layers_.insert(layer).second && isModified_)
        writeDraft();
}

FindBar& FileEditor::findBar() {
    if (!findBar_) {
        static_cast<QVBoxLayout*>(layout())->insertWidget(layout()->indexOf(editor_), findBar_ = new FindBar(*editor_));
        findBar_->hide();
    }
    return *findBar_;
}

void FileEditor::updateModified() {
    const bool differs = editor_->length() != std::ssize(diskFile_.text) || editor_->bytes() != diskFile_.text;
    if (std::exchange(isModified_, differs) != differs)
        emit statusChanged();
}

void FileEditor::setDiskState(DiskState state) {
    if (std::exchange(diskState_, state) == state)
        return;
    banner_->hide();
    emit statusChanged();
}

void FileEditor::replaceText(const std::string& text) {
    if (text == editor_->bytes())
        return;
    editor_->replaceAll(text);
    emit textReplaced();
}

void FileEditor::loadText(const TextFile& file) {
    diskFile_ = file;
    baseVersion_ = diskVersion_ = digest(file.text);
    isRecovered_ = false;
    editor_->setEolMode(file.text.contains("\r\n") ? QsciScintilla::EolWindows : QsciScintilla::EolUnix);
    replaceText(file.text);
    editor_->setReadOnly(false);
    editor_->setModified(false);
    updateModified();
    setDiskState(DiskState::Current);
    banner_->hide();
    discard();
}

void FileEditor::reload() {
    const auto file = readText(realPath_);
    if (file)
        return loadText(*file);
    setDiskState(stampOf(realPath_) ? DiskState::Unreadable : DiskState::Missing);
    banner_->ask(qt(file.error().message), {{"Try again", [this] { reload(); }}});
}

void FileEditor::followDisk() {
    if (!stampOf(realPath_)) {
        if (diskState_ == DiskState::Missing || editor_->isReadOnly())
            return;
        setDiskState(DiskState::Missing);
        return banner_->ask("This file is gone from the disk.", {{"Save it again", [this] { save(); }}});
    }
    const auto file = readText(realPath_);
    diskVersion_ = computeFileVersion(realPath_, file);
    if (file && (!isModified_ || file->text == editor_->bytes()))
        return loadText(*file);
    if (file) {
        diskFile_ = *file;
        updateModified();
    }
    if (diskVersion_ == baseVersion_)
        setDiskState(DiskState::Current);
    else if (isModified_ && !isInConflict())
        showConflict();
    else if (!isModified_ && diskState_ != DiskState::Unreadable)
        reload();
}

void FileEditor::showConflict() {
    const auto keepEdits = [this] {
        baseVersion_ = diskVersion_;
        isRecovered_ = false;
        setDiskState(DiskState::Current);
        writeDraft();
    };
    setDiskState(DiskState::Conflict);
    banner_->ask(!isRecovered_          ? "This file changed on disk, and you have edits."
                 : baseVersion_.empty() ? "Unsaved text was recovered. This file may have changed on disk since."
                                        : "Unsaved text was recovered, but this file changed on disk since.",
                 {{"Keep mine", keepEdits}, {"Reload", [this] { reload(); }}});
}

bool FileEditor::save() {
    followDisk();
    if (isInConflict())
        showConflict(); // an error message may have replaced the question
    if (isInConflict() || diskState_ == DiskState::Unreadable || !saveCopy(realPath_))
        return false;
    loadText({editor_->bytes(), diskFile_.encoding});
    return true;
}

void FileEditor::saveAsPlainUtf8() {
    if (!save())
        return;
    diskFile_.encoding = {};
    saveCopy(realPath_);
}

bool FileEditor::saveCopy(const std::filesystem::path& target) {
    if (editor_->isReadOnly()) // it has never held the file's text
        return false;
    const auto written = writeText(target, {editor_->bytes(), diskFile_.encoding});
    if (!written)
        banner_->ask(qt(written.error().message) + ". Your text is still here; File > Save a Copy writes it elsewhere.",
                     {{"OK", {}}});
    return written.has_value();
}

void FileEditor::writeDraft() {
    isModified_ ? draft_.write({editor_->bytes(), baseVersion_, layers_}) : draft_.remove();
}

void FileEditor::discard() {
    draftTimer_.stop();
    draft_.remove();
}

void FileEditor::recoverDrafts() {
    std::set<std::string> knownTexts;
    if (!editor_->isReadOnly())
        knownTexts.insert(diskFile_.text);
    std::vector<Draft> drafts = Draft::claimAbandoned(realPath_);
    std::ranges::stable_partition(
        drafts, [&](const Draft& draft) { return std::ranges::includes(draft.getContents().layers, layers_); });
    for (Draft& draft : drafts) {
        if (!knownTexts.insert(draft.getContents().text).second)
            draft.remove();
        else if (isModified_)
            otherDrafts_.push_back(std::move(draft));
        else
            applyDraft(std::move(draft));
    }
    offerOtherDraft();
}

void FileEditor::applyDraft(Draft draft) {
    discard();
    draft_ = std::move(draft);
    const DraftContents contents = draft_.getContents();
    baseVersion_ = contents.baseVersion;
    layers_.insert(contents.layers.begin(), contents.layers.end());
    isRecovered_ = true;
    editor_->setReadOnly(false);
    replaceText(contents.text);
    setDiskState(DiskState::Current);
    banner_->ask("Unsaved text was recovered.", {{"Keep", {}}, {"Discard", [this] { reload(); }}});
    followDisk();
}

void FileEditor::offerOtherDraft() {
    if (otherDrafts_.empty())
        return;
    const auto takeDraft = [this] {
        Draft draft = std::move(otherDrafts_.front());
        otherDrafts_.erase(otherDrafts_.begin());
        return draft;
    };
    const auto switchDraft = [this, takeDraft] {
        writeDraft();
        if (isModified_)
            otherDrafts_.push_back(std::exchange(draft_, Draft(realPath_)));
        applyDraft(takeDraft());
        offerOtherDraft();
    };
    const auto deleteDraft = [this, takeDraft] {
        takeDraft().remove();
        offerOtherDraft();
    };
    const bool isSingle = otherDrafts_.size() == 1;
    otherDraftBanner_->ask(QString("This file has %1. Switching loses no text.")
                               .arg(isSingle ? QString("another unsaved draft")
                                             : QString("%1 other unsaved drafts").arg(otherDrafts_.size())),
                           {{"Switch draft", switchDraft}, {isSingle ? "Delete it" : "Delete the next", deleteDraft}});
}

} // namespace ls
