#include "tests/device/device_suite.h"

#include <QProcess>
#include <QStandardPaths>

namespace ls::testing {

/// What only CUDA has.
class CudaTest : public DeviceSuite {
    Q_OBJECT
public:
    CudaTest() : DeviceSuite(false) {}

private:
    Diagnostics runFile(const std::string& file, const std::string& call, const std::string& more = "") {
        return run(folder.analyse("<Layer><Output dim=\"2\"/>" +
                                  replaced(launching(call, "2", more), "kernel.cl", file) + "</Layer>"));
    }

    void expectPrebuiltRuns(const std::string& file) {
        EXPECT_ONLY(runFile(file, "run(out, 3, 0.5)"), code::skippedCheck, file);
        QCOMPARE(values(), (Numbers{3, 3.5}));
        EXPECT_ONLY(runFile(file, "run(out, 3)"), code::argumentCount, "run(out, 3)");
        EXPECT_ONLY(runFile(file, "ran(out, 3, 0.5)"), code::unknownName, "ran");
    }

    const std::string ramp =
        R"(extern "C" __global__ void run(float* out, int first, float step) { out[threadIdx.x] = first + step * threadIdx.x; })";

private slots:
    void ptxRuns() {
        if (!isCuda())
            QSKIP("PTX needs CUDA");
        folder.write("ramp.cu", ramp);
        EXPECT_CLEAN(runFile("ramp.cu", "run(out, 1, 1)"));
        folder.write("ramp.ptx", runner().ask(message::GetListing{})->binary);
        expectPrebuiltRuns("ramp.ptx");
        folder.write("bad.ptx",
                     ".version 7.0\n.target sm_75\n.address_size 64\n.visible .entry run() {\nnonsense;\n}\n");
        EXPECT_ONLY(runFile("bad.ptx", "run()"), code::compile, "nonsense;");
    }

    void aCubinRuns() {
        QString nvcc = QStandardPaths::findExecutable("nvcc");
        if (nvcc.isEmpty())
            nvcc = QStandardPaths::findExecutable("nvcc", {"/usr/local/cuda/bin"});
        if (!isCuda() || nvcc.isEmpty())
            QSKIP("a cubin needs CUDA, and nvcc to make it");
        const std::string architecture = device.info.compiler.substr(device.info.compiler.find("sm_"));
        QCOMPARE(QProcess::execute(nvcc, {"-cubin", "-arch", architecture.c_str(), "-o",
                                          folder.path("ramp.cubin").c_str(), folder.write("ramp.cu", ramp).c_str()}),
                 0);
        expectPrebuiltRuns("ramp.cubin");
        folder.write("bad.cubin", "not a cubin");
        QVERIFY(hasErrors(runFile("bad.cubin", "run(out, 3, 0.5)")));
    }

    void sharedMemoryMayPass48KiB() {
        if (!isCuda() || device.info.localMemoryBytes < 60000)
            QSKIP("this needs CUDA with 60,000 bytes of shared memory");
        folder.write("shared.cu", R"(#include <cuda_fp16.h>
            __global__ void run(float* __restrict__ out, __half h, bool twice, double d, size_t last) {
                extern __shared__ float cells[];
                cells[last - threadIdx.x] = __half2float(h) * (twice ? 2 : 1) + d * threadIdx.x;
                __syncthreads();
                out[threadIdx.x] = cells[last - 1 + threadIdx.x];
            })");
        EXPECT_CLEAN(runFile("shared.cu", "run(out, 1.5, true, 10, 14999)", R"(local="2" shared="60000")"));
        QCOMPARE(values(), (Numbers{13, 3}));
    }

    void otherDevicesSayWhyTheyCannot() {
        if (isCuda())
            QSKIP("this device runs .cu files");
        folder.write("ramp.cu", ramp);
        EXPECT_ONLY(runFile("ramp.cu", "run(out, 1, 1)"), code::device, "run(out, 1, 1)");
    }
};

const Registered<CudaTest> theCudaTest;

} // namespace ls::testing

#if __has_include("cuda_test.moc")
#include "cuda_test.moc"
#endif
