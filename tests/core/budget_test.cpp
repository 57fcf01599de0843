#include "core/expr/budget.h"
#include "core/layer/loose_scope.h"
#include "core/layer/sweep.h"
#include "tests/support/testing.h"

namespace ls::testing {

class BudgetTest : public QObject {
    Q_OBJECT

    Folder directory;

    /// `{0}` in `pattern` is the index of the copy.
    static std::string repeatText(std::string_view pattern, int count) {
        std::string text;
        for (int index = 0; index < count; ++index)
            text += formatPattern(pattern, index);
        return text;
    }

    AnalysisPtr analyseLayer(const std::string& body, const std::string& kernelBody = "") const {
        directory.write("k.cl", "kernel void run() {}");
        return directory.analyse(formatText(R"x(<Layer><Input name="x" shape="2,3"/>{}<Output dim="x.shape"/>
            <Kernel source="k.cl">{}<Launch call="run()" global="1"/></Kernel></Layer>)x",
                                            body, kernelBody));
    }

    static std::string joinCodes(const AnalysisPtr& analysis) {
        std::vector<std::string> codes;
        for (const Diagnostic& diagnostic : analysis->diagnostics)
            codes.push_back(diagnostic.code);
        return joinItems(codes, ",");
    }

    const std::string longList = R"x(<Let name="v" value="range(4096)"/>)x";
    const std::string longText = formatText(R"(<Parameter name="t" value="{}"/>)", std::string(25'000, 'a'));

private slots:
    void manyLongListsAreRefusedAtALet() {
        const AnalysisPtr analysis =
            analyseLayer(repeatText("<Let name=\"v{0}\" value=\"range(4096) * in.n\"/>\n", 2000));
        QCOMPARE(joinCodes(analysis), code::tooLarge);
        const Diagnostic& error = analysis->diagnostics[0];
        QVERIFY(error.source->text(error.source->lineAround(error.span.begin)).starts_with("<Let"));
        QVERIFY(!analysis->plan);
    }

    void everyUseOfAListOrTextCounts() {
        for (const auto& [body, kernelBody] : std::vector<std::pair<std::string, std::string>>{
                 {longList + repeatText(R"(<Let name="w{0}" value="v"/>)", 600), ""},
                 {longList + formatText(R"x(<Let name="w" value="1 ? 1 : sum({}0)"/>)x", repeatText("v,", 600)), ""},
                 {longList, formatText(R"x(<Launch call="run({}0)" global="1"/>)x", repeatText("v,", 600))},
                 {longList + formatText(R"(<Error name="e">{}</Error>)", repeatText("{{v}}", 600)), ""},
                 {longText + repeatText(R"(<Let name="w{0}" value="t"/>)", 100), ""},
                 {longText, repeatText(R"(<Define name="D{0}" value="t"/>)", 100)}})
            QCOMPARE(joinCodes(analyseLayer(body, kernelBody)), code::tooLarge);
    }

    void fusedLayersCountTowardTheLimit() {
        directory.write("step.xml",
                        formatText("<Layer><Description>{}</Description></Layer>", std::string(1 << 20, 'a')));
        QCOMPARE(joinCodes(analyseLayer(repeatText(R"(<Fuses source="step.xml"/>)", 20))), code::tooLarge);
    }

    void elementAndAttributeCountsAreLimited() {
        QCOMPARE(joinCodes(analyseLayer(repeatText(R"(<Fuses source="missing.xml"/>)", 257))), code::tooLarge);
        QCOMPARE(joinCodes(analyseLayer(repeatText("<Case/>", 16385))), code::tooLarge);
        QCOMPARE(joinCodes(analyseLayer(formatText(R"(<Option name="o" tune="{}"/>)", repeatText("{0},", 5000)))), "");
        EXPECT_ONLY(analyseLayer(repeatText(R"(<Option name="o{0}"/>)", 1025) +
                                 formatText("<Case {}/>", repeatText(R"(o{0}="1" )", 1025)))
                        ->diagnostics,
                    code::tooLarge, "o1024");
    }

    void errorsBeforeTheLimitAreKept() {
        QCOMPARE(joinCodes(analyseLayer(R"(<Let name="a" value="1 / 0"/>)" + longList +
                                        repeatText(R"(<Let name="w{0}" value="v"/>)", 600))),
                 "division-by-zero,too-large");
    }

    void valuesStayExactAfterFormulasAreExhausted() {
        const AnalysisPtr analysis =
            analyseLayer(repeatText(R"x(<Let name="v{0}" value="range(4096) * in.n + in.c"/>)x", 20));
        EXPECT_CLEAN(analysis->diagnostics);
        const auto getLastItem = [&](const char* name) { return itemsOf(analysis->scope.names.at(name).value).back(); };
        QCOMPARE(getLastItem("v0").formula.text(), "C + 4095*N");
        QCOMPARE(getLastItem("v19").formula.text(), "?");
        QCOMPARE(toDouble(getLastItem("v19").number), 4095 * 2 + 3);
    }

    void substitutedErrorTextIsNotExpandedAgain() {
        const AnalysisPtr analysis = analyseLayer(R"(<Parameter name="a" value="{b}{b}"/><Parameter name="b" value="7"/>
                                                     <Error name="e">{{b} {a} {c} {} {b</Error>)");
        QCOMPARE(analysis->plan.value().buffers[1].errorText, "{7 '{b}{b}' {c} {} {b");
    }

    void standaloneExpressionIsLimited() {
        const Tree tree = parseExpression(repeatText("range(4096);", 600), Grammar::Parts);
        const Diagnostics errors = evaluateParts(tree, looseScope({}).value()).errors;
        QCOMPARE(errors.size(), 1U);
        QCOMPARE(errors[0].code, code::tooLarge);
    }

    void sweepStopsAtItsTotalLimit() {
        const AnalysisPtr analysis = analyseLayer(longText + repeatText(R"(<Let name="w{0}" value="t"/>)", 10));
        const std::vector<SweepPoint> points = sweep(*analysis, sweepTargets(*analysis)[0], 1, maxSweepPoints);
        QVERIFY(points.size() > 100 && points.size() < 200);
        QCOMPARE(points[99].dims, (Shape{100, 3}));
        QVERIFY(points.back().problem.contains("of the sweep exceed the total limit"));
    }

    void nestedBudgetUnwindsToTheOutermostExceeded() {
        std::optional<Diagnostic> innerError;
        const auto chargeInner = [&] { innerError = runWithBudget("inner", 4, [] { chargeItems(6, nullptr, {}); }); };
        const auto outerError = runWithBudget("outer", 10, [&] {
            chargeInner();
            chargeInner();
            QFAIL("the second charge exceeds the outer budget");
        });
        QVERIFY(innerError.value().message.contains("inner"));
        QVERIFY(outerError.value().message.contains("outer"));
    }
};

const Registered<BudgetTest> theBudgetTest;

} // namespace ls::testing

#if __has_include("budget_test.moc")
#include "budget_test.moc"
#endif
