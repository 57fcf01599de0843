#include "core/run/timing.h"
#include "core/verify/answer_key.h"
#include "core/verify/trial.h"
#include "tests/device/device_suite.h"

#include <cmath>
#include <cstring>

namespace ls::testing {

class MeasuringTest : public DeviceSuite {
    Q_OBJECT

    /// Whether the device and the host agree on the last run's output, with its cell 5 expected to be `value`.
    void judge(double value, bool isRight) {
        const Analysis& layer = *runner().lastRun();
        const Tensor actual = downloadOutputs(runner()).value()[0];
        Tensor expected = converted(actual, ElementType::F64);
        std::memcpy(&expected.data[5 * sizeof value], &value, sizeof value);
        const auto failure = AnswerKey(layer, {expected}, "the test").check(runner());
        QCOMPARE(compare(actual, expected, toleranceFor(layer, actual.type, nullptr)).wrong, isRight ? 0 : 1);
        QCOMPARE(failure ? failure->message : "",
                 isRight ? "" : "'out' differs from the test in 1 of 12 elements, first at [0, 0, 1, 2]");
    }

private slots:
    void theDeviceComparesAsTheHostDoes() {
        for (const ElementType type : {ElementType::F32, ElementType::F16, ElementType::F64, ElementType::I64}) {
            EXPECT_CLEAN(
                run(formatText(R"x(<Output dim="1,2,2,3" type="{}" layout="nhwc" fill="8"/>)x", typeName(type)) +
                        launching("run(out)", "1"),
                    "kernel void run(global OUTPUT_TYPE* out) {}"));
            judge(8, true);
            judge(9, false);
            if (!traits(type).isFloat)
                continue;
            judge(8 * (1 + usualTolerance(type)), true);
            judge(8 * (1 + 4 * usualTolerance(type)), false);
            judge(NAN, false);
            judge(HUGE_VAL, false);
        }
    }

    void eachLaunchGetsItsOwnTime() {
        EXPECT_CLEAN(run(R"x(<Output dim="64" fill="1"/><Kernel source="kernel.cl">
                             <Launch call="run(out, 1)" global="64" local="32"/><Launch call="run(out, 1)" global="0"/>
                             <Launch call="run(out, 100000)" global="64" local="32"/></Kernel>)x",
                         "kernel void run(global float* out, int turns) { float v = out[get_global_id(0)];"
                         "for (int i = 0; i < turns; ++i) v = v * v; out[get_global_id(0)] = v; }"));
        const Timing timing = timeLastRun(runner(), {5, 1, 0}).value();
        QCOMPARE(timing.launches.size(), 2);
        QVERIFY(timing.launches[1].microseconds > timing.launches[0].microseconds);
        QVERIFY(timing.limits.flopsPerSecond > 0 && timing.downloadMicroseconds > 0);
        QCOMPARE(timing.launches[0].occupancy.has_value(), isCuda());
        QVERIFY(!isCuda() || (timing.launches[0].occupancy->groups == 2 && timing.launches[0].occupancy->share < 1));
    }

    void aRivalThatCrashesLeavesTheResult() {
        const auto layerShifting = [](int shift) {
            return R"(<Output dim="4"/>)" + launching(formatText("run(out, {})", shift), "4");
        };
        const std::string source =
            "kernel void run(global float* out, long far) { out[get_global_id(0) + (far << 44)] = 7; }";
        EXPECT_CLEAN(run(layerShifting(0), source));
        auto wild = std::make_shared<Analysis>(*runner().lastRun());
        wild->plan->launches[0].arguments[1] = Number(int64_t{1});
        const Duel outcome = duel(runner(), {"the rival", wild}).value();
        QVERIFY2(outcome.problem.starts_with("the rival cannot run"), outcome.problem.c_str());
        QCOMPARE(values(), Numbers(4, 7));
    }
};

const Registered<MeasuringTest> theMeasuringTest;

} // namespace ls::testing

#if __has_include("measuring_test.moc")
#include "measuring_test.moc"
#endif
