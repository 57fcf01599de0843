#include "tests/support/testing.h"

#include "core/simplegpu/simple_gpu.h"
#include "core/text/strings.h"

#include <QTemporaryDir>

namespace ls::testing {
namespace {

constexpr auto soundXml = R"(<CustomLayer name="Scale" type="SimpleGPU" version="1">
  <Kernel entry="scale">
    <Source filename="k.cl"/>
    <Define name="GAIN" param="gain"/>
  </Kernel>
  <Buffers>
    <Tensor arg-index="0" type="input" port-index="0" format="BFYX"/>
    <Tensor arg-index="1" type="output" port-index="0" format="ANY"/>
  </Buffers>
  <WorkSizes global="X,Y,B*F"/>
</CustomLayer>
)";
constexpr auto soundKernel = "kernel void scale(global const INPUT0_TYPE* in, global OUTPUT0_TYPE* out) {}\n";

struct OpenVinoFile {
    QTemporaryDir folder;
    std::filesystem::path xml = folder.filePath("layer.xml").toStdString(),
                          kernel = folder.filePath("k.cl").toStdString();
    Files files;
    Overrides overrides{.values = {{"gain", "2.5"}}, .shapes = {{"0", {1, 3, 5, 7}}}};

    OpenVinoFile(std::string xmlText, std::string kernelText) {
        files.setOpenText(xml, std::move(xmlText));
        files.setOpenText(kernel, std::move(kernelText));
    }
    Analysis analysed() { return analyse(xml, files, overrides); }
    void apply(const SourcePtr& source, const TextEdit& edit) {
        files.setOpenText(source->path(), withEdits(source->text(), {edit}));
    }
};

std::string messagesOf(const Analysis& analysis) {
    std::string text;
    for (const Diagnostic& diagnostic : analysis.diagnostics)
        text += render(diagnostic);
    return text;
}

} // namespace

class SimpleGpuTest : public QObject {
    Q_OBJECT
private slots:
    void eachTrapHasOneDiagnosticAndAFix_data() {
        for (const char* column : {"from", "to", "underlined", "says"})
            QTest::addColumn<QString>(column);
        QTest::addColumn<bool>("isError");
        const auto row = [](const char* name, const char* from, const char* to, const char* underlined,
                            const char* says,
                            bool isError) { QTest::newRow(name) << from << to << underlined << says << isError; };
        row("float", "INPUT0_TYPE", "float", "float", "f16 by default", false);
        row("float4", "OUTPUT0_TYPE", "float4", "float4", "reads garbage", false);
        row("trailing blank", "X,Y", "X  ,Y", "  ", "throw", true);
        row("blank local", "B*F\"", "B*F\" local=\" \"", " ", "throw", true);
        row("zero at load", "X,Y", "X,Y*(Y-1)/(Y-1)", "Y-1", "kills the process", true);
        row("unary minus", "X,Y", "X+-1,Y", "-1", "unary minus", true);
        row("native letter", "X,Y", "W,Y", "W", "holds only", true);
        row("input 0", "<WorkSizes", "<WorkSizes dim=\"input 0\"", "input 0", "input,N", true);
        row("output port", "output\" port-index=\"0", "output\" port-index=\"1", "1", "only old releases", false);
        row("second kernel", "{}\n", "{}\n__kernel void other(global int* p) { p[0] = 1; }", "other", "second kernel",
            false);
        row("argument gap", "arg-index=\"1", "arg-index=\"3", "3", "input 0 in its place", true);
        row("unbound input", "input\" port-index=\"0", "input\" port-index=\"1", "1", "binds input 0", true);
        row("indivisible", "B*F\"", "B*F\" local=\"4,1,1\"", "4,1,1", "does not round it up", true);
        row("misspelt element", "<WorkSizes", "<Worksizes", "Worksizes", "skips <Worksizes>", false);
        row("misspelt needed element", "Buffers", "buffers", "buffers", "did you mean <Buffers>", true);
        row("misspelt attribute", "arg-index=\"1", "arg_index=\"1", "arg_index", "arg-index", true);
        row("mixed case", "BFYX", "Bfyx", "Bfyx", "refuses the format", true);
        row("any after byxf", "BFYX", "BYXF", "ANY", "swaps y and x", false);
        row("second work sizes", "</Cus", "<WorkSizes global=\"1\"/></Cus", "WorkSizes", "only the first", false);
        row("wrong entry", "entry=\"scale", "entry=\"scal", "scal", "no kernel", true);
        row("version", "version=\"1", "version=\"2", "2", "only version 1", true);
    }

