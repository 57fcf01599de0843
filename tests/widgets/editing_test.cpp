#include "tests/widgets/window_tests.h"

#include "core/text/strings.h"

#include <QApplication>
#include <QMessageBox>
#include <QPushButton>
#include <QStringEncoder>

namespace ls {
namespace {

/// The text under the red squiggles.
std::string underlined(const CodeEditor& editor) {
    std::string marked;
    const std::string text = editor.bytes();
    for (long at = 0; at < std::ssize(text); ++at) {
        if (editor.SendScintilla(CodeEditor::SCI_INDICATORVALUEAT, CodeEditor::ErrorIndicator, at) != 0)
            marked += text[at];
    }
    return marked;
}

std::string asUtf16(const std::string& text) {
    QStringEncoder encoder(QStringEncoder::Utf16LE, QStringEncoder::Flag::WriteBom);
    return QByteArray(encoder(qt(text))).toStdString();
}

} // namespace

void EditingTest::underlinesAMistakeAndFixesIt() {
    WindowDriver user;
    const std::string layer = "<!-- très accentué -->\n" + std::string(scaleLayer);
    user.openLayer(layer, scaleKernel, false);
    QVERIFY(user.window.windowTitle().startsWith("Scale"));
    user.retype(user.xml(), "/ stride", "/ strdie");
    QCOMPARE(underlined(user.xml()), "strdie");
    user.press("Alt+4");
    QTest::mouseClick(user.find<QPushButton>("Change to stride"), Qt::LeftButton);
    QTRY_COMPARE(user.xml().bytes(), layer);
    QCOMPARE(underlined(user.xml()), "");

    user.retype(user.xml(), "in.shape\"", "in.shape");
    QCOMPARE(user.problemCodes(), "xml-syntax");
    user.press("Alt+Return");
    QCOMPARE(user.xml().bytes(), layer);
}

void EditingTest::putsACompilerErrorOnItsLine() {
    WindowDriver user;
    user.openLayer(scaleLayer, scaleKernel);
    QVERIFY(user.waitFor(RunState::Passed));
    user.retype(user.kernel(), ">= n", ">= count");
    QVERIFY(user.waitFor(RunState::Failed));
    QCOMPARE(underlined(user.kernel()), "count");
    QVERIFY(user.session().isStale());
    QVERIFY(!user.picture().frame().image.isNull());
    while (user.kernel().isModified())
        user.press("Ctrl+Z");
    QVERIFY(user.waitFor(RunState::Passed));
    QVERIFY(!user.session().result()->report.wasCompiled);
    QCOMPARE(underlined(user.kernel()), "");
}

void EditingTest::savesInTheFilesOwnEncoding() {
    WindowDriver user;
    const std::string layer = replaced(scaleLayer, "\n", "\r\n") + "<!-- é -->",
                      kernel = "\xEF\xBB\xBF" + std::string(scaleKernel);
    user.openLayer(asUtf16(layer), kernel, false);
    user.retype(user.xml(), "Scale", "Wider");
    user.xml().select({0, 0});
    QTest::keyClick(&user.xml(), Qt::Key_Return);
    user.retype(user.kernel(), "float gain", "const float gain");
    QVERIFY(user.window.windowTitle().startsWith("Wider •"));
    user.press("Ctrl+S");
    QCOMPARE(user.read("layer.xml"), asUtf16("\r\n" + replaced(layer, "Scale", "Wider")));
    QCOMPARE(user.read("kernel.cl"), replaced(kernel, "float gain", "const float gain"));
    QVERIFY(!user.window.windowTitle().contains("•"));
}

void EditingTest::keepsTheTextWhenSavingFails() {
    WindowDriver user;
    user.openLayer(scaleLayer, scaleKernel, false);
    user.retype(user.xml(), "Scale", "Mine");
    std::filesystem::remove_all(user.pathOf(""));
    user.press("Ctrl+S");
    QVERIFY(user.find<QPushButton>("OK"));
    QVERIFY(user.xml().isModified());
    QCOMPARE(user.xml().bytes(), replaced(scaleLayer, "Scale", "Mine"));
}

void EditingTest::followsTheDiskWithoutLosingEdits() {
    WindowDriver user;
    user.openLayer(scaleLayer, scaleKernel, false);
    user.write("layer.xml", replaced(scaleLayer, "Scale", "From disk"));
    QTRY_COMPARE(user.session().analysis()->name, "From disk");

    user.retype(user.xml(), "From disk", "Mine");
    const std::string theirs = replaced(scaleLayer, "Scale", "Theirs");
    user.write("layer.xml", theirs);
    user.press("Ctrl+S");
    QCOMPARE(user.read("layer.xml"), theirs);
    QCOMPARE(user.session().analysis()->name, "Mine");
    QTest::mouseClick(user.find<QPushButton>("Reload"), Qt::LeftButton);
    QTRY_COMPARE(user.session().analysis()->name, "Theirs");
    user.press("Ctrl+Z");
    QCOMPARE(user.session().analysis()->name, "Mine");
}

void EditingTest::asksBeforeDroppingEdits() {
    WindowDriver user;
    user.openLayer(scaleLayer, scaleKernel, false);
    user.retype(user.xml(), "Scale", "Mine");
    QVERIFY(answerDialogs({QMessageBox::Cancel}, [&] { QVERIFY(!user.window.close()); }));
    QVERIFY(answerDialogs({QMessageBox::Save}, [&] { QVERIFY(user.window.close()); }));
    QCOMPARE(user.read("layer.xml"), replaced(scaleLayer, "Scale", "Mine"));
}

void EditingTest::neverOverwritesAFileItCouldNotRead() {
    WindowDriver user;
    const std::string latin1 = replaced(scaleLayer, "Scale", "Caf\xE9");
    user.openLayer(latin1, scaleKernel, false);
    QCOMPARE(user.problemCodes(), "bad-file");
    QTest::keyClicks(&user.xml(), "oops");
    user.press("Ctrl+S");
    QCOMPARE(user.read("layer.xml"), latin1);
}

} // namespace ls
