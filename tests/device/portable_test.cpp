#include "core/text/array_literals.h"
#include "tests/device/device_suite.h"

namespace ls::testing {

/// OpenCL devices say what these kernels mean, and CUDA must agree.
class PortableTest : public DeviceSuite {
    Q_OBJECT
public:
    PortableTest() : DeviceSuite(false) {}

private:
    const std::string unused = R"(<Output dim="16" fill="0"/>)";

    AnalysisPtr sample(const std::string& name, ElementType type, Backend backend) {
        Files files;
        return std::make_shared<Analysis>(
            ls::analyse(shared("samples") / name / "layer.xml", files, {.type = type, .backend = backend}));
    }

private slots:
    void scalars() { EXPECT_CLEAN(selfCheck("scalars.cl", unused + launching("run(verdict, out, 1)", "1"))); }
    void arrayLiterals() { EXPECT_CLEAN(selfCheck("arrays.cl", unused + launching("run(verdict, out, 1)", "1"))); }
    void constantTablesStandInForArrayLiterals() {
        const std::string rewritten = withConstantTables(
            "#define DIMS (long []){ 2,-3,4, }\n#define OWN (int []){ 0, 1 }[1]\n"
            "kernel void run(global float* out) { const int i = get_global_id(0); out[i] = DIMS[i] + OWN; }");
        QVERIFY(rewritten.find("(long [])") == std::string::npos && rewritten.find("(int [])") != std::string::npos);
        EXPECT_CLEAN(run(R"(<Output dim="3"/>)" + launching("run(out)", "3"), rewritten));
        QCOMPARE(values(), (Numbers{3, -2, 5}));
    }
    void vectors() { EXPECT_CLEAN(selfCheck("vectors.cl", unused + launching("run(verdict, out, 1)", "1"))); }
    void groups() {
        EXPECT_CLEAN(selfCheck("groups.cl", unused + R"x(<Scratch name="totals" dim="8" type="i32" fill="0"/>
            <Kernel source="kernel.cl"><Launch call="share(verdict, totals)" global="90, 4" local="32, 2" shared="256"/>
            <Launch call="sizes(verdict, 7, 1)" global="7"/><Launch call="sizes(verdict, 11, 3)" global="11, 3"/>
            <Launch call="finish(verdict, totals)" global="1"/></Kernel>)x"));
    }

    void aLocalPointerNeedsItsSize() {
        EXPECT_ONLY(
            run(unused + launching("run(out)", "1"), "kernel void run(global float* out, local float* work) {}"),
            code::argumentCount, "run(out)");
    }

    void samplesAgreeAcrossDevicesAndTypes_data() {
        QTest::addColumn<QString>("name");
        for (const std::string& name : sampleNames()) {
            // The library is held against its references, and OpenVINO's layers against OpenVINO's numbers.
            if (!isInLibrary(name) && !name.starts_with("openvino"))
                QTest::newRow(name.c_str()) << QString::fromStdString(name);
        }
    }
    void samplesAgreeAcrossDevicesAndTypes() {
        QFETCH(QString, name);
        static std::map<QString, Numbers> firstResults;
        const auto types = sample(name.toStdString(), ElementType::F32, Backend::Cuda)->types;
        for (const ElementType type : types) {
            const AnalysisPtr analysis = sample(name.toStdString(), type, device.info.backend);
            EXPECT_CLEAN(run(analysis));
            const Numbers result = numbersOf(runner().download(analysis->scope.outputs[0]).value());
            const Numbers& first = firstResults.try_emplace(name, result).first->second;
            // A fractal's rim and a hard edge turn the last bit into another colour, so a few cells may differ.
            const double tolerance = traits(type).bytes < 4 ? 0.1 : 1e-3;
            int64_t apart = 0;
            for (size_t i = 0; i < result.size(); ++i)
                apart += std::abs(result[i] - first.at(i)) <= tolerance ? 0 : 1;
            QVERIFY2(apart <= std::ssize(result) / 25,
                     formatText("{}: {} of {} cells differ", typeName(type), apart, result.size()).c_str());
        }
    }
};

const Registered<PortableTest> thePortableTest;

} // namespace ls::testing

#if __has_include("portable_test.moc")
#include "portable_test.moc"
#endif
