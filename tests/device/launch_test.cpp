#include "tests/device/device_suite.h"

namespace ls::testing {

class LaunchTest : public DeviceSuite {
    Q_OBJECT

    Diagnostics callScalars(const std::string& arguments) {
        return run(R"(<Output dim="4" type="i64"/>)" + launching("run(out, " + arguments + ")", "1"), R"(
            kernel void run(global long* out, unsigned char a, int b, long c, float d) {
                out[0] = a; out[1] = b; out[2] = c - 1; out[3] = d; })");
    }

    Diagnostics countWorkItems(const std::string& global, const std::string& local = "") {
        return run(formatText(R"(<Let name="g" value="{}"/><Output dim="g" type="i32" fill="0"/>)", global) +
                       launching("run(out, out.n, out.c)", "g", local),
                   R"(kernel void run(global int* out, int w, int h) {
                       atomic_add(out + (get_global_id(2) * h + get_global_id(1)) * w + get_global_id(0), 1); })");
    }

    bool eachRanOnce() {
        return std::ranges::all_of(values(), [](double count) { return count == 1; });
    }

private slots:
    void scalarsTakeTheDeclaredType() {
        EXPECT_CLEAN(callScalars("255, -4.0, 5000000001, 16777217"));
        QCOMPARE(values(), (Numbers{255, -4, 5e9, 16777216}));
    }

    void scalarsThatDoNotFitAreRefused() {
        EXPECT_ONLY(callScalars("256, 0, 0, 0"), code::argumentType, "256");
        EXPECT_ONLY(callScalars("-1, 0, 0, 0"), code::argumentType, "-1");
        EXPECT_ONLY(callScalars("0, 1.5, 0, 0"), code::argumentType, "1.5");
        EXPECT_ONLY(callScalars("0, 0, 0, 1e39"), code::argumentType, "1e39");
        EXPECT_ONLY(callScalars("0, out[0], 0, 0"), code::argumentType, "out[0]");
        EXPECT_ONLY(callScalars("0"), code::argumentCount, "run(out, 0)");
    }

    void textAndListsArriveAsBuffers() {
        EXPECT_CLEAN(
            run(R"(<Parameter name="pads" value="4,-5"/><Parameter name="mode" value="ab"/><Output dim="6"/>)" +
                    launching("run(out, 'hi', mode, pads, pads, pads[:0])", "1"),
                R"(kernel void run(global float* out, constant char* a, global const unsigned char* b,
                                            constant short* c, global const float* d, global const int* none) {
                             out[0] = a[1]; out[1] = a[2]; out[2] = b[0]; out[3] = c[0]; out[4] = c[1]; out[5] = d[1]; })"));
        QCOMPARE(values(), (Numbers{'i', 0, 'a', 4, -5, -5}));
    }

    void typedefsAreResolved() {
        const std::string source = R"(typedef float real; typedef short count; typedef global real* reals;
            kernel void run(global real* out, reals again, count n) { out[0] = n; again[1] = 2; })";
        EXPECT_CLEAN(run(R"(<Output dim="2"/>)" + launching("run(out, out, -7)", "1"), source));
        QCOMPARE(values(), (Numbers{-7, 2}));
        EXPECT_ONLY(run(R"(<Output dim="2"/>)" + launching("run(out, out, 40000)", "1"), source), code::argumentType,
                    "40000");
        EXPECT_ONLY(run(R"(<Output dim="2" type="i32"/>)" + launching("run(out, out, 1)", "1"), source),
                    code::argumentType, "out");
    }

    void withNoLocalExactlyGlobalItemsRun() {
        for (const char* global : {"10007", "257, 13", "3, 131, 67"}) {
            EXPECT_CLEAN(countWorkItems(global));
            QVERIFY(eachRanOnce());
        }
    }

    void gridsMayPass65535InYAndZ() {
        for (const char* global : {"2, 70001, 1", "1, 2, 70001"}) {
            const Diagnostics diagnostics = countWorkItems(global, R"(local="1,1,1")");
            if (isReworded) { // a .cu kernel reads blockIdx itself, so its grid cannot be folded
                EXPECT_ONLY(diagnostics, code::launchLimit, "g");
                continue;
            }
            EXPECT_CLEAN(diagnostics);
            QVERIFY(eachRanOnce());
        }
    }

    void groupsPastTheLimitAreRefused() {
        EXPECT_ONLY(countWorkItems("4", R"(local="512, 512")"), code::launchLimit, "512, 512");
        EXPECT_ONLY(countWorkItems("4", R"(shared="1000000000")"), code::launchLimit, "1000000000");
    }

    void includesAreFoundAndWatched() {
        const std::string body = R"x(<Output dim="1"/><Kernel source="kernel.cl" flags="-I lib">
            <Launch call="run(out)" global="1"/></Kernel>)x";
        const std::string source =
            "#include \"a.h\"\n#include \"a.h\"\nkernel void run(global float* out) { *out = A; }";
        folder.write("a.h", "#pragma once\n#include \"b.h\"\nenum { A = B + OUTPUT_LENGTH };");
        for (const int number : {10, 20}) {
            folder.write("lib/b.h", formatText("#define B {}", number));
            EXPECT_CLEAN(run(body, source));
            QCOMPARE(values(), Numbers{number + 1.0});
        }
        folder.write("lib/b.h", "\nenum { B = oops };");
        const Diagnostics diagnostics = run(body, source);
        EXPECT_ONLY(diagnostics, code::compile, "oops");
        QCOMPARE(diagnostics[0].source->path().filename().string(), "b.h");
    }

    void onlyNewTextCompiles() {
        const auto runWith = [&](int size, int gain, int offset) {
            return run(formatText(R"(<Output dim="{}"/>)", size) + launching(formatText("run(out, {})", gain), "out.n"),
                       formatText("kernel void run(global OUTPUT_TYPE* out, int gain) {{"
                                  "out[get_global_id(0)] = gain + {}; }}",
                                  offset));
        };
        for (const auto& [size, gain, offset, compiles] : {std::tuple{1, 1, 100, true},
                                                           {1, 2, 100, false},
                                                           {5, 2, 100, false},
                                                           {5, 2, 200, true},
                                                           {5, 3, 100, false}}) {
            EXPECT_CLEAN(runWith(size, gain, offset));
            QCOMPARE(report->wasCompiled, compiles);
            QCOMPARE(values(), Numbers(size, gain + offset));
        }
    }

    void theListingHoldsWhatTheCompilerGot() {
        EXPECT_CLEAN(callScalars("1, 2, 3, 4"));
        const Listing listing = runner().ask(message::GetListing{}).value();
        QVERIFY(listing.source.find("out[2] = c - 1") != std::string::npos);
        QVERIFY(!listing.binary.empty());
        QCOMPARE(std::ssize(report->kernels.at(0).parameters), 5);
        if (isCuda()) {
            QVERIFY(listing.binary.find(".entry") != std::string::npos);
            QVERIFY(report->kernels[0].registers > 0 && report->kernels[0].spillBytes == 0);
        }
    }
};

const Registered<LaunchTest> theLaunchTest;

} // namespace ls::testing

#if __has_include("launch_test.moc")
#include "launch_test.moc"
#endif
