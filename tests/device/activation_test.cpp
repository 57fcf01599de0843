#include "tests/device/device_suite.h"

#include <cmath>

namespace ls::testing {

class ActivationTest : public DeviceSuite {
    Q_OBJECT

    /// 2 v + 1 shows how often it was applied: to 3 it gives 7, then 15.
    const std::string layer = R"(<Output dim="1"/><Activation type="linear" alpha="2" alpha_right="1"/>)";

    static std::map<std::string, double> expectedAt(double v, double m, double n) {
        return {{"none", v},
                {"logistic", 1 / (1 + std::exp(-v))},
                {"sigmoid", 1 / (1 + std::exp(-v))},
                {"hyperbolic_tan", std::tanh(v)},
                {"tanh", std::tanh(v)},
                {"relu", std::max(v, 0.0)},
                {"relu_negative_slope", v < 0 ? m * v : v},
                {"leaky_relu", v < 0 ? m * v : v},
                {"elu", v < 0 ? m * std::expm1(v) : v},
                {"clamp", std::clamp(v, m, n)},
                {"softrelu", std::log1p(std::exp(v))},
                {"softplus", std::log1p(std::exp(v))},
                {"linear", m * v + n},
                {"not", v == 0},
                {"abs", std::abs(v)},
                {"square", v * v},
                {"sqrt", std::sqrt(v)},
                {"exp", std::exp(v)},
                {"log", std::log(v)},
                {"log2", std::log2(v)},
                {"sin", std::sin(v)},
                {"asin", std::asin(v)},
                {"sinh", std::sinh(v)},
                {"cos", std::cos(v)},
                {"acos", std::acos(v)},
                {"cosh", std::cosh(v)},
                {"gelu", v * (1 + std::erf(v / std::sqrt(2))) / 2},
                {"silu", v / (1 + std::exp(-v))}};
    }

private slots:
    void everyKindThroughAct() {
        const Numbers points{-0.75, 0, 0.375, 0.875};
        const std::string source = R"(kernel void run(constant float* v, global float* out, int id, float m, float n) {
            const float result = APPLY_ACTIVATION(id, v[get_global_id(0)], m, n);
            out[get_global_id(0)] = isfinite(result) ? result : 99; })";
        for (const auto& [name, unused] : expectedAt(0, 0, 0)) {
            EXPECT_CLEAN(run(formatText(R"(<Let name="v" value="{}"/><Output dim="4"/>
                <Activation type="{}" alpha="0.25" alpha_right="0.5"/>)",
                                        joinItems(points, ","), name) +
                                 launching("run(v, out, act, act.alpha, act.alpha_right)", "4"),
                             source));
            Numbers expected;
            for (const double v : points) {
                const double result = expectedAt(v, 0.25, 0.5).at(name);
                expected.push_back(std::isfinite(result) ? result : 99);
            }
            QVERIFY2(firstDifference(values(), expected, 1e-5).empty(), name.c_str());
        }
    }

    void appliesExactlyOnce_data() {
        QTest::addColumn<QString>("source");
        QTest::newRow("by our pass") << "kernel void run(global float* out) { *out = 3; }";
        QTest::newRow("in the kernel")
            << "kernel void run(global float* out) { *out = ACTIVATION(1 + 2, NL_M, NL_N); }";
        QTest::newRow("under #if 0") << "kernel void run(global float* out) { *out = 3;\n#if 0\n"
                                        "*out = ACTIVATION(*out, NL_M, NL_N);\n#endif\n}";
        QTest::newRow("through a macro and a function")
            << "#define FINISH(v) ACTIVATION(v, NL_M, NL_N)\nstatic float finish(float v) { return FINISH(v); }\n"
               "kernel void run(global float* out) { *out = finish(3); }";
        QTest::newRow("in a kernel that is not launched")
            << "kernel void other(global float* out) { *out = ACTIVATION(3, NL_M, NL_N); }\n"
               "kernel void run(global float* out) { *out = 3; } // ACTIVATION";
    }
    void appliesExactlyOnce() {
        QFETCH(QString, source);
        EXPECT_CLEAN(run(layer + launching("run(out)", "1"), source.toStdString()));
        QCOMPARE(values(), Numbers{7});
    }

    void aFusedOneLeavesTheLayersOwnToApply() {
        EXPECT_CLEAN(run(layer + R"(<Activation fused="0" type="leaky_relu" alpha="-3"/>)" + launching("run(out)", "1"),
                         "kernel void run(global float* out) { *out = ACTIVATION_0(-1, NL_M_0, NL_N_0); }"));
        QCOMPARE(values(), Numbers{7});
    }

    void ourPassTakesOutputZeroInItsType() {
        for (const ElementType type : {ElementType::F16, ElementType::I32}) {
            EXPECT_CLEAN(run(layer + R"(<Output name="other" dim="1"/>)" + launching("run(out, other)", "1"),
                             "kernel void run(global UNIT_TYPE* a, global UNIT_TYPE* b) {"
                             "UNIT_STORE(a, 0, 3); UNIT_STORE(b, 0, 3); }",
                             {.type = type}));
            QCOMPARE(values(), Numbers{7});
            QCOMPARE(values("other"), Numbers{3});
        }
    }

    void ourPassHidesNoUnwrittenCell() {
        for (const ElementType type : {ElementType::F32, ElementType::I32}) {
            EXPECT_ONLY(run(R"(<Output dim="2"/><Activation type="relu"/>)" + launching("run(out)", "1"),
                            "kernel void run(global UNIT_TYPE* out) { *out = 3; }", {.type = type}),
                        code::unwrittenOutput, R"(Output dim="2")");
        }
    }
};

const Registered<ActivationTest> theActivationTest;

} // namespace ls::testing

#if __has_include("activation_test.moc")
#include "activation_test.moc"
#endif
