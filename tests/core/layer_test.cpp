#include "core/layer/edits.h"
#include "core/layer/sweep.h"
#include "tests/support/testing.h"

namespace ls::testing {

class LayerTest : public QObject {
    Q_OBJECT

    Folder folder;
    const std::string pool = R"x(<Layer name="Pool" version="1" types="f32,f16">
  <Description>Größe</Description>
  <Input shape="1,3,48,64"/>
  <Parameter name="window" value="3x3"/>
  <Parameter name="stride" value="2"/>
  <Parameter name="slope" value="0.5"/>
  <Option name="gain" type="float" value="1" min="0" max="4"/>
  <Option name="style" type="choice" choices="Soft,Hard" value="Soft"/>
  <Option name="ink" type="color" value="#ff0033"/>
  <Option name="spot" type="point" value="0.25,1"/>
  <Option name="on" type="bool" value="true"/>
  <Preset name="Bright" gain="3"/>
  <Require test="window.y &lt;= in.h && 0 < in.n">The window is taller than the input.</Require>
  <Let name="rows" value="(in.h - window.y) / stride + 1"/>
  <Output dim="in.n, in.c, rows, in.w"/>
  <Kernel source="pool.cl">
    <Launch call="pool(in, out, @gain)" global="out.w, out.h" local="8, 8"/>
  </Kernel>
</Layer>
)x";

    AnalysisPtr withChange(std::string_view from, std::string_view to) {
        return folder.analyse(replaced(pool, from, to));
    }
    static Shape outputOf(const AnalysisPtr& analysis) {
        return analysis->scope.tensors.at(analysis->scope.outputs.at(0)).storage.shape;
    }
    static std::string valueIn(const AnalysisPtr& analysis, const std::string& text) {
        const Tree tree = parseExpression(text);
        return formatValue(evaluate(tree, tree.root(), analysis->scope).value.value());
    }
    static SweepTarget targetOf(const AnalysisPtr& analysis, std::string_view label) {
        const auto targets = sweepTargets(*analysis);
        return targets.at(std::ranges::find(targets, label, &SweepTarget::label) - targets.begin());
    }

private slots:
    void initTestCase() { folder.write("pool.cl", "kernel void pool() {}"); }

    void shapesAndLaunchesFollowFromTheText() {
        const AnalysisPtr analysis = folder.analyse(pool);
        EXPECT_CLEAN(analysis->diagnostics);
        QCOMPARE(outputOf(analysis), (Shape{1, 3, 23, 64}));
        QCOMPARE(formatFormula(analysis->scope.shapeOf(1)), "N, C, (H - 3)/2 + 1, W");
        QCOMPARE(analysis->plan->launches.at(0).global, (Shape{64, 24}));
        QCOMPARE(analysis->expressionAt(pool.find("/ stride"))->element->name, "Let");
    }

    void everySampleIsClean() {
        Files files;
        for (const std::string& name : sampleNames())
            EXPECT_CLEAN(analyse(shared("samples") / name / "layer.xml", files).diagnostics);
    }

