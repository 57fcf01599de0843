#include "widgets/editor/assistant.h"

#include "core/assist/hover.h"
#include "core/assist/rewrites.h"
#include "core/assist/symbols.h"
#include "core/text/strings.h"
#include "widgets/editor/editors.h"
#include "widgets/theme/overlay.h"
#include "widgets/theme/theme.h"

#include <QKeyEvent>
#include <QLineEdit>
#include <QMenu>
#include <QToolTip>

namespace ls {
namespace {

/// Long enough that fast typing is never held up by a list.
constexpr int offerPauseMilliseconds = 90;
constexpr size_t mostOffered = 100;

QString asSentence(const std::string& message) {
    return qt(uppered(message.substr(0, 1)) + message.substr(1) + ".");
}

QRect lineRectAt(CodeEditor& editor, size_t offset) {
    const auto along = [&](unsigned message) {
        return static_cast<int>(editor.SendScintilla(message, 0UL, static_cast<long>(offset)));
    };
    return {along(CodeEditor::SCI_POINTXFROMPOSITION), along(CodeEditor::SCI_POINTYFROMPOSITION), 1,
            editor.textHeight(0)};
}

} // namespace

Assistant::Assistant(Session& session, Editors& editors) : QObject(&editors), session_(session), editors_(editors) {
    pause_.setSingleShot(true);
    connect(&pause_, &QTimer::timeout, this, [this] { offer(false); });
    connect(&session, &Session::opened, this, &Assistant::closeOffer);
}

void Assistant::serve(FileEditor& editor) {
    editor.editor().explain = [this, &editor](size_t offset) { return explanationAt(editor, offset); };
    connect(&editor, &FileEditor::textReplaced, this, [this, &editor] {
        if (&editor == editors_.current())
            closeOffer();
    });
    editor.editor().installEventFilter(this);
    editor.editor().viewport()->installEventFilter(this);
}

assist::Caret Assistant::caretIn(const FileEditor& editor, std::optional<size_t> offset) {
    QCoreApplication::sendPostedEvents(&session_, QEvent::MetaCall); // the analysis of the last key
    analysis_ = session_.analysis();
    files_ = session_.files();
    return {*analysis_, files_, std::make_shared<Source>(editor.path(), editor.editor().bytes()),
            offset.value_or(editor.editor().selection().begin)};
}

QString Assistant::explanationAt(const FileEditor& editor, size_t offset) {
    const assist::Hover hover = assist::hoverAt(caretIn(editor, offset));
    if (hover.code.empty())
        return {};
    return QString("<p style='white-space: pre-wrap; font-family: \"%1\"; color: %2'>%3</p>%4")
        .arg(codeFont().family(), theme().accent.name(), withShortFloats(hover.code).left(400).toHtmlEscaped(),
             plainTip(qt(hover.help)));
}

void Assistant::explain() {
    CodeEditor& editor = editors_.current()->editor();
    const size_t offset = editor.selection().begin;
    QToolTip::showText(editor.mapToGlobal(lineRectAt(editor, offset).topLeft()), editor.tipAt(offset), &editor);
}

void Assistant::tell(const std::string& message) {
    CodeEditor& editor = editors_.current()->editor();
    QToolTip::showText(editor.mapToGlobal(lineRectAt(editor, editor.selection().begin).topLeft()),
                       plainTip(asSentence(message)), &editor);
}

void Assistant::showAtCaret(Overlay& overlay, size_t offset, int width) {
    CodeEditor& editor = editors_.current()->editor();
    overlay.showAt(editor, lineRectAt(editor, offset).translated(-10, 0), width);
}

bool Assistant::eventFilter(QObject* watched, QEvent* event) {
    switch (event->type()) {
    case QEvent::KeyPress: return qobject_cast<CodeEditor*>(watched) && takeKey(*static_cast<QKeyEvent*>(event));
    case QEvent::MouseButtonRelease:
        if (static_cast<QMouseEvent*>(event)->modifiers() == Qt::ControlModifier)
            QTimer::singleShot(0, this, &Assistant::goToDefinition);
        return false;
    case QEvent::ContextMenu: showMenu(*static_cast<QContextMenuEvent*>(event)); return true;
    case QEvent::FocusOut:
    case QEvent::MouseButtonPress:
    case QEvent::Wheel:
        closers_.clear();
        closeOffer();
        return false;
    default: return false;
    }
}

void Assistant::showMenu(const QContextMenuEvent& event) {
    CodeEditor& editor = editors_.current()->editor();
    const auto offset =
        static_cast<size_t>(editor.SendScintilla(CodeEditor::SCI_POSITIONFROMPOINT, event.x(), event.y()));
    if (event.reason() == QContextMenuEvent::Mouse && !editor.selection().touches(offset))
        editor.select({offset, offset});
    QMenu* menu = editor.createStandardContextMenu();
    menu->setAttribute(Qt::WA_DeleteOnClose);
    QAction* first = menu->actions().at(0);
    menu->insertActions(first, editors_.actions());
    menu->insertSeparator(first);
    menu->popup(event.globalPos());
}

bool Assistant::takeKey(const QKeyEvent& key) {
    const bool isEnter = key.key() == Qt::Key_Return || key.key() == Qt::Key_Enter;
    if (list_ && list_->isVisible() && pause_.isActive() && (isEnter || key.key() == Qt::Key_Tab))
        offer(false);
    const bool isOffering = list_ && list_->isVisible();
    CodeEditor& editor = editors_.current()->editor();
    // Enter after a whole word is meant as a new line.
    const bool isWhole =
        isOffering &&
        editor.bytes().substr(offered_.span.begin, offered_.span.size()) == offered_.items[list_->row()].label &&
        offered_.items[list_->row()].afterLabel.empty();
    if (isOffering && !(isEnter && isWhole) && list_->steer(key.key()))
        return true;
    const char typed = key.text().size() == 1 ? key.text()[0].toLatin1() : '\0';
    const size_t caret = editor.selection().end;
    if (closers_.starts_with(typed) && editor.bytes().substr(caret).starts_with(closers_)) {
        editor.select({caret + 1, caret + 1});
        closers_.erase(0, 1);
        closeOffer();
        return true;
    }
    if (isEnter || key.key() == Qt::Key_Up || key.key() == Qt::Key_Down)
        closers_.clear();
    const bool isXml = editors_.current() == editors_.layerEditor();
    if (isNamePart(typed) || (isXml && std::string_view("<@./").find(typed) != std::string_view::npos) ||
        (isOffering && key.key() == Qt::Key_Backspace))
        pause_.start(isOffering ? 0 : offerPauseMilliseconds);
    else if (key.key() != Qt::Key_Shift)
        closeOffer();
    return false;
}

void Assistant::offer(bool isAskedFor) {
    pause_.stop();
    const FileEditor* editor = editors_.current();
    if (!editor || !editor->editor().hasFocus() || editor->editor().isReadOnly())
        return closeOffer();
    const assist::Caret caret = caretIn(*editor, editor->editor().selection().end);
    offered_ = assist::complete(caret);
    offered_.items.resize(std::min(offered_.items.size(), mostOffered));
    const std::string_view typed = caret.source->text(offered_.span);
    const char before = caret.offset > 0 ? caret.source->text()[caret.offset - 1] : '\0';
    const bool isDone =
        offered_.items.size() == 1 && offered_.items[0].label == typed && offered_.items[0].afterLabel.empty();
    // Unasked, it keeps out of the way of short names, of the middle of a word, and of the / that ends a tag.
    const bool isEarly = caret.isInXml() ? typed.empty() && before != '<' && before != '.' &&
                                               !caret.source->text({0, caret.offset}).ends_with("</")
                                         : typed.size() < 2;
    if (offered_.items.empty() || (!isAskedFor && (isDone || isEarly || caret.word().end > caret.offset)))
        return closeOffer();
    if (!list_) {
        list_ = new Overlay(editors_.window(), "Completions", false);
        connect(list_, &Overlay::chosen, this, &Assistant::accept);
        connect(list_, &Overlay::rowChanged, this, [this] {
            if (const auto row = static_cast<size_t>(list_->row()); row < offered_.items.size())
                list_->setNote(qt(offered_.items[row].help));
        });
    }
    std::vector<Overlay::Row> rows;
    rows.reserve(offered_.items.size());
    for (const assist::Completion& item : offered_.items)
        rows.push_back({qt(item.label), withShortFloats(item.detail)});
    list_->setRows(rows);
    showAtCaret(*list_, offered_.span.begin, 380);
}

void Assistant::accept() {
    if (!list_->isVisible())
        return;
    const assist::Completion item = offered_.items.at(list_->row());
    CodeEditor& editor = editors_.current()->editor();
    const size_t caret = offered_.span.begin + item.label.size() + item.afterLabel.size();
    closeOffer();
    editor.apply({{offered_.span, item.label + item.afterLabel + item.afterCaret}});
    editor.select({caret, caret});
    closers_.insert(0, item.afterCaret);
    if (item.afterLabel.ends_with('"') || item.afterLabel == " " || item.label.ends_with('/'))
        offer(true);
}

void Assistant::closeOffer() {
    pause_.stop();
    if (list_)
        list_->hide();
}

void Assistant::goToDefinition() {
    if (const auto found = assist::definitionAt(caretIn(*editors_.current())))
        editors_.reveal(found->source, found->span, true);
    else
        tell("nothing in this layer's files defines what is at the caret");
}

void Assistant::askName(const Result<std::string>& suggestion, const QString& advice, Rewrite rewrite) {
    if (!suggestion)
        return tell(suggestion.error().message);
    FileEditor* editor = editors_.current();
    delete prompt_;
    prompt_ = new Overlay(editors_.window(), "Name", true);
    prompt_->field().setText(qt(*suggestion));
    prompt_->setNote(advice);
    showAtCaret(*prompt_, editor->editor().selection().begin, 300);
    connect(prompt_, &Overlay::chosen, editor, [this, editor, rewrite] {
        const auto edits = rewrite(caretIn(*editor), prompt_->field().text().trimmed().toStdString());
        if (!edits)
            return prompt_->setNote(asSentence(edits.error().message), "error");
        if (editors_.applyTogether(*edits))
            prompt_->dismiss();
        else
            prompt_->setNote("A file that this would change cannot be edited here.", "error");
    });
}

void Assistant::rename() {
    askName(assist::nameToRename(caretIn(*editors_.current())),
            "Enter renames it in the XML, the kernels and the reference.", assist::rename);
}

void Assistant::makeSlider() {
    askName(assist::suggestSliderName(caretIn(*editors_.current())), "Enter makes an option of this name.",
            assist::makeSlider);
}

void Assistant::toggleComment() {
    CodeEditor& editor = editors_.current()->editor();
    const assist::Caret caret = caretIn(*editors_.current());
    if (!editor.isReadOnly())
        editor.apply(assist::toggleComment(*caret.source, editor.selection(), caret.isInXml()));
}

} // namespace ls