    void eachTrapHasOneDiagnosticAndAFix() {
        QFETCH(QString, from);
        QFETCH(QString, to);
        QFETCH(QString, underlined);
        QFETCH(QString, says);
        QFETCH(bool, isError);
        OpenVinoFile file(replaced(soundXml, from.toStdString(), to.toStdString()),
                          replaced(soundKernel, from.toStdString(), to.toStdString()));
        const Analysis before = file.analysed();
        QVERIFY2(before.diagnostics.size() == 1, messagesOf(before).c_str());
        const Diagnostic& found = before.diagnostics[0];
        QCOMPARE(std::string(found.source->text(found.span)), underlined.toStdString());
        QVERIFY2(found.message.find(says.toStdString()) != std::string::npos, found.message.c_str());
        QCOMPARE(found.severity == Severity::Error, isError);
        QCOMPARE(before.plan.has_value(), !isError);
        QVERIFY(found.fix);
        file.apply(found.source, found.fix->edit);
        QCOMPARE(messagesOf(file.analysed()), "");
    }

    void aTinyAttributeArrivesAsZeroUntilItIsWrittenOut() {
        OpenVinoFile file(soundXml, soundKernel);
        file.overrides.values["gain"] = "1e-7";
        const Analysis before = file.analysed();
        QVERIFY(before.plan->programs[0].text.find("#define GAIN 0.000000\n") != std::string::npos);
        file.apply(before.file->source, before.diagnostics.at(0).fix->edit);
        const Analysis after = file.analysed();
        QCOMPARE(messagesOf(after), "");
        QVERIFY(after.plan->programs[0].text.find("#define GAIN 1e-07f\n") != std::string::npos);
    }

    void aKernelThatUsesItsGroupsIsOfferedRounding() {
        OpenVinoFile file(replaced(soundXml, "B*F\"", "B*F\" local=\"2*2,1,1\""),
                          replaced(soundKernel, "{}", "{ get_local_id(0); }"));
        const Analysis before = file.analysed();
        file.apply(before.file->source, before.diagnostics.at(0).fix->edit);
        QCOMPARE(file.analysed().plan->launches[0].global, (Shape{8, 5, 3}));
    }

    void wrappedAndVpuFilesGetOneMessage() {
        const std::string vpu = replaced(replaced(soundXml, "SimpleGPU", "MVCL"), "k.cl", "k.bin");
        for (const auto& [text, count] :
             {std::pair(formatText("<Layers>\n{}</Layers>", soundXml), 1), {vpu + replaced(vpu, "Scale", "Two"), 2}}) {
            OpenVinoFile file(text, soundKernel);
            file.overrides.layer = everyLayer;
            for (int fix = 0; fix < count; ++fix) {
                const Analysis before = file.analysed();
                QVERIFY2(before.diagnostics.size() == 1, messagesOf(before).c_str());
                file.apply(before.file->source, before.diagnostics[0].fix->edit);
            }
            QCOMPARE(messagesOf(file.analysed()), "");
        }
    }

    void writingTheSetupChangesNothing() {
        for (const char* setup : {"", "<Layersmith/>", "<Layersmith><Input shape=\"2,3\"/></Layersmith>"}) {
            OpenVinoFile file(
                replaced(replaced(soundXml, "</Cus", setup + std::string("<!-- </x> --></Cus")), "\n", "\r\n"),
                soundKernel);
            file.overrides = {};
            const Analysis before = file.analysed();
            QCOMPARE(before.diagnostics.size(), 1); // the attribute is absent
            file.apply(before.file->source, before.simpleGpu->missingSetup.value());
            const Analysis after = file.analysed();
            QVERIFY(after.plan && after.plan == before.plan);
            QVERIFY(!after.simpleGpu->missingSetup);
            QVERIFY(replaced(after.file->source->text(), "\r\n", "").find('\n') == std::string::npos);
        }
    }

    void everyCutOfAFileIsAnalysed() {
        const std::string text =
            replaced(soundXml, "</Cus", "<Layersmith><Input shape=\"2,3\"/><Output dim=\"in.n\"/></Layersmith></Cus");
        for (size_t at = 0; at < text.size(); ++at) {
            for (const std::string& damaged :
                 {text.substr(0, at), std::string(text).erase(at, 1), std::string(text).erase(at, 30)}) {
                const Analysis analysis = OpenVinoFile(damaged, soundKernel).analysed();
                QVERIFY2(analysis.plan.has_value() != hasErrors(analysis.diagnostics), damaged.c_str());
                for (const Diagnostic& diagnostic : analysis.diagnostics)
                    QVERIFY(!diagnostic.source || diagnostic.span.end <= diagnostic.source->text().size());
            }
        }
    }
};

const Registered<SimpleGpuTest> simpleGpuTest;

} // namespace ls::testing

#if __has_include("simplegpu_test.moc")
#include "simplegpu_test.moc"
#endif