    void aFixGivesACleanFile() {
        for (const auto& [from, to, expected, span] :
             std::vector<std::array<const char*, 4>>{{"<Output", "<Ouput", code::unknownName, "Ouput"},
                                                     {"Description>", "Descripton>", code::unknownName, "Descripton"},
                                                     {"Kernel", "Kernal", code::unknownName, "Kernal"},
                                                     {"<Kernel", "<Kernal", code::xmlSyntax, "Kernal"},
                                                     {"</Kernel", "</Kernal", code::xmlSyntax, "Kernal"},
                                                     {"global=", "globl=", code::unknownName, "globl"},
                                                     {"/ stride", "/ strde", code::unknownName, "strde"},
                                                     {"0 < in.n", "0 &lt; in.rnk", code::unknownName, "rnk"},
                                                     {"\"float\"", "\"flaot\"", code::unknownName, "flaot"},
                                                     {"pool(", "pol(", code::unknownName, "pol"},
                                                     {"gain=", "gian=", code::unknownName, "gian"},
                                                     {"@gain)", "@gain", code::syntax, "@gain"},
                                                     {"max=\"4\"", "max=\"4\" min=\"1\"", code::xmlSyntax, "min"},
                                                     {"in.w\"/>", "in.w\">", code::xmlSyntax, "Output"},
                                                     {"in.w\"/>", "in.w\"", code::xmlSyntax, "\""},
                                                     {"in.w\"/>", "in.w/>", code::xmlSyntax, "w/>"},
                                                     {"\"stride\" value", "\"stride value", code::xmlSyntax, "e"},
                                                     {"</Kernel>", "", code::xmlSyntax, "Kernel"},
                                                     {"</Require>", "", code::xmlSyntax, "Require"},
                                                     {"</Layer>", "", code::xmlSyntax, "Layer"}}) {
            const AnalysisPtr broken = withChange(from, to);
            EXPECT_ONLY(broken->diagnostics, expected, span);
            QVERIFY(!broken->plan && broken->scope.options.contains("gain"));
            QVERIFY2(broken->diagnostics[0].fix, to);
            EXPECT_CLEAN(
                folder.analyse(edited(broken->file->source->text(), {broken->diagnostics[0].fix->edit}))->diagnostics);
        }
    }

    void oneMistakeGivesOneDiagnostic() {
        for (const auto& [from, to, expected, span] : std::vector<std::array<const char*, 4>>{
                 {"value=\"2\"", "value=\"0\"", code::divisionByZero, "(in.h - window.y) / stride"},
                 {"3x3", "3x99", code::requirement, "window.y &lt;= in.h"},
                 {"in.c, rows", "in.c - 4, rows", code::badDimension, "in.c - 4"},
                 {"in.c, rows", "in.c * 0.5, rows", code::badDimension, "in.c * 0.5"},
                 {"in.c, rows", "1000000000000, rows", code::tooLarge, "in.n, 1000000000000, rows, in.w"},
                 {"in.c, rows", "(1 - 4) / 2 + 2, rows", code::negativeDivision, "(1 - 4) / 2"},
                 {"+ 1\"", "+ out.h\"", code::unknownName, "out"},
                 {"version=\"1\"", "version=\"2\"", code::version, "2"},
                 {"version=\"1\"", "Version=\"2\"", code::version, "2"},
                 {"f32,f16", "f32,f17", code::unsupportedType, "f17"},
                 {"pool.cl", "gone.cl", code::missingFile, "gone.cl"},
                 {"value=\"1\"", "value=\"5\"", code::badValue, "5"},
                 {"#ff0033", "red", code::badValue, "red"},
                 {"\"slope\"", "\"stride\"", code::duplicate, "stride"},
                 {"8, 8", "8, 0", code::launchLimit, "0"},
                 {"<Input ", "<Input rank=\"..2\" ", code::dimMismatch, "..2"}})
            EXPECT_ONLY(withChange(from, to)->diagnostics, expected, span);
    }

    void oneAmongManyInputsIsFoundToDiffer() {
        const std::string many = QString(R"(<Input shape="1,3,48,64"/>)").repeated(20).toStdString();
        const Diagnostics diagnostics =
            withChange("<Preset", many + R"(<Input shape="1,3,48,65"/><Preset)")->diagnostics;
        EXPECT_ONLY(diagnostics, code::dimMismatch, "in.w");
        QCOMPARE(diagnostics[0].message, "in.w: input 0 has 64, input 21 has 65");
    }

    void theRestStillAnalyses() {
        QCOMPARE(outputOf(withChange("value=\"0.5\"/>", "value=\"0.")), (Shape{1, 3, 23, 64}));
        QCOMPARE(outputOf(withChange("@gain)", "@")), (Shape{1, 3, 23, 64}));
    }

