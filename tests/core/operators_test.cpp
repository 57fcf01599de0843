#include "core/layer/edits.h"
#include "core/verify/test_case.h"
#include "tests/support/testing.h"

namespace ls::testing {

/// What the format has for real operators: lists of inputs, chosen types, counts, conditions and chains.
class OperatorsTest : public QObject {
    Q_OBJECT

    Folder folder;
    const std::string list = R"(<Input name="parts" count="2..4" shape="3,5"/><Input shape="3,6"/>)";

    AnalysisPtr layer(const std::string& body, const Overrides& overrides = {},
                      const std::string& launches = R"x(<Launch call="run(out)" global="1"/>)x") const {
        folder.write("k.cl", "kernel void run(global float* out) {}");
        return folder.analyse(formatText(R"(<Layer>{}<Kernel source="k.cl">{}</Kernel></Layer>)", body, launches),
                              overrides);
    }

    static const Storage& output(const AnalysisPtr& analysis) {
        return analysis->scope.tensors[analysis->scope.outputs[0]].storage;
    }

private slots:
    void theLastInputThatIsNamedEndsTheList() {
        const std::string body = R"x(<Input name="gains" shape="sum(parts.c)"/>)x" + list +
                                 R"x(<Output dim="gains.size, parts.count, parts.shape[-1]"/>)x";
        QCOMPARE(output(layer(body)).shape, (Shape{11, 2, 5, 6}));
        QCOMPARE(output(layer(body, {.shapes = {{"0", {7}}}})).shape, (Shape{7, 2, 5, 6}));
        QCOMPARE(output(layer(body, {.shapes = {{"4", {3, 1}}}})).shape, (Shape{18, 4, 5, 6, 6, 1}));
        QCOMPARE(output(layer(body, {.shapes = {{"parts[2]", {3, 1}}}})).shape, (Shape{12, 3, 5, 6, 1}));
        EXPECT_ONLY(layer(body, {.shapes = {{"1", {3, 1}}}})->diagnostics, code::argumentCount, "2..4");
        EXPECT_ONLY(layer(body, {.shapes = {{"999999999", {3, 1}}}})->diagnostics, code::tooLarge, "2..4");
    }

    void aListIsSplicedIntoACall() {
        const AnalysisPtr analysis =
            layer(list + R"(<Output dim="1"/>)", {}, R"x(<Launch call="run(7, parts, out)" global="1"/>)x");
        QVERIFY(analysis->plan->launches[0].arguments ==
                (std::vector<Argument>{Number(int64_t{7}), BufferArgument{0}, BufferArgument{1}, BufferArgument{2}}));
    }

    void aFailingCaseIsWrittenWithItsOwnNumberOfInputs() {
        const AnalysisPtr analysis = layer(list + R"(<Input shape="3,7"/><Output dim="parts.c"/>)");
        for (const std::vector<Shape>& shapes :
             {std::vector<Shape>{{1, 1}, {1, 2}}, {{1, 1}, {1, 2}, {1, 3}, {1, 4}}}) {
            const auto edits = editsForCase(*analysis, {.shapes = shapes, .data = DataKind::Signed});
            QVERIFY(caseOf(*folder.analyse(withEdits(analysis->file->source->text(), edits))).shapes == shapes);
        }
    }

    void aTypeIsChosenOrComputed() {
        const std::string cast = R"(<Parameter name="to" value="FLOAT"/><Output dim="1" type="to"/>)";
        for (const auto& [text, type] :
             {std::pair("12", ElementType::F16), {"uInt8", ElementType::U8}, {"bf16", ElementType::BF16}})
            QCOMPARE(output(layer(cast, {.values = {{"to", text}}})).type, type);
        EXPECT_ONLY(layer(cast, {.values = {{"to", "4"}}})->diagnostics, code::unsupportedType, "to");

        const std::string ids = R"(<Input name="ids" shape="2" type="i32,i64"/><Output dim="1" type="ids.type"/>)";
        QCOMPARE(output(layer(ids)).type, ElementType::I32);
        QCOMPARE(output(layer(ids, {.inputTypes = {{"ids", ElementType::I64}}})).type, ElementType::I64);
        EXPECT_ONLY(layer(ids, {.inputTypes = {{"0", ElementType::U8}}})->diagnostics, code::unsupportedType,
                    "i32,i64");
    }

