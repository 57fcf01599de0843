#include "tests/widgets/writing_test.h"

#include "core/text/strings.h"
#include "tests/widgets/driver.h"
#include "tests/widgets/scale_layer.h"
#include "widgets/session/new_layer.h"
#include "widgets/theme/overlay.h"

#include <QAccessible>
#include <QApplication>
#include <QDialog>
#include <QMenuBar>
#include <QPushButton>
#include <QScrollBar>
#include <QSettings>
#include <QSlider>

namespace ls {
namespace {

void putCaretAfter(CodeEditor& editor, std::string_view words) {
    const size_t at = editor.bytes().find(words) + words.size();
    editor.setFocus();
    editor.select({at, at});
}

void typeAndEnter(const QString& words) {
    QTest::keyClicks(QApplication::focusWidget(), words);
    QTest::keyClick(QApplication::focusWidget(), Qt::Key_Return);
    QApplication::processEvents();
}

} // namespace

void WritingTest::noTwoMenuEntriesShareKeys() {
    const WindowDriver user;
    QMap<QKeySequence, QString> titles;
    for (const QAction* action : user.window.findChildren<QAction*>()) {
        for (const QKeySequence& keys : action->shortcuts()) {
            QCOMPARE(titles.value(keys, action->text()), action->text());
            titles[keys] = action->text();
        }
    }
    QVERIFY(titles.contains(QKeySequence("Ctrl+S")));
}

void WritingTest::completesAsYouType() {
    WindowDriver user;
    user.openLayer(scaleLayer, scaleKernel, false);
    const auto complete = [&](const QString& start) {
        QTest::keyClicks(QApplication::focusWidget(), start);
        user.waitUntil([&] { return user.find<Overlay>("Completions"); });
        QTest::keyClick(QApplication::focusWidget(), Qt::Key_Tab);
    };
    putCaretAfter(user.xml(), "+ 1\"/>");
    complete("<Le");
    QTest::keyClicks(&user.xml(), "more\" value=\"");
    complete("ceil");
    complete("@");
    complete(" > 0, in.ra");
    QTest::keyClicks(&user.xml(), ")\"/>");
    QVERIFY2(user.xml().text().contains(R"x(<Let name="more" value="ceil_div(@gain > 0, in.rank)"/>)x"
                                        "\n"),
             qPrintable(user.xml().text()));

    putCaretAfter(user.kernel(), "i >= n");
    complete(" * INPUT0_SIZE_");
    QVERIFY(user.kernel().text().contains("n * INPUT0_SIZE_X)"));
    QVERIFY(user.kernel().tipAt(user.kernel().selection().end).contains("#define INPUT0_SIZE_X 8"));
    QTest::keyClicks(&user.kernel(), " + ge");
    QTRY_VERIFY(user.find<Overlay>("Completions"));
    user.press("Escape");
    QVERIFY(!user.find<Overlay>("Completions"));
}

void WritingTest::renamesAcrossFilesInOneStep() {
    WindowDriver user;
    user.openLayer(scaleLayer, scaleKernel, false);
    putCaretAfter(user.xml(), "call=\"sc");
    user.press("F12");
    QVERIFY(user.kernel().hasFocus() && user.kernel().selectedText() == "scale");
    putCaretAfter(user.kernel(), "float gain");
    user.press("F2");
    typeAndEnter("n");
    QVERIFY(user.find<QLabel>("'n' is in use already."));
    typeAndEnter("ew_gain");
    QCOMPARE(user.xml().bytes(), replaced(scaleLayer, "gain", "new_gain"));
    QCOMPARE(user.kernel().bytes(), replaced(scaleKernel, "gain", "new_gain"));
    user.press("Ctrl+Z");
    QVERIFY(user.xml().bytes() == scaleLayer && user.kernel().bytes() == scaleKernel);
    user.xml().setFocus();
    user.press("Ctrl+Shift+Z");
    QCOMPARE(user.kernel().bytes(), replaced(scaleKernel, "gain", "new_gain"));
}

void WritingTest::makesASliderInOneStep() {
    WindowDriver user;
    const std::string kernel = replaced(scaleKernel, "gain *", "2.0f * gain *");
    user.openLayer(scaleLayer, kernel);
    putCaretAfter(user.kernel(), "2.0");
    user.press("Ctrl+Shift+M");
    typeAndEnter("twice");
    QVERIFY(user.waitFor(RunState::Passed));
    QTest::keyClick(user.find<QSlider>("Twice"), Qt::Key_End);
    QVERIFY(user.xml().text().contains(R"(name="twice" type="float" value="5")"));
    QVERIFY(user.waitFor(RunState::Passed) && !user.session().result()->report.wasCompiled);
    user.kernel().setFocus();
    user.press("Ctrl+Z");
    QVERIFY(user.xml().bytes() == scaleLayer && user.kernel().bytes() == kernel);
}

void WritingTest::findsAndReplaces() {
    WindowDriver user;
    const std::string kernel = "// é\n" + std::string(scaleKernel);
    user.openLayer(scaleLayer, kernel, false);
    user.kernel().setFocus();
    user.press("Ctrl+H");
    typeAndEnter("out");
    QCOMPARE(user.find<QLabel>("matches")->text(), "2 of 4");
    QTest::mouseClick(user.find<QAbstractButton>("Whole words"), Qt::LeftButton);
    QTest::keyClicks(user.find<QLineEdit>("Replace with"), "y");
    QTest::mouseClick(user.find<QPushButton>("Replace all"), Qt::LeftButton);
    QCOMPARE(user.kernel().bytes(), replaced(kernel, "out,", "y,"));
    user.press("Escape");
    QVERIFY(user.kernel().hasFocus() && !user.find<QLineEdit>("Find"));
    user.press("Ctrl+Z");
    putCaretAfter(user.kernel(), "if (");
    user.press("Ctrl+/");
    QCOMPARE(user.kernel().bytes(), replaced(kernel, "if (", "// if ("));
}

void WritingTest::thePaletteRunsAMenuEntry() {
    WindowDriver user;
    user.openLayer(scaleLayer, scaleKernel, false);
    user.press("Ctrl+Shift+P");
    typeAndEnter("type f16");
    QTRY_VERIFY(user.session().analysis()->type == ElementType::F16);
    QVERIFY(user.xml().hasFocus());
}

void WritingTest::everyTemplateRunsAndVerifies() {
    WindowDriver user;
    for (const LayerTemplate& pattern : layerTemplates()) {
        user.press("Ctrl+N");
        auto* dialog = user.window.findChild<QDialog*>();
        QTest::mouseClick(user.find<QPushButton>(qt(pattern.title), dialog), Qt::LeftButton);
        user.find<QLineEdit>("In the folder", dialog)->setText(qt(user.pathOf("").string()));
        user.retype(user.find<QLineEdit>("Name", dialog), "A & " + qt(pattern.folder));
        QTRY_VERIFY(!user.window.findChild<QDialog*>());
        QCOMPARE(user.session().analysis()->name, "A & " + pattern.folder);
        QCOMPARE(user.session().analysis()->description, pattern.description);
        QVERIFY(user.waitFor(RunState::Passed));
        user.activate(&user.window);
        user.press("F6");
        QVERIFY(user.waitForWords("Matches reference.py"));
        QCOMPARE(user.problemCodes(), "");
    }
}

void WritingTest::createsAMissingReference() {
    WindowDriver user;
    user.openLayer(replaced(scaleLayer, "</Layer>", "<Reference source='truth.py'/></Layer>"), scaleKernel, false);
    QCOMPARE(user.problemCodes(), "missing-file");
    auto* tabs = user.kernel().parentWidget()->parentWidget()->parentWidget()->findChild<QTabBar*>();
    QTest::mouseClick(tabs, Qt::LeftButton, {}, tabs->tabRect(1).center());
    QTest::mouseClick(user.find<QPushButton>("Create the file"), Qt::LeftButton);
    QTRY_COMPARE(user.problemCodes(), "");
    QVERIFY(qt(user.read("truth.py")).contains("def reference(x, stride, gain):"));

    user.retype(user.xml(), "<Reference source='truth.py'/>", "");
    user.press("Ctrl+Shift+P");
    typeAndEnter("write the ref");
    QTRY_COMPARE(user.kernel().accessibleName(), "reference.py");
    QVERIFY(user.xml().text().contains("  <Reference source=\"reference.py\"/>\n"));
}

void WritingTest::severalLayersKeepTheirEdits() {
    WindowDriver user;
    user.write("other/layer.xml", replaced(scaleLayer, "Scale", "Other"));
    user.write("other/kernel.cl", scaleKernel);
    user.openLayer(scaleLayer, scaleKernel, false);
    user.retype(user.xml(), "Scale", "Mine");
    user.window.open(user.pathOf("other/layer.xml"));
    QCOMPARE(user.session().analysis()->name, "Other");
    QVERIFY(!user.xml().isUndoAvailable());
    user.press("Ctrl+Tab");
    QCOMPARE(user.session().analysis()->name, "Mine");
    user.press("Ctrl+Shift+O");
    auto* tabs = user.find<QTabBar>("Open layers");
    QTest::mouseClick(tabs, Qt::LeftButton, {}, tabs->tabRect(1).center());
    user.press("Ctrl+W");
    QCOMPARE(tabs->count(), 1);
    QCOMPARE(tabs->tabText(0), "Mine •");
    while (user.xml().isUndoAvailable())
        user.press("Ctrl+Z");
    QCOMPARE(user.session().analysis()->name, "Scale");
    user.press("Ctrl+W");
    QVERIFY(tabs->count() == 0 && user.session().layerPath().empty());
}

void WritingTest::aCancelledQuitKeepsEveryDraft() {
    WindowDriver user;
    for (const char* name : {"first.xml", "second.xml"}) {
        user.write(name, scaleLayer);
        user.window.open(user.pathOf(name));
        user.retype(user.xml(), "Scale", "Mine");
        QTRY_COMPARE(countDraftsWith(user.pathOf(name).string()), 1);
    }
    QVERIFY(answerDialogs({QMessageBox::Discard, QMessageBox::Cancel}, [&] { QVERIFY(!user.window.close()); }));
    QCOMPARE(countDraftsWith(user.pathOf("").string()), 2);
    QVERIFY(answerDialogs({QMessageBox::Discard, QMessageBox::Discard}, [&] { QVERIFY(user.window.close()); }));
    QCOMPARE(countDraftsWith(user.pathOf("").string()), 0);
    QSettings().clear();
}

void WritingTest::manyLayersLeaveTheMenusInView() {
    WindowDriver user;
    for (int number = 0; number < 30; ++number) {
        user.write(formatText("{}.xml", number), scaleLayer);
        user.window.open(user.pathOf(formatText("{}.xml", number)));
    }
    user.window.resize(1200, 768);
    QApplication::processEvents();
    const QMenuBar* menus = user.window.menuBar();
    QVERIFY(menus->actionGeometry(menus->actions().back()).right() < user.find<QTabBar>("Open layers")->x());
}

void WritingTest::remembersLayoutAndZoom() {
    const auto forget = qScopeGuard([] { QSettings().clear(); });
    int width = 0;
    {
        WindowDriver user;
        user.openLayer(scaleLayer, scaleKernel, false);
        QVERIFY(!user.kernel().horizontalScrollBar()->isVisible());
        user.window.workbench().editors->setSizes({300, 700});
        user.press("Ctrl+=");
        width = user.xml().width();
        user.window.close();
    }
    WindowDriver later;
    later.openLayer(scaleLayer, scaleKernel, false);
    QVERIFY(std::abs(later.xml().width() - width) < 8);
    QCOMPARE(later.kernel().SendScintilla(CodeEditor::SCI_GETZOOM), 1);
    later.press("Ctrl+Shift+P");
    typeAndEnter("reset layout");
    QTRY_VERIFY(later.xml().width() > width + 100);
}

void WritingTest::everyControlHasAName() {
    WindowDriver user;
    user.openSample("edges", false);
    user.press("Ctrl+H");
    user.present();
    QStringList nameless;
    for (QWidget* widget : user.window.findChildren<QWidget*>()) {
        const bool isPart = widget->parentWidget()->inherits("QComboBox") ||
                            widget->parentWidget()->inherits("QAbstractSpinBox") ||
                            widget->window()->windowType() == Qt::Popup || widget->objectName().startsWith("qt_");
        const bool takesInput = widget->focusPolicy() != Qt::NoFocus && !widget->focusProxy() &&
                                !widget->inherits("QScrollArea") && !widget->inherits("QTabBar");
        if (takesInput && !isPart && QAccessible::queryAccessibleInterface(widget)->text(QAccessible::Name).isEmpty())
            nameless << QString("%1 in %2")
                            .arg(widget->metaObject()->className(), widget->parentWidget()->metaObject()->className());
    }
    QCOMPARE(nameless.join("; "), "");
}

} // namespace ls