    void spansSurviveAByteOrderMarkAndCrLf() {
        EXPECT_ONLY(
            folder.analyse("\xEF\xBB\xBF" + replaced(replaced(pool, "\n", "\r\n"), "rows,", "rowz,"))->diagnostics,
            code::unknownName, "rowz");
    }

    void everyPrefixAndDeletionGivesAPlanOrAnError() {
        Files files;
        const auto path = folder.path("typed.xml");
        for (size_t at = 0; at < pool.size(); ++at) {
            for (const std::string& text : {pool.substr(0, at), std::string(pool).erase(at, 1)}) {
                files.setOpenText(path, text);
                const Analysis analysis = analyse(path, files);
                QVERIFY2(analysis.plan.has_value() != hasErrors(analysis.diagnostics), text.c_str());
                for (const Diagnostic& diagnostic : analysis.diagnostics)
                    QVERIFY2(diagnostic.span.begin <= diagnostic.span.end && diagnostic.span.end <= text.size(),
                             text.c_str());
            }
        }
    }

    void settingsKeepTheirKind() {
        QCOMPARE(valueIn(folder.analyse(pool), "@style, @ink.r, @ink.b, @spot.x, @on"), "0, 1.0, 0.2, 0.25, 1");
        const Overrides overrides{.values = {{"slope", "2"}, {"style", "Hard"}, {"window", "5x7"}, {"on", "0"}}};
        QCOMPARE(valueIn(folder.analyse(pool, overrides), "slope, @style, window.y, @on"), "2.0, 1, 7, 0");
        for (const auto& [name, text] : {std::pair{"window", "3"},
                                         {"stride", "1.5"},
                                         {"gain", "9"},
                                         {"style", "1"},
                                         {"spot", "2,0"},
                                         {"gain", "1,5"}})
            EXPECT_ONLY(folder.analyse(pool, {.values = {{name, text}}})->diagnostics, code::usage, "");
        EXPECT_ONLY(folder.analyse(pool, {.values = {{"gian", "1"}}})->diagnostics, code::unknownName, "");
    }

    void aRefusedTypeNamesTheList() {
        const Diagnostics diagnostics = folder.analyse(pool, {.type = ElementType::I8})->diagnostics;
        EXPECT_ONLY(diagnostics, code::unsupportedType, "f32,f16");
        QCOMPARE(diagnostics[0].message, "this layer takes f32, f16, not i8");
    }

    void aSweepAgreesWithTheAnalysis() {
        const AnalysisPtr analysis = folder.analyse(pool);
        for (const char* label : {"H of in", "stride", "window.y"}) {
            const SweepTarget target = targetOf(analysis, label);
            const std::vector<SweepPoint> points = sweep(*analysis, target, 0, 50);
            QCOMPARE(std::ssize(points), 51);
            for (const SweepPoint& point : points) {
                const AnalysisPtr adopted =
                    folder.analyse(edited(pool, adoptSweepValue(*analysis, target, point.value)));
                QCOMPARE(point.problem, adopted->plan ? "" : adopted->diagnostics[0].message);
                QCOMPARE(point.dims, adopted->plan ? outputOf(adopted) : Shape());
            }
        }
        QCOMPARE(std::ssize(sweep(*analysis, targetOf(analysis, "stride"), INT64_MAX - 1, INT64_MAX)), 2);
    }

    void aSweepOfAnIllegalLayerFindsTheLegalSizes() {
        const AnalysisPtr analysis = withChange("48,64", "2,64");
        const std::vector<SweepPoint> points = sweep(*analysis, targetOf(analysis, "H of in"), 2, 3);
        QCOMPARE(points.at(0).problem, "The window is taller than the input.");
        QCOMPARE(points.at(1).dims, (Shape{1, 3, 1, 64}));
    }
};

const Registered<LayerTest> theLayerTest;

} // namespace ls::testing

#if __has_include("layer_test.moc")
#include "layer_test.moc"
#endif
