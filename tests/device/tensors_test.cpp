#include "tests/device/device_suite.h"

#include <numeric>
#include <set>

namespace ls::testing {

class TensorsTest : public DeviceSuite {
    Q_OBJECT

    const std::string addOne = R"(kernel void run(global const float* in, global float* out) {
        out[get_global_id(0)] = in[get_global_id(0)] + 1; })";

    static Numbers plus(Numbers numbers, double more) {
        for (double& number : numbers)
            number += more;
        return numbers;
    }

private slots:
    void everyTypeLoadsAndStores() {
        std::string body, source, launches;
        for (const ElementTraits& element : elementTypes()) {
            body += formatText(R"(<Input name="{0}_in" shape="301" type="{0}"/>
                <Output name="{0}_out" dim="301" type="{0}"/> <Output name="{0}_half" dim="301" type="{0}"/>)",
                               element.name);
            const int index = static_cast<int>(element.type);
            source += formatText(R"(
                kernel void run_{0}(global const INPUT{0}_TYPE* in, global OUTPUT{1}_TYPE* out, global OUTPUT{2}_TYPE* part) {{
                    const int i = get_global_id(0);
                    OUTPUT{1}_STORE(out, i, INPUT{0}_LOAD(in, i));
                    OUTPUT{2}_STORE(part, i, (i + 0.37f) / 3);
                }})",
                                 index, 2 * index, 2 * index + 1);
            launches += formatText(R"x(<Launch call="run_{0}({1}_in, {1}_out, {1}_half)" global="301"/>)x", index,
                                   element.name);
        }
        if (!device.info.hasDoubles)
            QSKIP("the device has no f64");
        EXPECT_CLEAN(run(body + R"(<Kernel source="kernel.cl">)" + launches + "</Kernel>", source));
        Tensor thirds = Tensor::zeros(ElementType::F32, {301});
        for (int i = 0; i < 301; ++i)
            reinterpret_cast<float*>(thirds.data.data())[i] = (static_cast<float>(i) + 0.37F) / 3;
        for (const ElementTraits& element : elementTypes()) {
            const int first = 3 * static_cast<int>(element.type);
            QVERIFY2(runner().download(first)->data == runner().download(first + 1)->data, element.name.data());
            EXPECT_CLOSE(numbersOf(*runner().download(first + 2)), numbersOf(converted(thirds, element.type)), 1e-6);
        }
    }

    void everyRankRuns() {
        const std::string body = R"(<Input shape="1" rank="any"/><Output dim="in.shape"/>)";
        for (Shape shape; shape.size() <= maxRank; shape.push_back(2 + std::ssize(shape) % 2)) {
            EXPECT_CLEAN(run(body + launching("run(in, out)", "out.size"), addOne, {.shapes = {{"0", shape}}}));
            QCOMPARE(runner().download(1)->shape, shape);
            EXPECT_CLOSE(values(), plus(values("in"), 1), 1e-6);
        }
    }

    void emptyTensorsAreLegal() {
        EXPECT_CLEAN(
            run(R"(<Input shape="2,0,3"/><Output dim="in.shape"/>)" + launching("run(in, out)", "out.size"), addOne));
        QCOMPARE(runner().download(1)->shape, (Shape{2, 0, 3}));
        EXPECT_CLEAN(run(R"(<Input shape="0"/><Output dim="1"/>)" + launching("run(in, out, in.size)", "1"),
                         "kernel void run(global const float* in, global float* out, int n) { *out = n ? *in : 7; }"));
        QCOMPARE(values(), Numbers{7});
    }

    void weightsArePaddedWithZeros() {
        EXPECT_CLEAN(run(R"(<Weights name="k" dim="2,2" internal="3,4" fill="1"/><Output dim="12"/>)" +
                             launching("run(weights.k, out)", "12"),
                         addOne));
        QCOMPARE(values(), (Numbers{2, 2, 1, 1, 2, 2, 1, 1, 1, 1, 1, 1}));
        QCOMPARE(values("k"), Numbers(4, 1));
    }

    void launchesShareScratchInOrder() {
        EXPECT_CLEAN(
            run(R"x(<Input shape="99"/><Scratch name="a" dim="99"/><Scratch name="b" dim="99"/><Output dim="99"/>
            <Kernel source="kernel.cl"><Launch call="run(in, a)" global="99"/>
            <Launch call="run(a, b)" global="99" local="3"/><Launch call="run(b, out)" global="99"/></Kernel>)x",
                addOne));
        EXPECT_CLOSE(values(), plus(values("in"), 3), 1e-6);
    }

    void fillsFollowTheirRecipe() {
        EXPECT_CLEAN(run(R"x(<Input name="a" shape="9999"/><Input name="b" shape="9999" fill="uniform(2, 3)"/>
            <Input name="c" shape="99" type="i8" fill="integers(-1, 2)"/><Output dim="9999"/>)x" +
                             launching("run(a, out)", "9999"),
                         addOne));
        const Numbers normal = values("a"), integers = values("c");
        QVERIFY(std::abs(std::accumulate(normal.begin(), normal.end(), 0.0)) < 400);
        QVERIFY(std::abs(std::inner_product(normal.begin(), normal.end(), normal.begin(), 0.0) - 9999) < 600);
        QVERIFY(std::ranges::min(values("b")) >= 2 && std::ranges::max(values("b")) <= 3);
        QVERIFY(std::set(integers.begin(), integers.end()) == (std::set<double>{-1, 0, 1}));
    }

    void anOutputGetsItsFillBeforeEveryRun() {
        for (int round = 0; round < 2; ++round) {
            EXPECT_CLEAN(run(R"(<Output dim="3" fill="2 * 3"/>)" + launching("run(out, out)", "3"), addOne));
            QCOMPARE(values(), Numbers(3, 7));
        }
    }

    void layoutAndSteppingExistOnlyOnTheDevice() {
        const std::string source = R"(
            kernel void run(global const float* in, global float* out, global float* raw, constant int* s, int stored) {
                for (int c = 0; c < 3; ++c) for (int y = 0; y < 2; ++y) for (int x = 0; x < 5; ++x)
                    out[c * s[1] + y * s[2] + x * s[3]] = in[c * s[1] + y * s[2] + x * s[3]] + 1;
                for (int i = 0; i < stored; ++i) raw[i] = in[i];
            })";
        for (const std::string layout : {"nchw", "nhwc"}) {
            EXPECT_CLEAN(
                run(formatText(R"x(<Input shape="1,3,2,5"/><Output dim="in.shape"/><Output name="raw" dim="48"/>
                <Kernel source="kernel.cl" layout="{}" stepping="1,4,1,2">
                <Launch call="run(in, out, raw, in.stride, raw.size)" global="1"/></Kernel>)x",
                               layout),
                    source));
            const Numbers in = values("in");
            Numbers stored(48);
            for (int i = 0; i < 30; ++i) {
                const int c = i / 10, y = i / 5 % 2, x = i % 5;
                stored[layout == "nchw" ? (c * 2 + y) * 6 + x : (y * 6 + x) * 4 + c] = in[i];
            }
            QCOMPARE(values("raw"), stored);
            EXPECT_CLOSE(values(), plus(in, 1), 1e-6);
        }
    }

    void theFirstKernelThatSuitsRuns() {
        folder.write("wide.cl", "kernel void run(global int* out) { *out = 1; }");
        folder.write("any.cu", "__global__ void run(int* out) { *out = 2; }");
        folder.write("any.cl", "kernel void run(global int* out) { *out = 3; }");
        const std::string xml = R"x(<Layer types="f32,i64"><Output dim="1" type="i32"/>
            <Kernel source="wide.cl" types="i64"><Launch call="run(out)" global="1"/></Kernel>
            <Kernel source="any.cu"><Launch call="run(out)" global="1"/></Kernel>
            <Kernel source="any.cl"><Launch call="run(out)" global="1"/></Kernel></Layer>)x";
        EXPECT_CLEAN(run(folder.analyse(xml, {.type = ElementType::I64, .backend = device.info.backend})));
        QCOMPARE(values(), Numbers{1});
        EXPECT_CLEAN(run(folder.analyse(xml, {.backend = device.info.backend})));
        QCOMPARE(values(), Numbers{isCuda() ? 2.0 : 3.0});
    }

    void macrosDescribeTheLayer() {
        EXPECT_CLEAN(selfCheck("macros.cl", R"x(<Input shape="2,3,4,5"/><Input shape="7" type="u8"/>
            <Weights name="filter" dim="6,3,2,1" internal="8,3,2,1"/><Parameter name="window" value="3x2"/>
            <Output dim="2,3,4,5" fill="0"/><Output dim="" type="i16" fill="0"/>
            <Kernel source="kernel.cl" layout="nhwc" stepping="1,4,1,1" flags="-DFROM_FLAG=7">
            <Define name="NEGATIVE" value="-3"/><Define name="TENTH" value="0.1"/><Define name="WHOLE" value="2.0"/>
            <Define name="TINY" value="1e-30"/><Define name="WIDE" value="5000000000"/><Define name="YES" value="2 > 1"/>
            <Define name="ENDLESS" value="-inf"/><Define name="NO_NUMBER" value="nan"/><Define name="WORD" value="'a?\'"/>
            <Define name="PADS" value="4, -5, 6"/><Define name="GAINS" value="1, 0.5"/>
            <Define name="WINDOW" value="window"/><Define name="SHAPE" value="in[0].shape"/>
            <Launch call="run(verdict, 1)" global="1"/></Kernel>)x"));
    }

    void unitMacrosFollowTheType() {
        for (const ElementType type : {ElementType::F16, ElementType::BF16, ElementType::F32, ElementType::F64,
                                       ElementType::I8, ElementType::I64}) {
            if (type == ElementType::F64 && !device.info.hasDoubles)
                QSKIP("the device has no f64");
            EXPECT_CLEAN(run(R"(<Output dim="6"/>)" + launching("run(out)", "1"), R"(
                kernel void run(global UNIT_TYPE* out) {
                    out[0] = TO_UNIT_TYPE(UNIT_VAL_MAX); out[1] = TO_UNIT_TYPE(UNIT_VAL_MIN);
                    UNIT_STORE(out, 2, UNIT_VAL_ONE); UNIT_STORE(out, 3, UNIT_VAL_ZERO);
                    UNIT_STORE(out, 4, UNIT_MAX_FUNC(UNIT_VAL_ONE, UNIT_VAL_ZERO));
                    UNIT_STORE(out, 5, UNIT_MIN_FUNC(UNIT_LOAD(out, 4), UNIT_LOAD(out, 3)));
                })",
                             {.type = type}));
            QCOMPARE(values(), (Numbers{toDouble(traits(type).highest), toDouble(traits(type).lowest), 1, 0, 1, 0}));
        }
    }

    void rawHalvesNeverCompileAsIntegers() {
        if (isReworded)
            QSKIP("CUDA has bf16 arithmetic");
        const Diagnostics diagnostics =
            run(R"(<Output dim="1"/>)" + launching("run(out)", "1"),
                "kernel void run(global OUTPUT_TYPE* out) { *out = 1.5f; }", {.type = ElementType::BF16});
        QVERIFY(!diagnostics.empty());
        QCOMPARE(diagnostics[0].code, code::compile);
    }
};

const Registered<TensorsTest> theTensorsTest;

} // namespace ls::testing

#if __has_include("tensors_test.moc")
#include "tensors_test.moc"
#endif
