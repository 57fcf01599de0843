#include "core/device/device.h"
#include "core/preprocessor/preprocessor.h"
#include "core/translation/portable.h"
#include "tests/support/testing.h"

namespace ls::testing {

class PreprocessingTest : public QObject {
    Q_OBJECT

    Folder directory;

    static std::string preprocess(const std::string& text) {
        using namespace preprocessor;
        const Source source({}, text);
        const Tokens tokens = tokenize(source.text());
        const Preprocessor::Options options{[](std::string_view) { return Macro(); }, {}};
        const Assumptions none;
        return joinTokens(Preprocessor(source, tokens, options, none).run());
    }

    /// The translator's error, or nothing.
    static std::string findRefusal(const std::string& source, const VariableMacros& variables = {}) {
        try {
            translateToCuda({Language::OpenCL, "#line 1 \"source0\"\n" + source, {}, {}}, variables);
            return "";
        } catch (const FaultError& error) {
            return error.fault.message;
        }
    }

    AnalysisPtr analyseKernel(const std::string& source, std::string_view kernelBody = "",
                              std::string_view types = "f32") {
        directory.write("kernel.cl", source + "\nkernel void run(global float* out) {}\n");
        return directory.analyse(
            formatText(R"x(<Layer types="{}"><Parameter name="mode" value="0"/><Output dim="1" type="f32"/>
            <Kernel source="kernel.cl" flags="-DFLAG=0">{}<Launch call="run(out)" global="1"/></Kernel></Layer>)x",
                       types, kernelBody));
    }

    /// Headers that each include all the later ones, in the given style.
    void writeHeaders(int count, std::string_view header, std::string_view include) {
        for (int index = 0; index < count; ++index) {
            std::string includes;
            for (int later = index + 1; later < count; ++later)
                includes += formatPattern(include, later);
            directory.write(formatText("h{}.h", index), formatPattern(header, index, includes));
        }
    }

private slots:
    void test_macros_expand_as_in_c() {
        QCOMPARE(preprocess("#define f(a) a*g\n#define g(a) f(a)\nf(2)(9)"), "2 * 9 * g");
        QCOMPARE(preprocess("#define a b a\n#define b a b\na b"), "a b a b a b");
        QCOMPARE(preprocess("#define j(x, y, z) x ## y ## z\nj(1,2,3) j(,4,5) j(6,,7) j(,,) j(<,<,=)"),
                 "123 45 67 <<=");
        QCOMPARE(preprocess("#define s(...) #__VA_ARGS__\ns( a  +'\\n',\"b\" )"), R"("a +'\\n',\"b\"")");
        QCOMPARE(preprocess("#define p(f, ...) q(f, ##__VA_ARGS__)\np(1) p(1, 2, 3)"), "q ( 1 ) q ( 1 , 2 , 3 )");
        QCOMPARE(preprocess("#define f(x) [x]\nf(1\n#if 0\n,\n#endif\n2) f + __LINE__"), "[ 1 2 ] f + 6");
        QCOMPARE(preprocess("#define D defined(D)\n#if !D\n1\n#elif D && -1 < 0\n2\n#else\n3\n#endif"), "2");
    }

    void test_unsupported_constructs_are_refused_by_name_and_line() {
        for (const auto& [statement, name] :
             {std::pair{"CAT(sampler, _t) s;", "'sampler_t'"},
              {"work_group_reduce_add(1);", "'work_group_reduce_add'"},
              {"long long n;", "'long long'"},
              {"__typeof__(*out) x;", "'__typeof__'"},
              {"typedef int v __attribute__((ext_vector_type(4)));", "'ext_vector_type'"},
              {"printf(\"%2.1v4hlf\", 0);", "'%v'"}}) {
            const std::string source =
                formatText("#define CAT(a, b) a##b\nkernel void run(global float* out) {{\n{}\n}}", statement);
            const std::string refusal = findRefusal(source);
            QVERIFY2(refusal.starts_with("source0:3:") && refusal.contains(name), refusal.c_str());
            QCOMPARE(findRefusal("#if 0\n" + source + "\n#endif"), "");
        }
        QCOMPARE(findRefusal("float work_group_sum(float x) { return x; }\nfloat f() { return work_group_sum(1); }"),
                 "");
    }

    void test_conditions_on_statements_do_not_multiply_variants() {
        std::string statements, definitions;
        VariableMacros variables;
        for (int index = 0; index < 40; ++index) {
            statements += formatText("#if V{0}\nout[{0}] = 1;\n#endif\n", index);
            definitions += formatText("#if V{0}\n#define W{0}\n#endif\n", index);
            variables[formatText("V{}", index)] = true;
        }
        QCOMPARE(findRefusal("kernel void run(global float* out) {\n" + statements + "}", variables), "");
        QVERIFY(findRefusal(definitions, variables).contains("variants"));
    }

