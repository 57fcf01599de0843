#include "tests/widgets/present_test.h"

#include "core/text/strings.h"
#include "tests/widgets/driver.h"
#include "widgets/present/stage.h"

#include <QApplication>
#include <QClipboard>
#include <QPushButton>
#include <QSlider>

namespace ls {
namespace {

constexpr std::string_view mirrorLayer = R"xml(<Layer name="Mirror &lt;b&gt;">
  <Description>Left is right.</Description>
  <Input file="photo.png"/>
  <Option name="gain" value="1" min="0" max="2" legend="Glow"/>
  <Option name="tile" type="int" value="8" tune="8,16" legend="Tile"/>
  <Preset name="Dark" gain="0.5"/>
  <Preset name="Blinding" gain="2"/>
  <Require test="@gain < 1.99">That is too bright.</Require>
  <Output dim="in.shape"/>
  <Kernel source="kernel.cl">
    <Launch call="mirror(in, out, in.w, @gain)" global="in.size"/>
  </Kernel>
</Layer>
)xml";

constexpr std::string_view mirrorKernel =
    R"(kernel void mirror(global const float* in, global float* out, int w, float gain) { // </pre><script>
    const int i = get_global_id(0);
    out[i] = gain * in[i - i % w + w - 1 - i % w];
})";

/// Presents a mirror of a picture of 16 by 8, red on its left and grey on its right.
class Audience : public WindowDriver {
public:
    Audience() {
        QImage photo(16, 8, QImage::Format_RGB32);
        for (int i = 0; i < 16 * 8; ++i)
            photo.setPixel(i % 16, i / 16, i % 16 < 8 ? qRgb(200, 0, 0) : qRgb(100, 100, 100));
        write("layer.xml", "");
        photo.save(qt(pathOf("photo.png").string()));
        openLayer(mirrorLayer, mirrorKernel);
    }

    /// The colour at the right of the result.
    bool waitForColor(QRgb color) {
        return waitUntil([&] {
            const QImage& image = part<Stage>("Picture")->frame().image;
            return !image.isNull() && image.pixel(image.width() - 1, 0) == color;
        });
    }

    bool waitForWords(const QString& words) const { return WindowDriver::waitForWords(words, presenter); }

    template <class Widget>
    Widget* part(const QString& name) const {
        return find<Widget>(name, presenter);
    }

    Presenter* presenter = nullptr;
};

} // namespace

void PresentTest::presentsUnsavedTextAndEditsNothing() {
    Audience user;
    user.retype(user.kernel(), "gain *", "gain / 2 *");
    const QPointer presenter = user.presenter = user.present();
    QVERIFY(presenter->isFullScreen());
    QVERIFY(user.waitForColor(qRgb(100, 0, 0)));
    QVERIFY(user.waitForWords("Left is right.") && user.waitForWords("pictures a second"));
    QVERIFY(!user.part<QWidget>("Tile"));

    QTest::mouseClick(user.part<QPushButton>("Dark"), Qt::LeftButton);
    QVERIFY(user.waitForColor(qRgb(50, 0, 0)));
    QVERIFY(user.part<QPushButton>("Dark")->isChecked());
    QTest::keyClick(user.part<QSlider>("Glow"), Qt::Key_Home);
    QVERIFY(user.waitForColor(qRgb(0, 0, 0)));
    user.press("R");
    QVERIFY(user.waitForColor(qRgb(100, 0, 0)));
    user.press("1");
    QVERIFY(user.waitForColor(qRgb(50, 0, 0)));
    user.press("Escape");
    QTRY_VERIFY(!presenter);
    QVERIFY(user.xml().bytes() == mirrorLayer && !user.xml().isUndoAvailable());
    QVERIFY(user.session().analysis()->settings[0].text == "1");
}

void PresentTest::animatesAndKeepsThePictureOnAnError() {
    Audience user;
    user.presenter = user.present();
    QVERIFY(user.waitForColor(qRgb(200, 0, 0)));
    user.press("2");
    QVERIFY(user.waitForWords("This is the last picture that worked. That is too bright."));
    QVERIFY(user.waitForColor(qRgb(200, 0, 0)));

    user.press("1");
    user.press("Space");
    std::set<QRgb> colors;
    QVERIFY(user.waitUntil([&] {
        colors.insert(user.part<Stage>("Picture")->frame().image.pixel(15, 0));
        return colors.size() > 5;
    }));
    user.press("Space");
    const AnalysisPtr paused = user.presenter->session().analysis();
    QTest::qWait(100);
    QVERIFY(user.presenter->session().analysis() == paused);
}

