#include "tests/widgets/window_tests.h"

#include "core/text/strings.h"
#include "widgets/editor/generated_panel.h"
#include "widgets/session/new_layer.h"
#include "widgets/verify/error_map.h"
#include "widgets/viewer/number_view.h"

#include <QApplication>
#include <QCheckBox>
#include <QComboBox>
#include <QLineEdit>
#include <QMimeData>
#include <QPushButton>
#include <QSlider>
#include <QToolButton>

namespace ls {
namespace {

QColor middleOfPicture(const WindowDriver& user) {
    const QImage& image = user.picture().frame().image;
    return image.isNull() ? QColor() : image.pixelColor(image.rect().center());
}

void pick(QComboBox* box, const QString& item) {
    while (box->currentText() != item)
        QTest::keyClick(box, box->findText(item) > box->currentIndex() ? Qt::Key_Down : Qt::Key_Up);
}

void drop(WindowDriver& user, const std::filesystem::path& file) {
    QMimeData data;
    data.setUrls({QUrl::fromLocalFile(qt(file.string()))});
    const QPoint at = user.picture().mapTo(&user.window, QPoint(5, 5));
    QDragEnterEvent enter(at, Qt::CopyAction, &data, Qt::LeftButton, {});
    QDropEvent release(at, Qt::CopyAction, &data, Qt::LeftButton, {});
    QApplication::sendEvent(user.window.windowHandle(), &enter);
    QApplication::sendEvent(user.window.windowHandle(), &release);
}

} // namespace

void RunningTest::gallerySampleRunsAndIsTimed() {
    WindowDriver user;
    QTest::mouseClick(user.find<QPushButton>("RMS pool"), Qt::LeftButton);
    QVERIFY(user.waitFor(RunState::Passed));
    QCOMPARE(user.picture().frame().canvasSize, QSizeF(239, 134));
    QVERIFY(user.waitUntil([&] { return user.session().isTimingCurrent(); }));
    const Timing& timing = user.session().timing()->timing;
    QCOMPARE(timing.bytes, 4 * 3 * (540 * 960 + 134 * 239));
    QCOMPARE(user.find<QLabel>("median")->text(), qt(formatDuration(timing.cold.times.median())));
    QTest::mouseMove(&user.picture(), user.picture().placement().topRight().toPoint() + QPoint(-1, 1));
    QTRY_VERIFY(user.find<QLabel>("probe")->text().startsWith("out y 0, x 238:"));
}

void RunningTest::runsNothingUntilTrusted() {
    WindowDriver user;
    // It would not compile, so a verdict would show that the compiler had seen it.
    user.openLayer(scaleLayer, replaced(scaleKernel, "return", "retrun"), false);
    QVERIFY(user.waitUntil([&] { return user.session().catalog(); }));
    user.press("Ctrl+R");
    user.press("Alt+7");
    QCOMPARE(user.session().state(), RunState::Untrusted);
    QCOMPARE(user.problemCodes(), "");
    QTest::mouseClick(user.find<QPushButton>("Trust this folder"), Qt::LeftButton);
    QVERIFY(user.waitFor(RunState::Failed));

    user.write("inner/layer.xml", scaleLayer);
    user.write("inner/kernel.cl", scaleKernel);
    user.window.open(user.pathOf("inner/layer.xml"));
    QCOMPARE(user.session().state(), RunState::Untrusted);
}

void RunningTest::aDragIsOneEditAndNoCompile() {
    WindowDriver user;
    user.openLayer(scaleLayer, scaleKernel);
    QVERIFY(user.waitFor(RunState::Passed));
    auto* slider = user.find<QSlider>("Brightness");
    QTest::mousePress(slider, Qt::LeftButton, {}, QPoint(slider->width() / 2, slider->height() / 2));
    for (const int x : {slider->width() * 3 / 4, slider->width()})
        QTest::mouseMove(slider, QPoint(x, slider->height() / 2));
    QTRY_COMPARE(user.picture().frame().range.high, 1.0);
    QVERIFY(!user.xml().isModified());
    QVERIFY(!user.session().result()->report.wasCompiled);
    QTest::mouseRelease(slider, Qt::LeftButton, {}, QPoint(slider->width(), slider->height() / 2));
    QCOMPARE(user.xml().bytes(), replaced(scaleLayer, "value=\"1\"", "value=\"4\""));
    user.press("Ctrl+Z");
    QCOMPARE(user.xml().bytes(), scaleLayer);
    QTRY_COMPARE(user.picture().frame().range.high, 0.25);

    // From a control, undo goes back through all the files in the order of their edits.
    user.retype(user.xml(), "Scale", "S");
    user.retype(user.kernel(), "int n", "");
    slider->setFocus();
    QTest::keyClick(slider, Qt::Key_End);
    user.press("Ctrl+Z");
    user.press("Ctrl+Z");
    QCOMPARE(user.kernel().bytes(), scaleKernel);
    QCOMPARE(user.xml().bytes(), replaced(scaleLayer, "Scale", "S"));
}

void RunningTest::everyKindOfControlWritesItsValue() {
    WindowDriver user;
    user.openLayer(replaced(scaleLayer, "  <Let", R"(<Option name="on" type="bool" legend="Enabled"/>
<Option name="style" type="choice" choices="Soft,Hard" legend="Style"/><Option name="ink" type="color" legend="Ink"/>
<Option name="at" type="point" legend="Place"/><Parameter name="epsilon" value="0.5"/>
<Preset name="Loud" gain="3" style="Soft"/><Let)"),
                   scaleKernel);
    QVERIFY(user.waitFor(RunState::Passed));
    const auto valueOf = [&](const char* key) {
        return std::ranges::find(user.session().analysis()->settings, key, &Setting::key)->element->value("value");
    };
    QTest::keyClick(user.find<QCheckBox>("Enabled"), Qt::Key_Space);
    QCOMPARE(valueOf("@on"), "true");
    pick(user.find<QComboBox>("Style"), "Hard");
    QCOMPARE(valueOf("@style"), "Hard");
    user.retype(user.find<QLineEdit>("Ink"), "#102030");
    QCOMPARE(valueOf("@ink"), "#102030");
    user.retype(user.find<QLineEdit>("Brightness"), "1e-5");
    QCOMPARE(valueOf("@gain"), "1e-5");
    user.retype(user.find<QLineEdit>("Brightness"), "9");
    QCOMPARE(valueOf("@gain"), "1e-5");
    user.retype(user.find<QLineEdit>("Epsilon"), "2");
    QCOMPARE(valueOf("epsilon"), "2.0");
    QTest::keyClick(user.find<QLineEdit>("Stride"), Qt::Key_Up);
    QCOMPARE(valueOf("stride"), "3");
    QTest::mousePress(&user.picture(), Qt::LeftButton, {}, user.picture().placement().center().toPoint());
    QTest::mouseMove(&user.picture(), QPoint(-5, -5));
    QTest::mouseRelease(&user.picture(), Qt::LeftButton, {}, QPoint(-5, -5));
    QCOMPARE(valueOf("@at"), "0.000,0.000");
    pick(user.find<QComboBox>("Preset"), "Loud");
    QCOMPARE(valueOf("@gain"), "3");
    QCOMPARE(valueOf("@style"), "Soft");
}

void RunningTest::takesDroppedFilesAndShapes() {
    WindowDriver user;
    user.openLayer(scaleLayer, scaleKernel);
    QImage photo(40, 30, QImage::Format_RGB32);
    photo.fill(QColor(200, 100, 50));
    QVERIFY(photo.save(qt(user.pathOf("A & B's \"photo\".PNG").string()), "png"));
    drop(user, user.pathOf("A & B's \"photo\".PNG"));
    QVERIFY(user.waitUntil([&] { return middleOfPicture(user) == QColor(200, 100, 50); }));
    QCOMPARE(user.picture().frame().canvasSize, QSizeF(40, 30));

    user.retype(user.find<QLineEdit>("Input shape"), "1x3x9x12");
    QTRY_COMPARE(user.picture().frame().canvasSize, QSizeF(12, 9));
    QCOMPARE(middleOfPicture(user), QColor(200, 100, 50));

    QVERIFY(saveTensor(user.pathOf("x.npy"), generate({Fill::Kind::Constant, 7.0}, ElementType::F64, {5, 6})));
    drop(user, user.pathOf("x.npy"));
    QTRY_COMPARE(user.picture().frame().range.high, 7.0);
    QCOMPARE(user.picture().frame().buffer.storage.shape, Shape({5, 6}));
}

void RunningTest::reportsInputOverflowAfterTypeChange() {
    WindowDriver user;
    user.openLayer(scaleLayer, scaleKernel);
    QVERIFY(saveTensor(user.pathOf("x.npy"), generate({Fill::Kind::Constant, 7e4}, ElementType::F32, {5, 6})));
    drop(user, user.pathOf("x.npy"));
    QVERIFY(user.waitUntil([&] { return user.picture().frame().range.high == 7e4; }));
    pick(user.find<QComboBox>("Type"), "f16");
    QVERIFY(user.waitUntil([&] { return user.problemCodes() == code::overflow; }));
}

void RunningTest::shows16BitImageAtItsOwnRange() {
    WindowDriver user;
    user.openLayer(replaced(replaced(scaleLayer, "f32,f16", "u16"), "0.25", "1"), scaleKernel);
    QImage image(40, 30, QImage::Format_RGBX64);
    image.fill(QColor(200, 100, 50));
    QVERIFY(image.save(qt(user.pathOf("x.png").string())));
    drop(user, user.pathOf("x.png"));
    QVERIFY(user.waitUntil([&] { return middleOfPicture(user) == QColor(200, 100, 50); }));
    QCOMPARE(user.picture().frame().range.high, 65535.0);
}

void RunningTest::changesTypeAndShowsNumbers() {
    WindowDriver user;
    user.openLayer(replaced(scaleLayer, "0.25", "0.1234567"), scaleKernel);
    QVERIFY(user.waitFor(RunState::Passed));
    pick(user.find<QComboBox>("View"), "Numbers");
    const Cells& cells = user.find<NumberView>("Numbers")->cells();
    QVERIFY(user.waitUntil([&] { return !cells.bits.empty(); }));
    QCOMPARE(cells.text(0), "0.123457");
    pick(user.find<QComboBox>("Type"), "f16");
    QVERIFY(user.waitUntil([&] { return cells.type == ElementType::F16; }));
    QCOMPARE(cells.text(0), "0.1235");
    pick(user.find<QComboBox>("View"), "Histogram");
    QTRY_COMPARE(user.find<QLabel>("probe")->text(), "144 values; heights in percent");
}

void RunningTest::survivesACrashAndAnEndlessLoop() {
    WindowDriver user;
    user.openLayer(scaleLayer, scaleKernel);
    QVERIFY(user.waitFor(RunState::Passed));
    user.retype(user.kernel(), "(out, i,", "(out, i + ((long)n << 38),");
    QVERIFY(user.waitFor(RunState::Failed));
    QCOMPARE(user.problemCodes(), "crash");

    user.session().timeoutSeconds = 0.5;
    user.retype(user.kernel(), "if (i >= n) return;", "while (n > 0) ((volatile global int*)out)[0] = i;");
    QVERIFY(user.waitUntil([&] { return user.problemCodes() == "timeout"; }));

    // An edit does not wait for the loop's time to run out.
    user.session().timeoutSeconds = 3600;
    user.press("Ctrl+R");
    QVERIFY(user.waitUntil([&] { return user.find<QToolButton>("Cancel"); }));
    user.retype(user.kernel(), "while (n > 0) ((volatile global int*)out)[0] = i;", "if (i >= n) return;");
    user.retype(user.kernel(), " + ((long)n << 38)", "");
    QVERIFY(user.waitFor(RunState::Passed));
    QCOMPARE(user.kernel().bytes(), scaleKernel);
    QCOMPARE(user.picture().frame().range.high, 0.25);
}

void RunningTest::marksUnwrittenCellsAndGivesNoTime() {
    WindowDriver user;
    user.openLayer(replaced(scaleLayer, "out.size, @gain", "48, @gain"), scaleKernel);
    QVERIFY(user.waitFor(RunState::Failed));
    QCOMPARE(user.problemCodes(), "unwritten-output");
    QCOMPARE(middleOfPicture(user).rgba(), colorMap().back());
    QVERIFY(!user.session().timing());
}

void RunningTest::waitsForRunWhenNotLive() {
    WindowDriver user;
    user.openLayer(scaleLayer, scaleKernel);
    QVERIFY(user.waitFor(RunState::Passed));
    QTest::mouseClick(user.find<QToolButton>("Live"), Qt::LeftButton);
    user.retype(user.xml(), "0.25", "0.5");
    user.press("Ctrl+.");
    user.retype(user.xml(), "Scale", "Other");
    QCOMPARE(user.session().state(), RunState::Paused);
    QVERIFY(user.session().isStale());
    user.press("Ctrl+R");
    QTRY_COMPARE(user.picture().frame().range.high, 0.5);
}

void RunningTest::doesNotRerunWhatCrashed() {
    WindowDriver user;
    user.openLayer(scaleLayer, replaced(scaleKernel, "(out, i,", "(out, i - ((long)n << 39),"));
    QVERIFY(user.waitFor(RunState::Failed));
    user.window.open(user.pathOf("layer.xml"));
    QCOMPARE(user.session().state(), RunState::Held);
    user.press("Ctrl+R");
    QVERIFY(user.waitFor(RunState::Failed));
    QCOMPARE(user.problemCodes(), "crash");
}

void RunningTest::verifiesLoadsAndKeepsACase() {
    WindowDriver user;
    const std::string bug = "gain * (n % 2 && i == n - 1 ? 2 : 1) * INPUT0";
    user.write("reference.py", "def reference(x, gain):\n    return gain * x\n");
    user.openLayer(
        replaced(replaced(scaleLayer, " fill=\"0.25\"", ""), "</Layer>", "<Reference source='reference.py'/></Layer>"),
        replaced(scaleKernel, "gain * INPUT0", bug));
    QVERIFY(user.waitFor(RunState::Passed));
    user.press("F6");
    QVERIFY(user.waitUntil([&] { return user.find<QPushButton>("Load this case"); }));
    QCOMPARE(user.problemCodes(), "mismatch");
    QCOMPARE(user.find<QLabel>("verdict")->text(), "1 error");
    const QImage& map = user.find<ErrorMap>("Error map")->image();
    QCOMPARE(map.pixelIndex(map.rect().bottomRight()), 1);
    QTest::mouseClick(user.find<QPushButton>("Keep as a test"), Qt::LeftButton);
    QVERIFY(stampOf(user.pathOf("tests/layer/case-1/out0.npy")));
    QTest::mouseClick(user.find<QPushButton>("Load this case"), Qt::LeftButton);
    QVERIFY(user.xml().text().contains("shape=\"1,1,1,1\""));
    QCOMPARE(user.problemCodes(), "mismatch");

    user.retype(user.kernel(), bug, "gain * INPUT0");
    user.press("F6");
    QVERIFY(user.waitUntil(
        [&] { return user.find<QLabel>("verifyVerdict")->text().startsWith("Matches reference.py in 1"); }));
    user.retype(user.kernel(), "gain * INPUT0", qt(bug));
    QVERIFY(!user.find<QLabel>("verifyVerdict"));
}

void RunningTest::sanitizerUnderlinesTheBadRead() {
    WindowDriver user;
    // fmin hides the NaN of the guard zone, so only a sanitizer can see this.
    user.openLayer(scaleLayer, replaced(scaleKernel, "INPUT0_LOAD(in, i)", "fmin(INPUT0_LOAD(in, i + 1), 1.0f)"));
    QVERIFY(user.waitFor(RunState::Passed));
    user.press("F7");
    QVERIFY(user.waitUntil([&] { return !user.problemCodes().isEmpty(); }));
    if (user.problemCodes() == "device")
        QSKIP(user.session().problems()[0].message.c_str());
    QCOMPARE(user.problemCodes(), "out-of-bounds");
    QVERIFY(user.kernel().markersAtLine(3) != 0);
}

void RunningTest::showsWhatTheKernelPrints() {
    WindowDriver user;
    user.openLayer(scaleLayer,
                   replaced(scaleKernel, "if (i >= n)", "if (i == 7) printf(\"<b>%d</b>\\n\", n); if (i >= n)"));
    QVERIFY(user.waitFor(RunState::Passed));
    user.press("Alt+8");
    QCOMPARE(user.window.findChild<ConsolePanel*>()->findChild<CodeEditor*>()->bytes(), "<b>144</b>\n");
}

void RunningTest::makesANewLayerThatRuns() {
    WindowDriver user;
    user.window.open(createLayer(user.pathOf("fresh")).value());
    QVERIFY(user.waitFor(RunState::Passed));
    QCOMPARE(user.problemCodes(), "");
    QVERIFY(!createLayer(user.pathOf("fresh")));
}

} // namespace ls