    void test_runaway_macros_are_refused() {
        std::string doubling = "#define M0 x x\n";
        for (int index = 1; index < 64; ++index)
            doubling += formatText("#define M{0} M{1} M{1}\n", index, index - 1);
        QVERIFY(findRefusal(doubling + "M63").contains("tokens"));
        std::string nested;
        for (int index = 0; index < 1000; ++index)
            nested.insert(0, "F(").append(")");
        QVERIFY(findRefusal("#define F(x) x\n" + nested).contains("deep"));
    }

    void test_guarded_headers_are_expanded_once() {
        constexpr int headerCount = 40;
        constexpr auto plain = "#include \"h{}.h\"\n";
        for (const auto& [header, include] :
             {std::pair{"#ifndef H{0}\n#define H{0}\n{1}int body;\n#endif\n", plain},
              {"// Licence\n#if !defined(__H{0}__)\n#define __H{0}__ 1\n{1}int body;\n#endif /* H */", plain},
              {"#pragma once\n{1}int body;\n", plain},
              {"#ifndef H{0}\n#define H{0}\n{1}int body;\n#endif\n", "#ifndef H{0}\n#include \"h{0}.h\"\n#endif\n"}}) {
            writeHeaders(headerCount, header, include);
            const AnalysisPtr analysis = analyseKernel("#include \"h0.h\"\n#include \"h3.h\"");
            EXPECT_CLEAN(analysis->diagnostics);
            QCOMPARE(QString::fromStdString(analysis->plan->programs[0].text).count("int body;"), headerCount);
        }
        writeHeaders(headerCount, "#pragma once\n{1}", "#ifdef cl_khr_fp64\n#include \"h{}.h\"\n#endif\n");
        EXPECT_CLEAN(analyseKernel("#include \"h0.h\"")->diagnostics);
    }

    void test_excluded_include_is_never_read() {
        directory.write("private.h", "SECRET");
        const auto isRead = [&](std::string_view condition) {
            const AnalysisPtr analysis =
                analyseKernel(formatText("{}\n#include \"private.h\"\n#endif", condition),
                              R"(<Define name="FIXED" value="0"/><Define name="MODE" value="mode"/>)");
            return analysis->kernelSources.size() > 1 || analysis->plan.value().programs[0].text.contains("SECRET");
        };
        for (const char* excluded :
             {"#if 0", "#ifdef DEBUG", "#if FLAG", "#if FIXED", "#if 1\n#else", "#if MODE && 0", "#ifdef _WIN32",
              "#define OFF(x) (x - 1)\n#if OFF(1)", "#if MODE\n#define X\n#elif defined X"})
            QVERIFY2(!isRead(excluded), excluded);
        for (const char* possible : {"#if !FLAG", "#ifndef cl_khr_fp64\n#define cl_khr_fp64\n#else",
                                     "#pragma push_macro(\"Q\")\n#define Q\n#pragma pop_macro(\"Q\")\n#ifndef Q",
                                     "#if MODE", "#if OUTPUT_LENGTH > 9", "#ifdef cl_khr_fp16", "#ifndef __CUDACC__",
                                     "#if MODE\n#define X\n#endif\n#ifdef X", "#if MODE\n#define X\n#endif\n#ifndef X"})
            QVERIFY2(isRead(possible), possible);
    }

    void test_header_can_include_itself_under_a_condition() {
        directory.write("twice.h",
                        "#ifndef SECOND\n#define SECOND\n#include \"twice.h\"\n#else\nint second;\n#endif\n");
        QCOMPARE(
            QString::fromStdString(analyseKernel("#include \"twice.h\"")->plan->programs[0].text).count("int second;"),
            2);
    }

    void test_double_literals_get_a_fix() {
        const std::string source = "float f(float x) { return 1.0 / (1. + exp(-5e-1 * x * M_PI)) + 2.0f + 3; }";
        const Diagnostics warnings = analyseKernel(source)->diagnostics;
        EXPECT_ONLY(warnings, "double-literal", "1.0");
        const std::string fixed = edited(source, {warnings[0].fix.value().edit});
        QCOMPARE(fixed, "float f(float x) { return 1.0f / (1.f + exp(-5e-1f * x * M_PI_F)) + 2.0f + 3; }");
        EXPECT_ONLY(analyseKernel("#define EPSILON 1e-5")->diagnostics, "double-literal", "1e-5");
        for (const std::string& intended : {fixed,
                                            std::string("#if 0\n" + source + "\n#endif"),
                                            {"float x = (float)0.5 * 0x1e;"},
                                            {"void f() { double sum = 0.0; sum += 0.5; }"}})
            EXPECT_CLEAN(analyseKernel(intended)->diagnostics);
        EXPECT_CLEAN(analyseKernel(source, "", "f32,f64")->diagnostics);
    }
};

const Registered<PreprocessingTest> thePreprocessingTest;

} // namespace ls::testing

#if __has_include("preprocessing_test.moc")
#include "preprocessing_test.moc"
#endif
