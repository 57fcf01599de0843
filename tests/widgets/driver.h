#pragma once

#include "app/window/main_window.h"
#include "app/window/workbench.h"
#include "widgets/editor/editors.h"
#include "widgets/present/presenter.h"
#include "widgets/viewer/picture_view.h"
#include "widgets/viewer/result_panel.h"

#include <QLineEdit>
#include <QTemporaryDir>
#include <QTest>

namespace ls {

/// The real window, with settings and files of its own, and the means to work it as a person would.
class WindowDriver {
public:
    WindowDriver();

    std::filesystem::path pathOf(const std::string& name) const;
    void write(const std::string& name, std::string_view bytes) const;
    std::string read(const std::string& name) const;

    /// Opens a copy, so that nothing can change the sample.
    void openSample(const std::string& name, bool isTrusted = true);
    void openLayer(std::string_view xml, std::string_view kernel, bool isTrusted = true);

    Session& session() { return window.session(); }
    CodeEditor& xml() const { return window.workbench().editors->layerEditor()->editor(); }
    CodeEditor& kernel() const { return window.workbench().editors->kernelEditor()->editor(); }
    PictureView& picture() const { return window.workbench().result->picture(); }

    /// A visible widget, by its accessible name, object name or text. Null if there is none.
    template <class Widget>
    Widget* find(const QString& name, const QWidget* within = nullptr) const {
        for (Widget* widget : (within ? within : &window)->findChildren<Widget*>()) {
            const bool isNamed =
                widget->accessibleName() == name || widget->objectName() == name || widget->property("text") == name;
            if (isNamed && widget->isVisible())
                return widget;
        }
        return nullptr;
    }

    /// Selects the first `old` in the editor and types over it, key by key.
    static void retype(CodeEditor& editor, std::string_view old, const QString& typed);
    static void retype(QLineEdit* field, const QString& typed);
    void press(const char* shortcut);
    /// Presses F5.
    Presenter* present();
    static void activate(QWidget* other);

    /// Runs the event loop until the condition holds. False after a minute.
    static bool waitUntil(const std::function<bool()>& condition);
    bool waitFor(RunState state);
    /// Until a visible label holds them.
    bool waitForWords(const QString& words, const QWidget* within = nullptr) const {
        return waitUntil([&] {
            return std::ranges::any_of((within ? within : &window)->findChildren<QLabel*>(), [&](QLabel* label) {
                return label->isVisible() && label->text().contains(words);
            });
        });
    }
    /// The codes of the problems, between commas.
    QString problemCodes();

private:
    void open(const std::string& name, bool isTrusted);

    QTemporaryDir folder_;

public:
    MainWindow window;
};

/// The number of stored drafts that contain `text`.
int countDraftsWith(std::string_view text);
/// Presses these buttons of the message boxes that `action` opens. False unless it opens exactly that many.
bool answerDialogs(QList<QMessageBox::StandardButton> answers, const std::function<void()>& action);

/// Call before the first driver. Keeps the settings in `folder`, away from the user's own.
void prepareTestApplication(const QTemporaryDir& folder);

} // namespace ls
