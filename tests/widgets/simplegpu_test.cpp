#include "tests/widgets/simplegpu_test.h"

#include "core/text/strings.h"
#include "tests/widgets/driver.h"

#include <QCheckBox>
#include <QComboBox>

namespace ls {
namespace {

constexpr auto indexSource = "#define AT(T, i) (T##_OFFSET + (i) * T##_PITCHES[0])";
constexpr auto gainSource = "kernel void gain(global const INPUT0_TYPE* in, global OUTPUT0_TYPE* out) {\n"
                            "    out[get_global_id(0)] = in[get_global_id(0)] * GAIN;\n}\n";

std::string customLayer(const char* name, const char* sources) {
    return formatText("<CustomLayer  name='{}' type=\"SimpleGPU\" version=\"1\">\r\n"
                      "\t<Kernel entry=\"gain\">{}<Define name=\"GAIN\" param=\"gain\" default=\"2\"/></Kernel>\r\n"
                      "\t<Buffers><Tensor arg-index=\"0\" type=\"input\" port-index=\"0\"/>\r\n"
                      "\t<Tensor arg-index=\"1\" type=\"output\" port-index=\"0\"/></Buffers>\r\n"
                      "\t<WorkSizes global=\"B*F*Y*X\"/>\r\n</CustomLayer>\r\n",
                      name, sources);
}

std::string openTwoLayers(WindowDriver& user, const std::string& mark = "") {
    std::string xml = customLayer("First", "<Source filename='gain.cl'/>") +
                      customLayer("Second", "<Source filename='index.cl'/><Source filename='gain.cl'/>");
    user.write("index.cl", indexSource);
    user.write("gain.cl", mark + gainSource);
    user.openLayer(xml, "");
    return xml;
}

} // namespace

void SimpleGpuTest::picksLayersAndShowsTheirSources() {
    WindowDriver user;
    openTwoLayers(user);
    QVERIFY(user.waitFor(RunState::Passed));
    QTest::keyClick(user.find<QComboBox>("Layer"), Qt::Key_Down);
    QCOMPARE(user.session().analysis()->name, "Second");
    QCOMPARE(user.window.workbench().findChildren<FileEditor*>().size(), 3);
    QVERIFY(user.waitFor(RunState::Passed));

    user.retype(user.xml(), "B*F*Y*X", "B*F*Y*X ");
    QVERIFY(user.waitFor(RunState::Broken)); // the caret went to the first layer
    QCOMPARE(user.find<QComboBox>("Layer")->currentText(), "First (broken)");
    QTest::keyClick(user.find<QComboBox>("Layer"), Qt::Key_Down);
    QVERIFY(user.waitFor(RunState::Passed));
    QCOMPARE(user.problemCodes(), "syntax,incomplete");
}

void SimpleGpuTest::remembersWhatWasEnteredAndNothingElse() {
    WindowDriver user;
    const std::string before = openTwoLayers(user);
    user.retype(user.find<QLineEdit>("gain"), "0.5");
    user.press("Ctrl+Z");
    QCOMPARE(user.xml().bytes(), before);
    user.retype(user.find<QLineEdit>("gain"), "1.5");
    user.retype(user.find<QLineEdit>("Input shape"), "2x3x4");
    user.retype(user.find<QLineEdit>("Output shape"), "in.size");
    QVERIFY(user.waitFor(RunState::Passed));
    QCOMPARE(user.problemCodes(), "");
    user.press("Ctrl+S");
    const std::string saved = user.read("layer.xml");
    const TextEdit change = differenceBetween(before, saved);
    QCOMPARE(change.span.size(), 0);
    QVERIFY(change.text.starts_with("\t<Layersmith") && change.text.ends_with("</Layersmith>\r\n"));

    user.window.open(user.pathOf("layer.xml"));
    const Plan& plan = user.session().analysis()->plan.value();
    QCOMPARE(plan.buffers[1].storage.shape, Shape{24});
    QVERIFY(plan.programs[0].text.find("#define GAIN 1.500000") != std::string::npos);
    QVERIFY(user.waitFor(RunState::Passed));
    QTest::keyClick(user.find<QCheckBox>("Padded inputs"), Qt::Key_Space);
    QVERIFY(user.waitFor(RunState::Failed));
    QCOMPARE(user.problemCodes(), "out-of-bounds");
}

void SimpleGpuTest::runsF16OrOffersF32() {
    WindowDriver user;
    openTwoLayers(user);
    user.retype(user.find<QLineEdit>("gain"), "3");
    QVERIFY(user.waitFor(RunState::Passed));
    QTest::keyClick(user.find<QComboBox>("Type"), Qt::Key_Down);
    if (user.session().device()->info.hasHalfArithmetic) {
        QTRY_COMPARE(user.session().analysis()->type, ElementType::F16);
        QVERIFY(user.waitFor(RunState::Passed));
        return;
    }
    QVERIFY(user.waitFor(RunState::Failed));
    QCOMPARE(user.problemCodes(), "unsupported-type");
    user.press("Alt+Return");
    QVERIFY(user.waitFor(RunState::Passed));
    QCOMPARE(user.find<QComboBox>("Type")->currentText(), "f32");
}

void SimpleGpuTest::savesASourceWithoutItsMark() {
    WindowDriver user;
    openTwoLayers(user, "\xEF\xBB\xBF");
    QCOMPARE(user.problemCodes(), "incomplete,bad-file");
    user.press("Ctrl+2");
    user.press("Alt+Return");
    QCOMPARE(user.read("gain.cl"), gainSource);
    QVERIFY(user.waitFor(RunState::Passed));
}

} // namespace ls
