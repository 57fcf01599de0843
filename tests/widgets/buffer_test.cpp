#include "tests/widgets/buffer_test.h"

#include "core/text/strings.h"
#include "tests/widgets/driver.h"
#include "tests/widgets/scale_layer.h"
#include "widgets/session/places.h"

#include <QApplication>
#include <QFileDialog>
#include <QListWidget>
#include <QPushButton>
#include <QStandardPaths>
#include <QTreeWidget>

#include <fstream>

namespace ls {
namespace {

constexpr std::string_view commonHeader = "// first\n// second\n";
constexpr std::string_view gainReference = "def reference(x, gain):\n    print(f\"{gain}\")\n    return gain * x\n";

/// Writes the layers `a` and `b`, which include common.h by a relative path and by a symbolic link.
void writeLayerPair(const WindowDriver& user) {
    user.write("common.h", commonHeader);
    for (const auto& [name, header] : {std::pair<std::string, std::string>("a", "../common.h"), {"b", "link.h"}}) {
        user.write(name + "/layer.xml", replaced(scaleLayer, "</Layer>", "<Reference source='reference.py'/></Layer>"));
        user.write(name + "/kernel.cl", formatText("#include \"{}\"\n{}", header, scaleKernel));
        user.write(name + "/reference.py", gainReference);
    }
    std::filesystem::create_symlink("../common.h", user.pathOf("b/link.h"));
}

/// Selects the tab whose title starts with `name`, and returns the editor that is then visible.
CodeEditor& showFileTab(WindowDriver& user, const QString& name) {
    QApplication::processEvents();
    for (QTabBar* tabs : user.window.workbench().editors->findChildren<QTabBar*>()) {
        for (int index = 0; index < tabs->count(); ++index) {
            if (!tabs->tabText(index).startsWith(name))
                continue;
            tabs->setCurrentIndex(index);
            return user.kernel();
        }
    }
    qFatal("there is no tab '%s'", qPrintable(name));
}

bool clickButton(const WindowDriver& user, const QString& title) {
    QApplication::processEvents();
    auto* button = user.find<QPushButton>(title);
    if (button)
        QTest::mouseClick(button, Qt::LeftButton);
    QApplication::processEvents();
    return button != nullptr;
}

void runMenuCommand(WindowDriver& user, const QString& words) {
    user.press("Ctrl+Shift+P");
    QTest::keyClicks(QApplication::focusWidget(), words);
    QTest::keyClick(QApplication::focusWidget(), Qt::Key_Return);
    QApplication::processEvents();
}

/// A window that is destroyed without being closed leaves its drafts, as a killed process does.
std::unique_ptr<WindowDriver> startInstance(const std::filesystem::path& layer) {
    auto instance = std::make_unique<WindowDriver>();
    instance->window.open(layer);
    QApplication::processEvents();
    return instance;
}

/// Replaces `old` by `marker` in the file `name`, and waits until a draft holds it.
bool typeDraft(WindowDriver& user, const QString& name, std::string_view old, const std::string& marker) {
    WindowDriver::retype(showFileTab(user, name), old, qt(marker));
    return WindowDriver::waitUntil([&] { return countDraftsWith(marker) > 0; });
}

void overwriteKeepingTime(const std::filesystem::path& path, std::string_view text) {
    const auto time = std::filesystem::last_write_time(path);
    std::ofstream(path) << text;
    std::filesystem::last_write_time(path, time);
}

void renameOption(WindowDriver& user, std::string_view name, const QString& newName) {
    const size_t caret = user.xml().bytes().find(name);
    user.xml().setFocus();
    user.xml().select({caret, caret});
    user.press("F2");
    QTest::keyClicks(QApplication::focusWidget(), newName);
    user.press("Return");
}

bool programContains(WindowDriver& user, std::string_view text) {
    QApplication::processEvents();
    return user.session().analysis()->plan->programs[0].text.contains(text);
}

} // namespace

void BufferTest::commandsActOnFocusedEditorAfterReload() {
    WindowDriver user;
    writeLayerPair(user);
    user.window.open(user.pathOf("a/layer.xml"));
    const size_t caret = user.xml().bytes().find("gain");
    user.xml().select({caret, caret});
    user.write("a/reference.py", std::string(gainReference) + "# x\n");
    QTRY_VERIFY(user.session().analysis()->reference->source->text().ends_with("# x\n"));
    user.press("F2");
    QTest::keyClicks(QApplication::focusWidget(), "amount");
    user.press("Return");
    user.press("Ctrl+S");
    QCOMPARE(user.read("a/reference.py"), replaced(gainReference, "gain", "amount") + "# x\n");

    user.write("a/kernel.cl", scaleKernel);
    QTRY_COMPARE(user.kernel().bytes(), scaleKernel);
    user.press("Ctrl+/");
    QCOMPARE(user.kernel().bytes(), scaleKernel);
    QVERIFY(user.xml().bytes().contains("<!-- <Option"));
}

void BufferTest::missingKernelDoesNotTakeTheFocus() {
    WindowDriver user;
    writeLayerPair(user);
    user.window.open(user.pathOf("a/layer.xml"));
    CodeEditor& reference = showFileTab(user, "reference.py");
    reference.setFocus();
    std::filesystem::remove(user.pathOf("a/kernel.cl"));
    QTRY_COMPARE(user.problemCodes(), "missing-file");
    QVERIFY(reference.hasFocus());
    user.write("a/kernel.cl", scaleKernel);
    QTRY_COMPARE(user.problemCodes(), "");
    QVERIFY(reference.hasFocus());
}

void BufferTest::saveDetectsEditWithSameSizeAndTime() {
    WindowDriver user;
    user.openLayer(scaleLayer, scaleKernel, false);
    const auto overwriteLayer = [&](std::string_view name) {
        overwriteKeepingTime(user.pathOf("layer.xml"), replaced(scaleLayer, "Scale", name));
    };
    overwriteLayer("First");
    QTRY_COMPARE(user.session().analysis()->name, "First");
    user.retype(user.xml(), "First", "Mine");
    overwriteLayer("Other");
    user.press("Ctrl+S");
    QCOMPARE(user.read("layer.xml"), replaced(scaleLayer, "Scale", "Other"));
    QVERIFY(clickButton(user, "Keep mine"));
    overwriteLayer("Third");
    user.press("Ctrl+S");
    QCOMPARE(user.read("layer.xml"), replaced(scaleLayer, "Scale", "Third"));
    QVERIFY(clickButton(user, "Keep mine"));
    user.press("Ctrl+S");
    QCOMPARE(user.read("layer.xml"), replaced(scaleLayer, "Scale", "Mine"));
}

void BufferTest::renameKeepsOutsideEditOfFileWithoutTab() {
    WindowDriver user;
    writeLayerPair(user);
    std::string includes;
    for (int index = 0; index < 40; ++index) { // more files than there can be tabs
        user.write(formatText("a/part{}.h", index), "// gain\n");
        includes += formatText("#include \"part{}.h\"\n", index);
    }
    user.write("a/kernel.cl", includes + std::string(scaleKernel));
    user.window.open(user.pathOf("a/layer.xml"));
    QApplication::processEvents();
    const std::string edited = replaced(gainReference, "gain * x", "x * gain");
    overwriteKeepingTime(user.pathOf("a/reference.py"), edited);
    overwriteKeepingTime(user.pathOf("a/part39.h"), "// edit\n");
    renameOption(user, "gain", "amount");
    QVERIFY(user.waitForWords("cannot be edited here"));
    user.press("Escape");
    user.press("Ctrl+S");
    QVERIFY(!user.xml().bytes().contains("amount"));
    QCOMPARE(user.read("a/reference.py"), edited);
    QCOMPARE(user.read("a/part39.h"), "// edit\n");
    user.session().refresh();
    QVERIFY(programContains(user, "// edit"));
}

void BufferTest::renameSeesOutsideEditOfClosedLayer() {
    WindowDriver user;
    writeLayerPair(user);
    user.window.open(user.pathOf("a/layer.xml"));
    user.window.open(user.pathOf("b/layer.xml"));
    user.window.closeLayer(user.pathOf("a/layer.xml"));
    const std::string edited = replaced(gainReference, "gain * x", "x * gain");
    overwriteKeepingTime(user.pathOf("a/reference.py"), edited);
    user.window.open(user.pathOf("a/layer.xml"));
    renameOption(user, "gain", "amount");
    user.press("Ctrl+S");
    QCOMPARE(user.read("a/reference.py"), replaced(edited, "gain", "amount"));
}

void BufferTest::saveDoesNotOverwriteUnreadableVersion() {
    WindowDriver user;
    user.openLayer(scaleLayer, scaleKernel, false);
    const std::string latin1 = replaced(scaleLayer, "Scale", "Caf\xE9");
    user.write("layer.xml", latin1);
    QTRY_VERIFY(user.find<QPushButton>("Try again"));
    user.retype(user.xml(), "Scale", "Mine");
    user.press("Ctrl+S");
    QCOMPARE(user.read("layer.xml"), latin1);
    QVERIFY(user.find<QPushButton>("Keep mine"));
}

void BufferTest::keptTextStaysModifiedAfterUndo() {
    WindowDriver user;
    user.openLayer(scaleLayer, scaleKernel, false);
    user.retype(user.xml(), "Scale", "Mine");
    user.write("layer.xml", replaced(scaleLayer, "Scale", "Theirs"));
    QTRY_VERIFY(user.find<QPushButton>("Keep mine"));
    QVERIFY(clickButton(user, "Keep mine"));
    while (user.xml().isUndoAvailable())
        user.press("Ctrl+Z");
    user.press("Ctrl+S");
    QCOMPARE(user.read("layer.xml"), scaleLayer);
}

void BufferTest::layersShareOneBufferPerFile() {
    WindowDriver user;
    writeLayerPair(user);
    user.window.open(user.pathOf("a/layer.xml"));
    user.retype(showFileTab(user, "common.h"), "first", "from a");
    user.window.open(user.pathOf("b/layer.xml"));
    QVERIFY(programContains(user, "from a"));
    user.retype(showFileTab(user, "link.h"), "second", "from b");
    user.press("Ctrl+Tab");
    QVERIFY(programContains(user, "from b"));
    auto* tabs = user.find<QTabBar>("Open layers");
    QCOMPARE(tabs->tabText(1), "Scale (b) •");
    user.press("Ctrl+S");
    QCOMPARE(user.read("common.h"), "// from a\n// from b\n");
    QVERIFY(std::filesystem::is_symlink(user.pathOf("b/link.h")));
    QCOMPARE(tabs->tabText(1), "Scale (b)");
}

void BufferTest::closingLayerKeepsSharedEdits() {
    WindowDriver user;
    writeLayerPair(user);
    user.window.open(user.pathOf("b/layer.xml"));
    user.window.open(user.pathOf("a/layer.xml"));
    QVERIFY(typeDraft(user, "common.h", "first", "SHARED"));
    user.retype(user.xml(), "Scale", "Mine");
    QVERIFY(answerDialogs({QMessageBox::Discard}, [&] { user.window.closeLayer(user.pathOf("a/layer.xml")); }));
    QVERIFY(programContains(user, "SHARED"));
    QCOMPARE(countDraftsWith("SHARED"), 1);
    user.window.open(user.pathOf("a/layer.xml"));
    QCOMPARE(user.session().analysis()->name, "Scale");
    QVERIFY(answerDialogs({QMessageBox::Save}, [&] { QVERIFY(user.window.close()); }));
    QCOMPARE(user.read("common.h"), replaced(commonHeader, "first", "SHARED"));
    QCOMPARE(countDraftsWith("SHARED"), 0);
}

void BufferTest::twoNamesInOneLayerShareOneBuffer() {
    WindowDriver user;
    writeLayerPair(user);
    user.write("b/kernel.cl", "#include \"../common.h\"\n" + user.read("b/kernel.cl"));
    user.window.open(user.pathOf("b/layer.xml"));
    QCOMPARE(user.window.findChildren<FileEditor*>().size(), 4);
    user.retype(showFileTab(user, "common.h"), "first", "edited");
    QVERIFY(programContains(user, "edited") && !programContains(user, "// first"));
}

void BufferTest::editorFollowsReplacedSymbolicLink() {
    WindowDriver user;
    user.write("target.xml", scaleLayer);
    std::filesystem::create_symlink("target.xml", user.pathOf("layer.xml"));
    user.window.open(user.pathOf("layer.xml"));
    user.retype(user.xml(), "Scale", "Mine");
    user.write("new.xml", replaced(scaleLayer, "Scale", "Replaced"));
    std::filesystem::rename(user.pathOf("new.xml"), user.pathOf("layer.xml"));
    QTRY_VERIFY(user.xml().bytes().contains("Replaced"));
    user.press("Ctrl+S");
    QVERIFY(user.read("target.xml").contains("Mine") && user.read("layer.xml").contains("Replaced"));
}

void DraftTest::recoversAndDiscardsDraft() {
    const WindowDriver disk;
    writeLayerPair(disk);
    QVERIFY(typeDraft(*startInstance(disk.pathOf("a/layer.xml")), "reference.py", "print", "UNSAVED"));
    const auto user = startInstance(disk.pathOf("a/layer.xml"));
    QCOMPARE(user->kernel().bytes(), replaced(gainReference, "print", "UNSAVED"));
    QVERIFY(user->find<QPushButton>("Keep"));
    QCOMPARE(disk.read("a/reference.py"), gainReference);
    QVERIFY(answerDialogs({QMessageBox::Discard}, [&] { QVERIFY(user->window.close()); }));
    QCOMPARE(countDraftsWith("UNSAVED"), 0);
}

void DraftTest::draftDoesNotOverwriteNewerFile() {
    const WindowDriver disk;
    writeLayerPair(disk);
    QVERIFY(typeDraft(*startInstance(disk.pathOf("a/layer.xml")), "reference.py", "print", "STALE"));
    disk.write("a/reference.py", "# pulled\n");
    // The conflict also survives more typing and a second crash.
    QVERIFY(typeDraft(*startInstance(disk.pathOf("a/layer.xml")), "reference.py", "return", "AGAIN"));
    const auto user = startInstance(disk.pathOf("a/layer.xml"));
    QVERIFY(user->find<QPushButton>("Keep mine"));
    user->retype(showFileTab(*user, "kernel.cl"), "i >= n", "n <= i");
    user->press("Ctrl+S");
    QVERIFY(disk.read("a/kernel.cl").contains("n <= i"));
    QCOMPARE(disk.read("a/reference.py"), "# pulled\n");
    QVERIFY(clickButton(*user, "Keep mine"));
    user->press("Ctrl+S");
    QCOMPARE(disk.read("a/reference.py"), replaced(replaced(gainReference, "print", "STALE"), "return", "AGAIN"));
}

void DraftTest::recoversEditsOfTwoLayersToOneHeader() {
    const WindowDriver disk;
    writeLayerPair(disk);
    auto user = startInstance(disk.pathOf("a/layer.xml"));
    QVERIFY(typeDraft(*user, "common.h", "first", "ALPHA"));
    user->window.open(disk.pathOf("b/layer.xml"));
    QVERIFY(typeDraft(*user, "link.h", "second", "BETA"));
    user.reset();
    user = startInstance(disk.pathOf("a/layer.xml"));
    user->press("Ctrl+S");
    QCOMPARE(disk.read("common.h"), "// ALPHA\n// BETA\n");
}

void DraftTest::instancesKeepSeparateDrafts() {
    const WindowDriver disk;
    writeLayerPair(disk);
    auto first = startInstance(disk.pathOf("a/layer.xml"));
    QVERIFY(typeDraft(*first, "common.h", "first", "GAMMA"));
    auto second = startInstance(disk.pathOf("b/layer.xml"));
    QCOMPARE(showFileTab(*second, "link.h").bytes(), commonHeader);
    QVERIFY(typeDraft(*second, "link.h", "second", "DELTA"));
    QVERIFY(startInstance(disk.pathOf("a/layer.xml"))->window.close());
    first.reset();
    second.reset();

    auto user = startInstance(disk.pathOf("a/layer.xml"));
    for (const char* expected : {"// GAMMA\n// second\n", "// first\n// DELTA\n"}) {
        QCOMPARE(user->kernel().bytes(), expected);
        QVERIFY(clickButton(*user, "Switch draft"));
    }
    user->press("Ctrl+S");
    QVERIFY(user->window.close());
    user.reset();
    user = startInstance(disk.pathOf("a/layer.xml"));
    QCOMPARE(user->kernel().bytes(), "// first\n// DELTA\n");
    user->press("Ctrl+S");
    QCOMPARE(disk.read("common.h"), "// GAMMA\n// second\n");
    QVERIFY(clickButton(*user, "Reload"));
    QCOMPARE(countDraftsWith("DELTA"), 0);
}

void DraftTest::recoversDraftOfDeletedOrUnnamedFile() {
    const WindowDriver disk;
    writeLayerPair(disk);
    auto user = startInstance(disk.pathOf("a/layer.xml"));
    QVERIFY(typeDraft(*user, "common.h", "first", "UNNAMED") && typeDraft(*user, "reference.py", "print", "DELETED"));
    user.reset();
    disk.write("a/kernel.cl", scaleKernel);
    std::filesystem::remove(disk.pathOf("a/reference.py"));
    user = startInstance(disk.pathOf("a/layer.xml"));
    user->press("Ctrl+S");
    QVERIFY(disk.read("common.h").contains("UNNAMED") && disk.read("a/reference.py").contains("DELETED"));
}

void DraftTest::recoversFormat1Draft() {
    const WindowDriver disk;
    writeLayerPair(disk);
    const std::filesystem::path directory =
        QStandardPaths::writableLocation(QStandardPaths::AppDataLocation).toStdString() + "/drafts";
    const auto draft = directory / (digest(std::filesystem::canonical(disk.pathOf("common.h")).string()) + "-common.h");
    const std::string text = "// FORMAT1 é\r\n";
    std::filesystem::create_directories(directory);
    QVERIFY(writeBytes(draft, {text}));
    auto user = startInstance(disk.pathOf("b/layer.xml"));
    QCOMPARE(user->kernel().bytes(), text);
    QTRY_VERIFY(!std::filesystem::exists(draft));
    user.reset();
    user = startInstance(disk.pathOf("b/layer.xml"));
    user->press("Ctrl+S"); // format 1 does not record the version that was edited
    QCOMPARE(disk.read("common.h"), commonHeader);
    QVERIFY(clickButton(*user, "Keep mine"));
    user->press("Ctrl+S");
    QCOMPARE(disk.read("common.h"), text);
    QCOMPARE(countDraftsWith("FORMAT1"), 0);
}

void PrivacyTest::layerCopyOpensAndListsItsFiles() {
    WindowDriver user;
    writeLayerPair(user);
    user.window.open(user.pathOf("b/layer.xml"));
    user.retype(showFileTab(user, "link.h"), "first", "copied");
    QTimer dialogTimer;
    connect(&dialogTimer, &QTimer::timeout, [&] {
        if (auto* dialog = qobject_cast<QFileDialog*>(QApplication::activeModalWidget()))
            user.retype(dialog->findChild<QLineEdit*>("fileNameEdit"), "../copy");
    });
    dialogTimer.start(20);
    const auto restoreHome = qScopeGuard([home = qgetenv("HOME")] { qputenv("HOME", home); });
    qputenv("HOME", user.pathOf("a").c_str());
    runMenuCommand(user, "save a copy of the layer");
    QTRY_COMPARE(user.session().layerPath(), user.pathOf("copy/layer.xml"));
    QVERIFY(!user.session().isTrusted());
    QCOMPARE(user.read("copy/link.h"), replaced(commonHeader, "first", "copied"));
    QCOMPARE(user.read("common.h"), commonHeader);
    QVERIFY(user.waitForWords("4 files: kernel.cl, layer.xml, link.h, reference.py"));
    QVERIFY(user.waitForWords("From outside the layer's directory: " + qt(user.pathOf("common.h").string())));
    QVERIFY(clickButton(user, "List the files"));
    QCOMPARE(user.find<QTreeWidget>("Copied files")->topLevelItemCount(), 4);
}

void PrivacyTest::revokingTrustStopsOpenLayer() {
    WindowDriver user;
    user.write("second.xml", scaleLayer);
    user.window.open(user.pathOf("second.xml"));
    user.openLayer(replaced(scaleLayer, "</Layer>", "<Reference source='reference.py'/></Layer>"), scaleKernel);
    user.write("reference.py", "import time\ndef reference(x):\n    time.sleep(600)\n");
    QTRY_VERIFY(user.session().analysis()->plan);
    QVERIFY(user.waitFor(RunState::Passed));
    user.press("F6");
    QVERIFY(user.find<QLabel>("Verifying…"));
    runMenuCommand(user, "revoke trust");
    QTRY_COMPARE(user.session().state(), RunState::Untrusted);
    QVERIFY(!user.find<QLabel>("Verifying…") && !user.session().result());
    user.press("Ctrl+R");
    QCOMPARE(user.session().state(), RunState::Untrusted);
    user.press("Ctrl+Tab");
    QCOMPARE(user.session().state(), RunState::Untrusted);
    QVERIFY(clickButton(user, "Trust this folder") && user.waitFor(RunState::Passed));
}

void PrivacyTest::revokingTrustReachesOtherWindows() {
    WindowDriver user;
    user.openLayer(scaleLayer, scaleKernel);
    QVERIFY(user.session().isTrusted());
    WindowDriver other;
    runMenuCommand(other, "trusted directories");
    QTRY_VERIFY(other.find<QListWidget>("Trusted directories"));
    auto* list = other.find<QListWidget>("Trusted directories");
    list->setCurrentItem(list->findItems(qt(user.pathOf("").parent_path().string()), Qt::MatchExactly).at(0));
    QVERIFY(clickButton(other, "Revoke Trust"));
    QVERIFY(!isTrusted(user.pathOf("layer.xml")));
    user.write("kernel.cl", std::string(scaleKernel) + "// pulled\n");
    QTRY_COMPARE(user.session().state(), RunState::Untrusted);
}

} // namespace ls