void PresentTest::pointingLightsUpTheInput() {
    Audience user;
    user.presenter = user.present();
    QVERIFY(user.waitForColor(qRgb(200, 0, 0)));
    auto* stage = user.part<Stage>("Picture");
    const auto pointAt = [&](double x, double y) {
        const QRectF place = stage->placement();
        const QPointF at = place.topLeft() + QPointF(x * place.width(), y * place.height());
        QMouseEvent move(QEvent::MouseMove, at, stage->mapToGlobal(at), Qt::NoButton, {}, {});
        QApplication::sendEvent(stage, &move);
    };
    pointAt(13.5 / 16, 2.5 / 8);
    QVERIFY(user.waitUntil([&] { return stage->dependence().isFinal; }));
    QCOMPARE(stage->caption(), "This pixel depends on 1 pixel of the input.");
    QVERIFY(stage->dependence().bounds == (Area{2, 2, 3, 3}));
    QVERIFY(user.waitUntil([&] { return user.presenter->session().state() == RunState::Passed; }));

    QTest::keyClick(user.part<QSlider>("Glow"), Qt::Key_Home);
    QVERIFY(stage->caption().isEmpty() && user.waitForColor(qRgb(0, 0, 0)));
    pointAt(0.6, 0.6);
    QVERIFY(user.waitUntil([&] { return stage->dependence().isFinal; }));
    QCOMPARE(stage->caption(), "No change to the input moved this pixel.");
}

void PresentTest::aPhotoFollowsToTheNextLayer() {
    Audience user;
    for (const std::string folder : {"show/a/", "show/b/", "show/c/"}) {
        user.write(folder + "layer.xml", replaced(mirrorLayer, "photo.png", "../../photo.png"));
        user.write(folder + "kernel.cl", mirrorKernel);
    }
    user.write("show/b/layer.xml",
               replaced(replaced(replaced(mirrorLayer, "<Input file=\"photo.png\"/>", ""), "in.shape", "1,3,8,16"),
                        "in, out, in.w, @gain)\" global=\"in", "out, out, 1, 0)\" global=\"out"));
    Presenter presenter({.layers = {user.pathOf("show/a/layer.xml")}, .hasConsent = true});
    user.activate(user.presenter = &presenter);
    QVERIFY(user.waitForWords("1 of 3") && user.waitForColor(qRgb(200, 0, 0)));
    QImage green(3000, 1000, QImage::Format_RGB32);
    green.fill(Qt::green);
    QGuiApplication::clipboard()->setImage(green);
    user.press("Ctrl+V");
    QVERIFY(user.waitForColor(qRgb(0, 255, 0)));
    QVERIFY(presenter.session().analysis()->scope.tensors[0].storage.shape == Shape({1, 3, 416, 1247}));
    presenter.usePhoto(user.pathOf("kernel.cl"));
    QVERIFY(user.waitForWords("is not a PNG or JPEG"));

    user.press("PgDown");
    QVERIFY(user.waitForWords("2 of 3") && user.waitForWords("This layer has no input."));
    user.press("PgDown");
    QVERIFY(user.waitForWords("once you trust its folder")); // consent was for the first alone
    QTest::mouseClick(user.part<QPushButton>("Trust this folder"), Qt::LeftButton);
    QVERIFY(user.waitForColor(qRgb(0, 255, 0)));
}

void PresentTest::savesAPictureAndAReport() {
    Audience user;
    user.presenter = user.present();
    user.press("1");
    user.presenter->save(user.pathOf("dark.png"));
    QVERIFY(user.waitForWords("dark.png"));
    const QImage saved(qt(user.pathOf("dark.png").string()));
    QCOMPARE(saved.pixel(saved.width() - 1, 0), qRgb(100, 0, 0));

    user.presenter->save(user.pathOf("report.html"));
    QVERIFY(user.waitForWords("report.html"));
    const QString page = qt(user.read("report.html"));
    QCOMPARE(page.count("src=\"data:image/png;base64,"), 2);
    QCOMPARE(page.count("src="), 2);
    for (const char* words : {"Mirror &lt;b&gt;", "<th>Glow</th><td>0.5</td>", "1 × 3 × 8 × 16, f32",
                              "pictures a second", "kernel void mirror"})
        QVERIFY2(page.contains(words), words);
    const QString contents = page.section("Files and data in this report", 1).section("</table>", 0, 0);
    for (const char* name : {"layer.xml", "kernel.cl", "photo.png", "the result"})
        QVERIFY2(contents.contains(QString("<th>%1</th>").arg(name)), name);
    QVERIFY(user.waitForWords("layer.xml, kernel.cl, photo.png, the result"));
    QVERIFY(!page.contains(qt(user.pathOf("").string())));
    QVERIFY(!page.contains("<script") && !page.contains("http"));

    user.presenter->save(user.pathOf("no such folder/dark.png"));
    QVERIFY(user.waitForWords("Nothing was saved"));
}

void PresentTest::putsSpeedInPlainWords() {
    QCOMPARE(qt(speedSentence(200, true)), "0.2 ms a picture: 5,000 pictures a second");
    QCOMPARE(qt(speedSentence(3.73, false)), "0.0037 ms a run: 270,000 runs a second");
    QCOMPARE(qt(speedSentence(990'000, true)), "990 ms a picture: 1 picture a second");
    QCOMPARE(qt(speedSentence(2'440'000, true)), "2.4 s a picture: 25 pictures a minute");
}

} // namespace ls
