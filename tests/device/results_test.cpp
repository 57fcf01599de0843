#include "core/run/timing.h"
#include "tests/device/device_suite.h"

#include <numeric>

namespace ls::testing {

/// What can be learnt of a finished run: pictures, probes, printed text and times.
class ResultsTest : public DeviceSuite {
    Q_OBJECT

    /// Each cell holds its logical index, in storage that is neither dense nor in logical order.
    Diagnostics runRamp(int cells = 12) {
        return run(formatText(R"x(<Output dim="1,3,2,2"/><Kernel source="kernel.cl" layout="nhwc" stepping="1,4,1,1">
                                   <Launch call="run(out)" global="{}"/></Kernel>)x",
                              cells),
                   R"(kernel void run(global OUTPUT_TYPE* out) {
                       const int i = get_global_id(0);
                       OUTPUT_STORE(out, i % 4 * OUTPUT_X_PITCH + i / 4, i); })",
                   {.type = ElementType::F16});
    }

    /// The palette gives each entry its own index.
    Numbers pixelsOf(View view) {
        view.palette.resize(259);
        std::iota(view.palette.begin(), view.palette.end(), 0);
        Bytes bytes;
        runner().ask(message::Render{view}, &bytes).value();
        return numbersOf({ElementType::U32, {view.height, view.width}, bytes});
    }

    Diagnostics runPrinting(int items) {
        return run(R"(<Output dim="1" fill="0"/>)" + launching("run(out, 42)", toText(items)),
                   R"(kernel void run(global float* out, int n) { printf("the answer is %d\n", n); })");
    }

private slots:
    void summariesAndProbesUseLogicalOrder() {
        EXPECT_CLEAN(runRamp());
        QVERIFY(runner().check().summaries.at(0).range == (ValueRange{0, 11}));
        const Cells cells =
            runner().ask(message::Gather{{.first = 1, .across = 2, .stepAcross = 2, .down = 2, .stepDown = 8}}).value();
        QCOMPARE((Numbers{cells.value(0), cells.value(1), cells.value(2), cells.value(3)}), (Numbers{1, 3, 9, 11}));
        QVERIFY(!runner().ask(message::Gather{{.first = 12}}));
        QVERIFY(!runner().ask(message::Gather{{.first = 0, .across = 2, .stepAcross = -1}}));
    }

    void picturesShowChannelsAsTilesOrColours() {
        EXPECT_CLEAN(runRamp());
        const ValueRange bytes{0, 255};
        QCOMPARE(
            pixelsOf({0, {.firstChannel = 1, .tileCount = 2, .tilesAcross = 2, .gap = 1}, 0, 0, 5, 2, 5, 2, bytes}),
            (Numbers{4, 5, 0, 8, 9, 6, 7, 0, 10, 11}));
        QCOMPARE(pixelsOf({0, {.isRgb = true}, 1, 1, 1, 1, 2, 1, bytes}), Numbers(2, 0xFF03070B));
        QCOMPARE(pixelsOf({0, {.firstChannel = 2}, 1, 1, 1, 1, 1, 1}), Numbers{255});
        QVERIFY(!runner().ask(message::Render{{0, {.firstChannel = 3}, 0, 0, 1, 1, 1, 1}}));
        QVERIFY(!runner().ask(message::Render{{0, {.batch = -1}, 0, 0, 1, 1, 1, 1}}));
    }

    void unwrittenCellsShowAsSuch() {
        QCOMPARE(runRamp(3).at(0).code, code::unwrittenOutput);
        QCOMPARE(pixelsOf({0, {}, 0, 0, 2, 2, 2, 2, ValueRange{0, 255}}), (Numbers{0, 1, 2, 258}));
        QCOMPARE(runner().ask(message::Gather{{.first = 3}})->text(0), "unwritten");
    }

    void printedTextComesBackCapped() {
        EXPECT_CLEAN(runPrinting(20000));
        QVERIFY(report->printed.starts_with("the answer is 42\n") && report->printed.size() < 70000);
        EXPECT_CLEAN(runPrinting(1));
        QCOMPARE(report->printed, "the answer is 42\n");
    }

    void aKernelThatPrintsCanBeTimed() {
        runner().timeoutSeconds = 3;
        EXPECT_CLEAN(run(R"(<Output dim="1"/>)" + launching("run(out)", "1"),
                         R"(kernel void run(global float* out) { printf("tick %d\n", 1); *out = 1; })"));
        const auto timing = timeLastRun(runner(), StoppingRule::live);
        QVERIFY2(timing, timing ? "" : timing.error().message.c_str());
        EXPECT_CLEAN(runPrinting(1));
        QCOMPARE(report->printed, "the answer is 42\n");
    }

    void timingLeavesTheResultAlone() {
        EXPECT_CLEAN(
            run(R"(<Input shape="4096" fill="2"/><Output dim="4096" fill="1"/>)" + launching("run(in, out)", "4096"),
                "kernel void run(global const float* in, global float* out) {"
                "out[get_global_id(0)] += in[get_global_id(0)]; }"));
        const Timing timing = timeLastRun(runner(), StoppingRule::live).value();
        QVERIFY(timing.cold.times.median() > 0 && timing.hot.times.median() > 0 && timing.limits.bytesPerSecond > 0);
        QCOMPARE(timing.bytes, 2 * 4 * 4096);
        QCOMPARE(values(), Numbers(4096, 3));
        QCOMPARE(timeLastRun(runner(), StoppingRule::live, [] { return true; }).error().code, cancelledCode);
    }
};

const Registered<ResultsTest> theResultsTest;

} // namespace ls::testing

#if __has_include("results_test.moc")
#include "results_test.moc"
#endif
