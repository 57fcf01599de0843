#include "core/assist/rewrites.h"
#include "tests/device/device_suite.h"

namespace ls::testing {

/// The device's compiler judges whether Make This a Slider keeps each literal's type and value.
class SliderTest : public DeviceSuite {
    Q_OBJECT

    /// `pattern` has a `$` for the statements, each of which compares a literal, made a slider, with its original.
    void checkLiterals(const std::string& pattern, size_t expectedDefineCount) {
        std::string statements;
        for (size_t index = 0; index < literals.size(); ++index)
            statements += formatText("out[{0}] = IS_SAME(/*{0}*/{1}, {1});\n", index, literals[index]);
        const auto kernel = folder.write("kernel.cl", "#define IS_SAME(a, b) (sizeof(a) == sizeof(b) && (a) == (b) && "
                                                      "((a) * 0 - 1) / 2 == ((b) * 0 - 1) / 2)\n" +
                                                          replaced(pattern, "$", statements));
        const auto layer = folder.write("layer.xml", formatText("<Layer><Output dim=\"{}\"/>{}</Layer>",
                                                                literals.size(), launching("run(out)", "1")));
        Files files;
        const auto analyseLayer = [&] { return ls::analyse(layer, files, {.backend = device.info.backend}); };
        for (size_t index = 0; index < literals.size(); ++index) {
            const Analysis analysis = analyseLayer();
            const SourcePtr source = files.text(kernel).value();
            const std::string marker = formatText("/*{}*/", index);
            const auto edits = assist::makeSlider(
                {analysis, files, source, source->text().find(marker) + marker.size()}, formatText("slider{}", index));
            QVERIFY2(edits, qPrintable(QString::fromStdString(edits ? "" : edits.error().message)));
            for (const assist::FileEdits& file : *edits)
                files.setOpenText(file.source->path(), withEdits(file.source->text(), file.edits));
        }
        const auto analysis = std::make_shared<Analysis>(analyseLayer());
        QCOMPARE(analysis->kernel->children.size() - 1, expectedDefineCount);
        const Diagnostics diagnostics = run(analysis);
        QVERIFY2(!hasErrors(diagnostics), rendered(diagnostics).c_str());
        QCOMPARE(values(), Numbers(literals.size(), 1));
    }

    const std::vector<std::string> literals = splitWords(
        "0 7 1000000000 2147483648 3u 2654435761u 4294967296u 0xFF 0x9E3779B9 0x100000000 017 037777777777 5L 5UL "
        "6364136223846793005 0x9E3779B97F4A7C15 18446744073709551615UL 0x8000000000000000 0.1f 1e-30f 3.402823466e+38f "
        "1.00000005960464477539062500001f 0x1.8p-3f 0.0 0.5 0.1 1e-30 1e30 3.141592653589793 1e-200 1e300");

public:
    SliderTest() : DeviceSuite(false) {}

private slots:
    void argumentKeepsTypeAndValue() { checkLiterals("kernel void run(global float* out) {\n$}", 0); }

    void macroKeepsTypeAndValue() {
        checkLiterals("void compare(global float* out) {\n$}\nkernel void run(global float* out) { compare(out); }",
                      literals.size());
    }
};

const Registered<SliderTest> theSliderTest;

} // namespace ls::testing

#if __has_include("slider_test.moc")
#include "slider_test.moc"
#endif
