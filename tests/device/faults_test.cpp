#include "tests/device/device_suite.h"

namespace ls::testing {

class FaultsTest : public DeviceSuite {
    Q_OBJECT

    static constexpr auto call = "run(in, out, far)", input = R"(Input shape="8")", output = R"(Output dim="8")";

    Diagnostics runStatement(const std::string& statement, int64_t far = 0, ElementType type = ElementType::F32) {
        return run(formatText(R"(<{}/><{}/><Let name="far" value="{}"/>)", input, output, far) + launching(call, "8"),
                   "kernel void run(global UNIT_TYPE* in, volatile global UNIT_TYPE* out, long far) {\n"
                   "    const int i = get_global_id(0);\n" +
                       statement + "\n}",
                   {.type = type});
    }

    const std::string shifted = "out[i + far] = in[i];";
    const std::string endless = "do out[i] = 1; while (far);";

private slots:
    void aCompileErrorLiesOnItsOwnWord() {
        const Diagnostics diagnostics = runStatement("out[i] = INPUT0_LENGTH + missing;");
        EXPECT_ONLY(diagnostics, code::compile, "missing");
        QCOMPARE(diagnostics[0].source->position(diagnostics[0].span.begin).line, 3);
    }

    void aSkippedIncludeShiftsNoLine() {
        folder.write("long.h", "\n\n\n\n");
        EXPECT_ONLY(runStatement("#if 0\n#include \"long.h\"\n#endif // long.h\nout[i] = missing;\n\n"), code::compile,
                    "missing");
    }

    void aFunctionIsNoKernel() {
        EXPECT_ONLY(run(R"(<Output dim="1"/>)" + launching("value(out)", "1"),
                        "kernel void run(global float* out) { float value = 1; *out = value; }"),
                    code::unknownName, "value");
    }

    void aRefusedFlagIsReported() {
        EXPECT_ONLY(run(R"x(<Output dim="1"/><Kernel source="kernel.cl" flags="--no-such-flag">
                            <Launch call="run(out)" global="1"/></Kernel>)x",
                        "kernel void run(global float* out) { *out = 1; }"),
                    code::compile, "--no-such-flag");
    }

    void writesOutsideAreFound() {
        for (const int far : {1, -1})
            EXPECT_ONLY(runStatement("out[i] = 1; out[i + far] = 1;", far), code::outOfBounds, output);
        EXPECT_CLEAN(runStatement("out[i] = 1; out[i + far] = 1;"));
    }

    void readsOutsideAreFound() { EXPECT_ONLY(runStatement("out[i] = in[i + far];", 1), code::outOfBounds, input); }

    void aChangedInputIsFoundAndRestored() {
        const std::string statement = "out[i] = in[i]; if (far) in[i] = 0;";
        EXPECT_ONLY(runStatement(statement, 1), code::inputModified, input);
        EXPECT_CLEAN(runStatement(statement));
        QVERIFY(values()[0] != 0);
    }

    void unwrittenCellsAreFound() {
        EXPECT_ONLY(runStatement("out[i] += in[i];"), code::unwrittenOutput, output);
        const std::string writesThePoison = "if (i >= far) out[i] = 0xA5;";
        EXPECT_ONLY(runStatement(writesThePoison, 1, ElementType::U8), code::unwrittenOutput, output);
        EXPECT_CLEAN(runStatement(writesThePoison, 0, ElementType::U8));
    }

    void aNanOfTheKernelsOwnIsAWarning() {
        const Diagnostics diagnostics = runStatement("out[i] = sqrt(far - 1.0f);");
        EXPECT_ONLY(diagnostics, code::notFinite, output);
        QVERIFY(!hasErrors(diagnostics));
    }

    void aWildPointerCostsOnlyTheWorker() {
        runner().keepSpare();
        EXPECT_ONLY(runStatement(shifted, int64_t{1} << 44), code::crash, call);
        EXPECT_CLEAN(runStatement(shifted));
        QCOMPARE(values(), values("in"));
        QVERIFY(!isCuda() || !report->wasCompiled); // the parent kept the binary
    }

    void anEndlessLoopIsStopped() {
        EXPECT_CLEAN(runStatement(endless));
        runner().timeoutSeconds = 0.3;
        EXPECT_ONLY(runStatement(endless, 1), code::timeout, call);
        runner().timeoutSeconds = defaultTimeoutSeconds;
        EXPECT_CLEAN(runStatement(endless));
    }

    void aRunCanBeCancelled() {
        bool isRunning = false;
        runner().onStage = [&](message::Stage stage) { isRunning = stage == message::Stage::Running; };
        runner().shouldCancel = [&] { return isRunning; };
        EXPECT_ONLY(runStatement(endless, 1), cancelledCode, "");
        runner().shouldCancel = {};
        EXPECT_CLEAN(runStatement(endless));
    }

    void aTensorPastTheDevicesMemoryIsRefused() {
        EXPECT_ONLY(run(R"(<Output dim="200000, 1000000"/>)" + launching("run(out)", "1"),
                        "kernel void run(global float* out) {}"),
                    code::tooLarge, R"(Output dim="200000, 1000000")");
    }
};

const Registered<FaultsTest> theFaultsTest;

} // namespace ls::testing

#if __has_include("faults_test.moc")
#include "faults_test.moc"
#endif
