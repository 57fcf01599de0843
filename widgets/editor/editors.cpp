#include "widgets/editor/editors.h"

#include "core/assist/rewrites.h"
#include "core/layer/archives.h"
#include "core/layer/real_path.h"
#include "core/text/strings.h"
#include "widgets/editor/assistant.h"
#include "widgets/editor/line_values.h"
#include "widgets/editor/missing_file.h"

#include <QApplication>
#include <QSettings>

#include <ranges>

namespace ls {
namespace {

constexpr size_t mostTabs = 32;
constexpr auto zoomKey = "editorZoom", wrapKey = "editorWraps";

/// The text of every <Kernel>, also those for other devices and types.
std::vector<std::filesystem::path> kernelFiles(const Analysis& analysis) {
    std::vector<std::filesystem::path> paths = analysis.kernelPaths;
    std::erase_if(paths, [](const auto& path) { return sameIgnoringCase(path.extension().string(), ".cubin"); });
    return paths;
}

} // namespace

Editors::Editors(Session& session)
    : session_(session), layerCard_(new Card), kernelCard_(new Card),
      missingKernel_(new MissingFile(kernelCard_, "Kernel")),
      missingReference_(new MissingFile(kernelCard_, "Reference")), assistant_(new Assistant(session, *this)) {
    addWidget(layerCard_);
    addWidget(kernelCard_);
    for (const MissingFile* missing : {missingKernel_, missingReference_})
        connect(missing, &MissingFile::created, &session, &Session::refresh);
    connect(&session, &Session::opened, this, &Editors::openLayer);
    connect(&session, &Session::analysed, this, &Editors::followAnalysis);
    connect(&session, &Session::problemsChanged, this, &Editors::showProblems);
    connect(&session, &Session::editsRequested, this, &Editors::applyEdits);
    connect(&session, &Session::jointEditsRequested, this, &Editors::applyTogether);
    connect(&session, &Session::revealRequested, this, &Editors::reveal);
    connect(&session, &Session::plainUtf8Requested, this, [this](const std::filesystem::path& file) {
        if (FileEditor* editor = find(file))
            editor->saveAsPlainUtf8();
    });
    connect(qApp, &QApplication::focusChanged, this, [this](QWidget*, QWidget* now) {
        if (isAncestorOf(now))
            isKernelCardCurrent_ = kernelCard_->isAncestorOf(now);
    });

    // Other programs save in several steps, so the look at the disk waits for the last.
    diskPause_.setSingleShot(true);
    diskPause_.setInterval(60);
    connect(&watcher_, &QFileSystemWatcher::fileChanged, &diskPause_, qOverload<>(&QTimer::start));
    connect(&watcher_, &QFileSystemWatcher::directoryChanged, &diskPause_, qOverload<>(&QTimer::start));
    connect(&diskPause_, &QTimer::timeout, this, &Editors::followDisk);
}

void Editors::followDisk() {
    if (layer_ && session_.layerPath() == layerPath_ && find(layerPath_) != layer_)
        openLayer(); // a symbolic link to the XML has changed
    for (FileEditor* editor : editors_)
        editor->followDisk();
    watched_.clear(); // an atomic save ends the watch on its file
    session_.refresh();
}

FileEditor* Editors::current() const {
    return isKernelCardCurrent_ && kernelEditor() ? kernelEditor() : layer_;
}

FileEditor* Editors::kernelEditor() const {
    return qobject_cast<FileEditor*>(kernelCard_->currentPage());
}

std::vector<FileEditor*> Editors::modified() const {
    std::vector<FileEditor*> result;
    std::ranges::copy_if(editors_, std::back_inserter(result), &FileEditor::isModified);
    return result;
}

const std::vector<FileEditor*>& Editors::getEditors(const std::filesystem::path& layer) const {
    static const std::vector<FileEditor*> none;
    return layer == layerPath_ ? editors_ : waiting_.contains(layer) ? waiting_.at(layer) : none;
}

bool Editors::isUsedOutside(const FileEditor* editor, const std::set<std::filesystem::path>& layers) const {
    const auto isUser = [&](const std::filesystem::path& layer) {
        return !layers.contains(layer) && std::ranges::contains(getEditors(layer), editor);
    };
    return isUser(layerPath_) || std::ranges::any_of(std::views::keys(waiting_), isUser);
}

bool Editors::hasEdits(const std::filesystem::path& layer) const {
    return std::ranges::any_of(getEditors(layer), &FileEditor::isModified);
}

std::vector<FileEditor*> Editors::findEditsLostOnClose(const std::filesystem::path& layer,
                                                       const std::set<std::filesystem::path>& closedLayers) const {
    std::set layers = closedLayers;
    layers.insert(layer);
    std::vector<FileEditor*> lost = getEditors(layer);
    std::erase_if(lost,
                  [&](const FileEditor* editor) { return !editor->isModified() || isUsedOutside(editor, layers); });
    return lost;
}

CodeEditor& Editors::nextFor(bool isUndo) const {
    std::vector<CodeEditor*> own(editors_.size());
    std::ranges::transform(editors_, own.begin(), [](const FileEditor* editor) { return &editor->editor(); });
    CodeEditor* latest = current()->editor().hasFocus() ? nullptr : history_.next(isUndo, own);
    return latest ? *latest : current()->editor();
}

void Editors::undo() {
    nextFor(true).undo();
}

void Editors::redo() {
    nextFor(false).redo();
}

bool Editors::applyTogether(const std::vector<assist::FileEdits>& files) {
    std::vector<CodeEditor*> changed;
    for (const assist::FileEdits& file : files) {
        const FileEditor* editor = find(file.source->path());
        if (!editor || editor->editor().isReadOnly() || editor->editor().bytes() != file.source->text())
            return false;
        changed.push_back(&editor->editor());
    }
    for (const assist::FileEdits& file : files)
        applyEdits(file.source, file.edits);
    history_.join(changed);
    return true;
}

void Editors::writeReference() {
    session_.editLayer([](const Analysis& analysis) {
        const auto edit = assist::addReference(analysis);
        return edit ? std::vector{*edit} : std::vector<TextEdit>();
    });
    if (const auto& reference = session_.analysis()->reference; reference && !reference->source) {
        missingReference_->create();
        QCoreApplication::sendPostedEvents(&session_, QEvent::MetaCall);
    }
    if (const auto& reference = session_.analysis()->reference)
        reveal(reference->source, {}, true);
}

int Editors::zoom() const {
    return QSettings().value(zoomKey).toInt();
}

void Editors::setZoom(int points) {
    QSettings().setValue(zoomKey, std::clamp(points, -4, 20));
    for (const FileEditor* editor : editors_)
        applyPreferences(editor->editor());
}

bool Editors::wraps() const {
    return QSettings().value(wrapKey, true).toBool();
}

void Editors::setWrapping(bool wraps) {
    QSettings().setValue(wrapKey, wraps);
    for (const FileEditor* editor : editors_)
        applyPreferences(editor->editor());
}

void Editors::applyPreferences(CodeEditor& editor) const {
    if (editor.SendScintilla(CodeEditor::SCI_GETZOOM) != zoom())
        editor.zoomTo(zoom());
    editor.setWrapMode(wraps() ? CodeEditor::WrapWhitespace : CodeEditor::WrapNone);
}

bool Editors::saveAll() {
    bool isSaved = true;
    for (FileEditor* editor : modified()) {
        if (!editor->save()) {
            cardOf(editor)->showPage(editor);
            isSaved = false;
        }
    }
    return isSaved;
}

void Editors::reloadAll() {
    for (FileEditor* editor : editors_)
        editor->reload();
}

void Editors::fixAtCaret() {
    Diagnostics fixable = session_.problems();
    std::erase_if(fixable,
                  [&](const Diagnostic& problem) { return !problem.fix || find(problem.source->path()) != current(); });
    const size_t caret = current()->editor().selection().begin;
    const auto atCaret =
        std::ranges::find_if(fixable, [&](const Diagnostic& problem) { return problem.span.touches(caret); });
    if (!fixable.empty())
        session_.applyFix(atCaret == fixable.end() ? fixable[0] : *atCaret);
}

void Editors::openLayer() {
    for (FileEditor* editor : editors_)
        cardOf(editor)->removePage(editor);
    if (layer_)
        waiting_[layerPath_] = std::exchange(editors_, {});
    layerPath_ = session_.layerPath();
    shownKernel_.clear();
    layer_ = acquireEditor(layerPath_);
    auto kept = waiting_.extract(layerPath_);
    editors_ = kept ? std::move(kept.mapped()) : std::vector<FileEditor*>();
    std::erase(editors_, layer_);
    editors_.insert(editors_.begin(), layer_);
    for (FileEditor* editor : editors_) {
        showTab(editor);
        editor->followDisk();
    }
    // Also files that are missing, or that the layer no longer names.
    for (const std::filesystem::path& path : Draft::findAbandonedFiles(layerPath_)) {
        if (!find(path))
            add(path);
    }
    // Of all layers, since this one may read a file for which it has no tab, such as a fused layer's.
    for (const FileEditor* editor : findChildren<FileEditor*>()) {
        if (editor->isModified())
            session_.setText(editor->getRealPath(), editor->editor().bytes());
    }
    isKernelCardCurrent_ = kernelCard_->isAncestorOf(QApplication::focusWidget());
    session_.setSelection(layer_->editor().selection());
    emit modifiedChanged();
}

void Editors::dropDrafts(const std::filesystem::path& layer) {
    std::ranges::for_each(getEditors(layer), &FileEditor::discard);
}

void Editors::closeLayer(const std::filesystem::path& layer) {
    if (auto kept = waiting_.extract(layer)) {
        for (FileEditor* editor : kept.mapped())
            releaseEditor(editor, layer);
        return session_.refresh();
    }
    while (!editors_.empty())
        remove(editors_.back());
    layer_ = nullptr;
}

void Editors::showTab(FileEditor* editor) {
    const Analysis& analysis = *session_.analysis();
    cardOf(editor)->addPage(editor, {}, editor == find(analysis.kernelPath) && !analysis.simpleGpu ? 0 : -1);
    retitle(editor);
    applyPreferences(editor->editor());
}

FileEditor* Editors::acquireEditor(const std::filesystem::path& path) {
    const QList<FileEditor*> existing = findChildren<FileEditor*>();
    const auto found = std::ranges::find(existing, getRealPath(path), &FileEditor::getRealPath);
    FileEditor* editor = found == existing.end() ? createEditor(path) : *found;
    editor->attachToLayer(layerPath_, path);
    if (found != existing.end()) {
        editor->followDisk();
        return editor;
    }
    editor->recoverDrafts();
    if (path != layerPath_ && (editor->isInConflict() || (editor->hasUnsavedText() && !recoveredEditor_)))
        recoveredEditor_ = editor;
    return editor;
}

FileEditor* Editors::createEditor(const std::filesystem::path& path) {
    const bool isPython = sameIgnoringCase(path.extension().string(), ".py");
    auto* editor = new FileEditor(path, path == layerPath_ ? Syntax::Layer
                                        : isPython         ? Syntax::Python
                                                           : Syntax::Kernel);
    history_.follow(editor->editor());
    assistant_->serve(*editor);
    connect(&editor->editor(), &CodeEditor::SCN_ZOOM, this, [this, editor] { // as by Ctrl and the wheel
        if (const auto points = static_cast<int>(editor->editor().SendScintilla(CodeEditor::SCI_GETZOOM));
            points != zoom())
            setZoom(points);
    });
    connect(&editor->editor(), &CodeEditor::SCN_UPDATEUI, this, [this, editor] {
        if (editor == layer_)
            session_.setSelection(editor->editor().selection());
    });
    connect(&editor->editor(), &CodeEditor::textChanged, this,
            [this, editor] { session_.setText(editor->getRealPath(), editor->editor().bytes()); });
    connect(editor, &FileEditor::statusChanged, this, [this, editor] {
        if (std::ranges::contains(editors_, editor))
            retitle(editor);
        emit modifiedChanged();
    });
    return editor;
}

void Editors::add(const std::filesystem::path& path) {
    showTab(editors_.emplace_back(acquireEditor(path)));
    emit modifiedChanged();
}

void Editors::retitle(FileEditor* editor) {
    const Analysis& analysis = *session_.analysis();
    const bool isIdle = !analysis.simpleGpu && std::ranges::contains(kernelFiles(analysis), editor->path()) &&
                        editor != find(analysis.kernelPath);
    cardOf(editor)->setTitle(editor, qt(editor->path().filename().string()) + (isIdle ? " (not in use)" : "") +
                                         (editor->isInConflict() ? " (conflict)" : "") +
                                         (editor->isModified() ? " •" : ""));
}

void Editors::remove(FileEditor* editor) {
    cardOf(editor)->removePage(editor);
    std::erase(editors_, editor);
    if (!editor->isModified())
        session_.forgetText(editor->getRealPath());
    releaseEditor(editor, layerPath_);
}

void Editors::releaseEditor(FileEditor* editor, const std::filesystem::path& layer) {
    if (isUsedOutside(editor, {layer}))
        return;
    session_.forgetText(editor->getRealPath());
    editor->discard();
    editor->disconnect(this);
    editor->editor().disconnect(this);
    history_.forget(editor->editor());
    editor->setParent(nullptr);
    editor->hide();
    editor->deleteLater();
}

void Editors::followAnalysis() {
    const Analysis& analysis = *session_.analysis();
    layer_->editor().showValues(lineValues(analysis));
    followKernelFiles();
    showMissingFiles();
    if (FileEditor* editor = std::exchange(recoveredEditor_, nullptr); std::ranges::contains(editors_, editor))
        showKernelPage(editor);
    watchFiles();
}

void Editors::followKernelFiles() {
    const Analysis& analysis = *session_.analysis();
    std::vector<std::filesystem::path> wanted = kernelFiles(analysis);
    for (const SourcePtr& source : analysis.kernelSources)
        wanted.push_back(source->path());
    if (analysis.reference && analysis.reference->source)
        wanted.push_back(analysis.reference->source->path());
    std::set<const FileEditor*> used{layer_};
    for (const std::filesystem::path& path : wanted) {
        if (!find(path) && editors_.size() < mostTabs && stampOf(path))
            add(path);
        if (FileEditor* editor = find(path); editor && used.insert(editor).second)
            editor->attachToLayer(layerPath_, path);
    }
    if (analysis.kernelSources.empty()) // the XML may be half typed: the tabs stay, with their history
        return;
    for (FileEditor* editor : std::vector(editors_)) {
        retitle(editor);
        const bool hasHistory = editor->editor().isUndoAvailable() || editor->editor().isRedoAvailable();
        if (!used.contains(editor) && !hasHistory && !editor->hasUnsavedText() && editor != current())
            remove(editor);
    }
    if (std::exchange(shownKernel_, analysis.kernelPath) != analysis.kernelPath && find(analysis.kernelPath))
        showKernelPage(find(analysis.kernelPath));
}

void Editors::showKernelPage(QWidget* page) {
    const FileEditor* shown = kernelEditor();
    const bool isTyping = shown && shown->isAncestorOf(QApplication::focusWidget());
    const bool switchesKernel = shown && page == find(session_.analysis()->kernelPath) &&
                                std::ranges::contains(session_.analysis()->kernelPaths, shown->path());
    if (!isTyping || switchesKernel)
        kernelCard_->showPage(page);
}

void Editors::showMissingFiles() {
    const Analysis& analysis = *session_.analysis();
    const std::string_view reference = analysis.reference ? analysis.reference->element->value("source") : "";
    if (reference.empty() || analysis.reference->source)
        missingReference_->withdraw();
    else
        missingReference_->standInFor(session_.layerPath().parent_path() / reference,
                                      assist::referenceSkeleton(analysis));
    if (!analysis.kernelSources.empty() || (analysis.kernelPath.empty() && editors_.size() > 1))
        return missingKernel_->withdraw();
    missingKernel_->standInFor(analysis.kernelPath, {}, "The kernel's source appears here once the layer names one.");
    // The editor of a deleted file may hold the only copy of its text.
    if (const FileEditor* editor = find(analysis.kernelPath); !editor || !editor->isModified())
        showKernelPage(missingKernel_);
    shownKernel_.clear();
}

void Editors::watchFiles() {
    QStringList wanted{qt(session_.layerPath().parent_path().string())};
    for (const FileEditor* editor : editors_)
        wanted << qt(editor->getRealPath().string()) << qt(editor->getRealPath().parent_path().string());
    for (const Port& port : session_.analysis()->ports) {
        if (port.header)
            wanted << qt(containerOf(port.file).string());
    }
    wanted.removeDuplicates();
    if (wanted == std::exchange(watched_, wanted))
        return;
    if (const QStringList old = watcher_.files() + watcher_.directories(); !old.isEmpty())
        watcher_.removePaths(old);
    watcher_.addPaths(wanted);
}

void Editors::showProblems() {
    std::map<const FileEditor*, Diagnostics> problems;
    for (Diagnostic& problem : session_.problems()) {
        const FileEditor* editor = problem.source ? find(problem.source->path()) : nullptr;
        problems[editor].push_back(std::move(problem));
    }
    for (const FileEditor* editor : editors_)
        editor->editor().showProblems(std::move(problems[editor]));
}

void Editors::applyEdits(const SourcePtr& source, const std::vector<TextEdit>& edits) {
    if (const FileEditor* editor = find(source->path()); editor && editor->editor().bytes() == source->text())
        editor->editor().apply(edits);
}

void Editors::reveal(const SourcePtr& source, Span span, bool takesFocus) {
    FileEditor* editor = source ? find(source->path()) : nullptr;
    if (!editor)
        return;
    cardOf(editor)->showPage(editor);
    editor->editor().select(span);
    if (takesFocus)
        editor->setFocus();
}

FileEditor* Editors::find(const std::filesystem::path& path) const {
    const auto found = std::ranges::find(editors_, getRealPath(path), &FileEditor::getRealPath);
    return found == editors_.end() ? nullptr : *found;
}

} // namespace ls
