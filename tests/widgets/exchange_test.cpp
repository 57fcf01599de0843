#include "tests/widgets/exchange_test.h"

#include "core/text/strings.h"
#include "tests/widgets/driver.h"
#include "tests/widgets/scale_layer.h"

#include <QCheckBox>
#include <QComboBox>
#include <QListWidget>
#include <QPushButton>
#include <QScopeGuard>
#include <QSlider>
#include <QTreeWidget>

#include <csignal>

namespace ls {

void ExchangeTest::importsTheTickedNodes() {
    WindowDriver user;
    user.write("net.pbtxt", R"(op { input: "x" output: "a" type: "Clip" arg { name: "max" f: 6 } }
                               op { input: "a" output: "b" type: "ReplaceNaN" arg { name: "value" i: 1 } }
                               op { input: "b" output: "c" type: "Mish" arg { name: "gain" f: 2 } })");
    user.window.open(user.pathOf("net.pbtxt"));
    auto* nodes = user.find<QTreeWidget>("Nodes");
    QVERIFY(nodes && user.find<QPushButton>("Import 2 Nodes"));
    QTest::keyClick(nodes, Qt::Key_Space);
    QTest::keyClick(nodes, Qt::Key_Down);
    QTest::keyClick(nodes, Qt::Key_Space);
    QVERIFY(user.find<QLabel>("node 1, ReplaceNaN: 'value' must be a float, not an integer"));
    QTest::mouseClick(user.find<QPushButton>("Import 1 Node"), Qt::LeftButton);
    QVERIFY(user.waitFor(RunState::Passed));
    QCOMPARE(user.session().layerPath(), user.pathOf("net-layers/2-Mish/layer.xml"));
    QVERIFY(user.kernel().text().contains("float gain"));
    QVERIFY(!std::filesystem::exists(user.pathOf("net-layers/0-Clip")));
}

void ExchangeTest::exportsAfterItsReportAndAsksBeforeReplacing() {
    WindowDriver user;
    user.openLayer(scaleLayer, scaleKernel);
    QVERIFY(user.waitFor(RunState::Passed));
    user.retype(user.kernel(), "i >= n", "i >= n /* not saved yet */");
    user.write("out/README.md", "mine");
    user.press("Ctrl+Shift+E");
    user.find<QLineEdit>("Folder")->setText(qt(user.pathOf("out").string()));
    QVERIFY(user.waitForWords("carries over"));
    QTest::mouseClick(user.find<QPushButton>("Export"), Qt::LeftButton);
    QVERIFY(user.waitForWords("already holds README.md"));
    QCOMPARE(user.read("out/README.md"), "mine");
    QTest::mouseClick(user.find<QPushButton>("Replace"), Qt::LeftButton);
    QVERIFY(user.waitForWords("Wrote"));
    QVERIFY(qt(user.read("out/include/scale_layer_kernels.h")).contains("not saved yet"));
}

void ExchangeTest::exportsUnverifiedKernelOnlyWithConsent() {
    WindowDriver user;
    user.write("reference.py", "import missing_module\n");
    user.openLayer(replaced(scaleLayer, "</Layer>", R"(<Reference source="reference.py"/></Layer>)"), scaleKernel);
    QVERIFY(user.waitFor(RunState::Passed));
    user.press("Ctrl+Shift+E");
    QVERIFY(user.waitForWords("Export is refused"));
    auto* exportButton = user.find<QPushButton>("Export");
    auto* report = user.find<QListWidget>("Export report");
    QVERIFY(!exportButton->isEnabled());
    QVERIFY(report->item(0)->text().contains("missing_module"));

    QTest::keyClick(user.find<QCheckBox>("Export unverified; the README will say so"), Qt::Key_Space);
    QVERIFY(user.waitUntil([&] { return exportButton->isEnabled(); }));
    QCOMPARE(report->findItems("kernel.cl: kernel source", Qt::MatchStartsWith).size(), 1);
    user.find<QLineEdit>("Folder")->setText(qt(user.pathOf("out").string()));
    QTest::mouseClick(exportButton, Qt::LeftButton);
    QVERIFY(user.waitForWords("Wrote"));
    QVERIFY(qt(user.read("out/README.md")).contains("This export is unverified"));
}

void ExchangeTest::savesAnInstalledSampleAsTheUsersCopy() {
    WindowDriver user;
    const auto restoreHome = qScopeGuard([home = qgetenv("HOME")] { qputenv("HOME", home); });
    qputenv("HOME", user.pathOf("home").c_str());
    const std::string sample = "share/layersmith/samples/scale/", copy = "home/Documents/Layersmith/scale/";
    user.write(sample + "layer.xml", scaleLayer);
    user.write(sample + "kernel.cl", scaleKernel);
    user.window.open(user.pathOf(sample + "layer.xml"));
    user.retype(user.kernel(), "i >= n", "i > n - 1");
    user.retype(user.xml(), "kernel.cl", "other.cl");
    user.press("Ctrl+S");
    QCOMPARE(user.session().layerPath(), user.pathOf(copy + "layer.xml"));
    QVERIFY(user.waitForWords("Your own copy"));
    QVERIFY(qt(user.read(copy + "layer.xml")).contains("other.cl"));
    QVERIFY(qt(user.read(copy + "kernel.cl")).contains("i > n - 1"));
    QCOMPARE(user.read(sample + "kernel.cl"), std::string(scaleKernel));

    user.window.open(user.pathOf(sample + "layer.xml"));
    QCOMPARE(user.xml().bytes(), std::string(scaleLayer));
}

void ExchangeTest::runsOnARemoteDeviceAndReconnects() {
    WindowDriver user;
    qputenv("XDG_CONFIG_HOME", user.pathOf("config").c_str());
    qputenv("XDG_DATA_HOME", user.pathOf("data").c_str());
    user.write("link", "echo $$ >> \"$0.pids\"; exec \"$@\"");
    user.openSample("edges");
    QVERIFY(user.waitFor(RunState::Passed));
    auto* slider = user.find<QSlider>("Strength");
    const auto moveSlider = [&](Qt::Key key) {
        const AnalysisPtr before = user.session().result()->analysis;
        QTest::keyClick(slider, key);
        return user.waitUntil(
            [&] { return user.session().result()->analysis != before && user.session().isTimingCurrent(); });
    };
    QVERIFY(moveSlider(Qt::Key_End));
    const QImage local = user.picture().frame().image.copy();

    auto* devices = user.find<QComboBox>("Device");
    QTest::keyClick(devices, Qt::Key_End);
    user.retype(user.find<QLineEdit>("Host"), "-oProxyCommand=true");
    QTest::mouseClick(user.find<QPushButton>("Connect"), Qt::LeftButton);
    QVERIFY(user.find<QLabel>("'-oProxyCommand=true' is not a host such as gpu1, me@gpu1 or gpu1:2222"));
    user.find<QLineEdit>("Host")->clear();
    user.find<QLineEdit>("Command")->setText(QString("sh \"%1\"").arg(user.pathOf("link").c_str()));
    QTest::mouseClick(user.find<QPushButton>("Connect"), Qt::LeftButton);
    QVERIFY(user.waitUntil([&] { return devices->currentText().startsWith("sh: "); }));
    QCOMPARE(savedRemotes()->at(0).address, "via://sh");

    // A draft comes first, and the exact picture once the slider rests.
    QVERIFY(moveSlider(Qt::Key_Home));
    QImage draft;
    const auto watch = connect(&user.picture(), &PictureView::frameChanged,
                               [&] { draft = draft.isNull() ? user.picture().frame().image.copy() : draft; });
    QVERIFY(moveSlider(Qt::Key_End));
    disconnect(watch);
    QVERIFY(user.waitUntil([&] { return user.picture().frame().image == local; }));
    QCOMPARE(draft.size(), local.size());

    // The last two are the worker and its spare.
    QVERIFY(user.waitUntil([&] { return user.session().timing()->isFinal; }));
    const QStringList links = QString::fromStdString(user.read("link.pids")).split('\n', Qt::SkipEmptyParts);
    for (const QString& link : links.last(2))
        kill(-link.toInt(), SIGKILL);
    QVERIFY(moveSlider(Qt::Key_Home));
    QCOMPARE(user.problemCodes(), "");
}

} // namespace ls