    void aLaunchThatDoesNotApplyIsNotEvaluated() {
        const AnalysisPtr analysis = layer(R"(<Output dim="0"/>)", {}, R"x(
            <Launch if="out.size > 0" call="run(out)" global="8 / out.size"/><Launch call="run(out)" global="3"/>)x");
        EXPECT_CLEAN(analysis->diagnostics);
        QCOMPARE(analysis->plan->launches.size(), 1U);
        QCOMPARE(analysis->plan->launches[0].global, Shape{3});
    }

    void eachMistakeIsNamedAtItsPlace() {
        folder.write("step.xml", R"(<Layer><Parameter name="gain" value="1.5"/></Layer>)");
        const std::string counted = R"(<Count name="n"/><Output dim="n"/>)",
                          plain = R"(<Input shape="2"/><Output dim="2"/>)";
        for (const auto& [body, expected, span] : std::vector<std::tuple<std::string, const char*, const char*>>{
                 {counted + R"(<Let name="x" value="out.size"/>)", code::badValue, "out"},
                 {R"(<Count name="n"/><Output dim="2, n"/>)", code::badValue, "n"},
                 {list + R"x(<Output dim="same(parts.c)"/>)x", code::dimMismatch, "same(parts.c)"},
                 {list + R"(<Output dim="parts.shape[2]"/>)", code::badValue, "parts.shape[2]"},
                 {R"(<Input name="a" count="0.." shape="1"/><Output dim="1"/>)", code::badValue, "0.."},
                 {R"(<Output dim="1" type="i32,i64"/>)", code::badValue, "i32,i64"},
                 {plain + R"(<Case inputs="2; x y"/>)", code::badValue, "2; x y"},
                 {plain + R"(<Case gian="2"/>)", code::unknownName, "gian"},
                 {plain + R"(<Fuses source="step.xml" gian="2"/>)", code::unknownName, "gian"},
                 {plain + R"(<Fuses source="step.xml" inputs="nothing"/>)", code::unknownName, "nothing"},
                 {plain + R"(<Fuses source="step.xml" outputs="other"/>)", code::incomplete, "other"},
                 {plain + R"(<Fuses source="step.xml" each="0"/>)", code::badValue, "0"},
                 {plain + R"(<Fuses source="gone.xml"/>)", code::missingFile, "gone.xml"}})
            EXPECT_ONLY(layer(body)->diagnostics, expected, span);
    }

    void aFusedLayersParametersAppearUnderItsNumber() {
        folder.write("step.xml", R"(<Layer><Parameter name="gain" value="1.5"/></Layer>)");
        const std::string body =
            R"x(<Input shape="2"/><Fuses source="step.xml"/><Fuses source="step.xml" gain="2 * _0_gain"/>
            <Output dim="int(10 * _0_gain), int(_1_gain)"/>)x";
        QCOMPARE(output(layer(body)).shape, (Shape{15, 3}));
        QCOMPARE(output(layer(body, {.values = {{"_0_gain", "4"}}})).shape, (Shape{40, 8}));
        QCOMPARE(layer(body, {.values = {{"_1_gain", "4"}}})->diagnostics.at(0).code, code::usage);
    }

    void aLayerThatFusesItselfIsReadOnce() {
        EXPECT_CLEAN(layer(R"(<Output dim="1"/><Fuses source="layer.xml"/>)")->diagnostics);
    }
};

const Registered<OperatorsTest> theOperatorsTest;

} // namespace ls::testing

#if __has_include("operators_test.moc")
#include "operators_test.moc"
#endif
