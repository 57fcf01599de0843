#include "tests/device/device_suite.h"

namespace ls::testing {

class OpaqueParametersTest : public DeviceSuite {
    Q_OBJECT
public:
    OpaqueParametersTest() : DeviceSuite(false) {}

private slots:
    void imagesAndSamplersRejectEveryArgumentKind() {
        if (isCuda())
            QSKIP("images and samplers are outside the portable subset");
        const std::vector<std::string> declarations{
            "read_only image2d_t", "write_only image2d_t", "image1d_t",   "image1d_buffer_t",
            "image1d_array_t",     "image2d_array_t",      "image3d_t",   "sampler_t",
            "image_alias",         "nested_alias",         "IMAGE_MACRO", "sampler_alias"};
        std::string source = "typedef read_only image2d_t image_alias;\ntypedef image_alias nested_alias;\n"
                             "typedef sampler_t sampler_alias;\n#define IMAGE_MACRO image3d_t\n";
        for (size_t index = 0; index < declarations.size(); ++index)
            source +=
                formatText("kernel void run{}({} x, global float* out) {{ *out = 1; }}\n", index, declarations[index]);
        const std::string tensors = R"(<Input shape="8,8,4"/><Output dim="1"/>)";
        for (size_t index = 0; index < declarations.size(); ++index) {
            for (const std::string argument : {"in", "7", "0.5", "list(1, 2)", "'text'"})
                EXPECT_ONLY(run(tensors + launching(formatText("run{}({}, out)", index, argument), "1"), source),
                            code::argumentType, argument);
        }
    }
};

const Registered<OpaqueParametersTest> theOpaqueParametersTest;

} // namespace ls::testing

#if __has_include("opaque_parameters_test.moc")
#include "opaque_parameters_test.moc"
#endif
