#include "core/run/dependence.h"
#include "tests/device/device_suite.h"

#include <set>

namespace ls::testing {

class ProbeTest : public DeviceSuite {
    Q_OBJECT

    /// The cells behind the output's row 1, column 2, as "x,y" in order.
    std::string cellsBehind() {
        const AnalysisPtr analysis = runner().lastRun();
        const Numbers before = values();
        DependenceProbe probe(analysis, 0, {.buffer = analysis->scope.outputs[0], .first = 1 * 4 + 2});
        const auto found = probe.advance(runner(), [] { return false; });
        if (!found || values() != before)
            return found ? "the result was not restored" : found.error().message;
        std::set<std::string> cells;
        for (const Influence& part : found->parts)
            cells.insert(formatText("{},{}", part.area.left, part.area.top));
        return joinItems(cells, " ");
    }

private slots:
    void followsPaddedChannelsLastStorage() {
        EXPECT_CLEAN(run(R"x(<Input shape="1,3,7,9" fill="uniform(0, 1)"/><Output dim="3,4"/>
            <Kernel source="kernel.cl" layout="nhwc" stepping="1,4,1,4"><Launch call="run(in, out)" global="12"/></Kernel>)x",
                         R"(kernel void run(global const float* in, global float* out) {
            const int i = get_global_id(0);
            in += i / 4 * INPUT0_Y_PITCH + i % 4 * INPUT0_X_PITCH;
            out[i] = in[2] - in[1] + in[3 * INPUT0_Y_PITCH + 5 * INPUT0_X_PITCH]; })"));
        QCOMPARE(cellsBehind(), "2,1 7,4");
    }

    void seesThroughAMaximumOfIntegers() {
        EXPECT_CLEAN(run(R"x(<Input shape="6,8" type="i32" fill="integers(0, 1000)"/><Output dim="3,4" type="i32"/>)x" +
                             launching("run(in, out)", "12"),
                         R"(kernel void run(global const int* in, global int* out) {
            const int i = get_global_id(0);
            in += i / 4 * 16 + i % 4 * 2;
            out[i] = max(max(in[0], in[1]), max(in[8], in[9])); })"));
        QCOMPARE(cellsBehind(), "4,2 4,3 5,2 5,3");
    }
};

const Registered<ProbeTest> theProbeTest;

} // namespace ls::testing

#if __has_include("probe_test.moc")
#include "probe_test.moc"
#endif
