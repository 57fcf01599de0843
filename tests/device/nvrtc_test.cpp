#include "core/export/variants.h"
#include "core/text/embedded.h"
#include "tests/device/device_suite.h"

namespace ls::testing {

/// What needs CUDA's compiler but no GPU.
class NvrtcTest : public QObject {
    Q_OBJECT

    Folder folder;

    AnalysisPtr layerOf(const std::string& file, const std::string& source) const {
        folder.write(file, source);
        return folder.analyse("<Layer><Output dim=\"4\"/>" + replaced(launching("run(out)", "1"), "kernel.cl", file) +
                              "</Layer>");
    }

private slots:
    void init() {
        if (!cudaCompiler().whyAbsent.empty())
            QSKIP(cudaCompiler().whyAbsent.c_str());
    }

    void everySampleCompiles() {
        Files files;
        for (const std::string& name : sampleNames()) {
            const auto path = shared("samples") / name / "layer.xml";
            auto types = analyse(path, files).types;
            if (types.size() > 2)
                types.erase(types.begin() + 1, types.end() - 1);
            for (const ElementType type : types) {
                const Analysis forCuda = analyse(path, files, {.type = type, .backend = Backend::Cuda});
                const Analysis portable = analyse(path, files, {.type = type, .backend = Backend::OpenCL});
                EXPECT_CLEAN(cudaCompiler().compile(forCuda));
                if (portable.kernelPath != forCuda.kernelPath)
                    EXPECT_CLEAN(cudaCompiler().compile(portable));
            }
        }
    }

    /// Exported code defines the macros of shapes and settings after the translation.
    void test_exported_translation_of_every_sample_compiles() {
        Files files;
        for (const std::string& name : sampleNames()) {
            const auto path = shared("samples") / name / "layer.xml";
            Analysis analysis =
                analyse(path, files, {.type = analyse(path, files).types.back(), .backend = Backend::OpenCL});
            if (analysis.simpleGpu)
                continue;
            Program& program = analysis.plan.value().programs[0];
            Variants variants;
            const auto index = variants.add(name, program, programTextOf(analysis), Backend::Cuda);
            QVERIFY2(index, index ? "" : index.error().message.c_str());
            const ExportedProgram& exported = variants.programs[0];
            std::string macros;
            for (const auto& [macro, line] : exported.text.macros)
                macros += replaced(replaced(line, "global ", ""), "restrict", "");
            const std::string text = exported.text.head + macros + exported.text.body;
            program = {Language::Cuda, replaced(text, "ls_signature", "ls_exported"), exported.options,
                       program.entries};
            for (std::string& entry : program.entries)
                entry.insert(0, "ls_builtin::user::");
            EXPECT_CLEAN(cudaCompiler().compile(analysis));
        }
    }

    void theWorkersOwnKernelsCompile() {
        for (const auto& [file, macro] : {std::pair{"inspect.cl", "NONE"},
                                          {"compare.cl", "NONE"},
                                          {"compare.cl", "WIDE"},
                                          {"measure.cl", "LANES float"}}) {
            folder.write("own.h", formatText("#define {}\n{}{}", macro, embeddedKernel("tensor_access.cl"),
                                             embeddedKernel(file)));
            EXPECT_CLEAN(
                cudaCompiler().compile(*layerOf("k.cl", "#include \"own.h\"\nkernel void run(global float* out) {}")));
        }
    }

    void precompiledHeadersChangeNoResult() {
        const auto product = [&](std::string_view before, std::string_view value) {
            return layerOf("k.cu", formatText("{}\n#include <cuda_fp16.h>\n__global__ void run(float* out) {{\n"
                                              "*out = __half({}) * __half(out[1]);\n}}",
                                              before, value));
        };
        for (const char* factor : {"#define FACTOR 2", "#define FACTOR 3", "#define FACTOR 4"})
            EXPECT_CLEAN(cudaCompiler().compile(*product(factor, "FACTOR")));
        EXPECT_ONLY(cudaCompiler().compile(*product("", "FACTOR")), code::compile, "FACTOR");
        EXPECT_CLEAN(cudaCompiler().compile(*layerOf(
            "k.cu", "#define CUDA_NO_HALF\n#include <cuda_fp16.h>\nstruct half {};\n__global__ void run(float*) {}")));
    }

    void errorsArePlacedWithoutACudaDevice() {
        const AnalysisPtr layer = layerOf("k.cu", "__global__ void run(OUTPUT_TYPE* out) {\n*out = missing;\n}");
        EXPECT_ONLY(Runner().run(layer, "opencl").diagnostics, code::compile, "missing");
    }

    void withNeitherTheReasonIsGiven() {
        const QByteArray before = qgetenv("LAYERSMITH_NVRTC");
        qputenv("LAYERSMITH_NVRTC", "/nonexistent");
        Runner runner;
        const Diagnostics diagnostics = runner.run(layerOf("k.cu", "__global__ void run() { oops }"), "").diagnostics;
        before.isNull() ? qunsetenv("LAYERSMITH_NVRTC") : qputenv("LAYERSMITH_NVRTC", before);
        EXPECT_ONLY(diagnostics, code::device, "run(out)");
        const std::string reason = runner.catalog().whyAbsent(Backend::Cuda);
        QVERIFY(!reason.empty() && diagnostics[0].message.ends_with(reason));
    }

    void whatIsNotPortableIsRefusedOnItsLine() {
        for (const char* statement : {"v = (float4)(1, 2);", "*out = sub_group_reduce_add(1.0f);", "v = v.xy.xyzz;",
                                      "int4 n = v;", "atomic_add(out, 1.0f);", "int4 n = *out < 1;", "*out = abs(v.x);",
                                      "v = fmax(v, v.xy);", "*out = v.s4;", "*out = dot(v);"}) {
            const Diagnostics diagnostics = cudaCompiler().compile(*layerOf(
                "k.cl", formatText("kernel void run(global float* out) {{\nfloat4 v = *out;\n{}\n}}", statement)));
            QVERIFY2(hasErrors(diagnostics), statement);
            const Diagnostic& first = diagnostics[0];
            QVERIFY2(first.source->path().filename() == "k.cl" && first.source->position(first.span.begin).line == 3,
                     (statement + rendered(diagnostics)).c_str());
        }
    }
};

const Registered<NvrtcTest> theNvrtcTest;

} // namespace ls::testing

#if __has_include("nvrtc_test.moc")
#include "nvrtc_test.moc"
#endif
