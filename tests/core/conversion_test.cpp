#include "core/tensor/checked_conversion.h"
#include "tests/support/testing.h"

#include <bit>
#include <cmath>

namespace ls::testing {

class ConversionTest : public QObject {
    Q_OBJECT

    using enum ElementType;

    Folder directory;

    static Tensor makeTensor(const Numbers& values, Shape shape) {
        const auto bytes = std::as_bytes(std::span(values));
        return {F64, std::move(shape), {bytes.begin(), bytes.end()}};
    }

    template <class From>
    static uint16_t encodeBits(From value, ElementType type) {
        uint16_t bits = 0;
        convertElements(&value, sizeof value == 4 ? F32 : F64, &bits, type, 1);
        return bits;
    }

    /// `Builtin` is the compiler's own type for `type`, which serves as the reference.
    template <class Builtin>
    static void compareWithBuiltin(ElementType type, uint16_t infinityBits) {
        const auto decode = [](int bits) {
            return static_cast<double>(static_cast<float>(std::bit_cast<Builtin>(static_cast<uint16_t>(bits))));
        };
        for (uint16_t bits = 0; bits < infinityBits; ++bits) {
            const double value = decode(bits);
            const double spacing = bits + 1 < infinityBits ? decode(bits + 1) - value : value - decode(bits - 1);
            const double tie = value + spacing / 2;
            const uint16_t negativeBits = bits | 0x8000;
            QCOMPARE(decodeElement(reinterpret_cast<const std::byte*>(&negativeBits), type), -value);
            QCOMPARE(encodeBits(-value, type), negativeBits);
            QCOMPARE(encodeBits(static_cast<float>(tie), type), bits + bits % 2);
            // Rounding these to f32 first would land on the tie.
            QCOMPARE(encodeBits(std::nextafter(tie, 0.0), type), bits);
            QCOMPARE(encodeBits(std::nextafter(tie, HUGE_VAL), type), bits + 1);
        }
        QCOMPARE(encodeBits(1e300, type), infinityBits);
        QCOMPARE(encodeBits(-HUGE_VALF, type), infinityBits | 0x8000);
        QCOMPARE(encodeBits(1e-300, type), 0);
        const uint16_t nanBits = encodeBits(std::bit_cast<float>(0x7F800001), type);
        QVERIFY(std::isnan(decode(nanBits)));
        QVERIFY(std::isnan(decodeElement(reinterpret_cast<const std::byte*>(&nanBits), type)));
        QVERIFY(std::isinf(decodeElement(reinterpret_cast<const std::byte*>(&infinityBits), type)));
    }

    Diagnostics analyseFill(std::string_view type, std::string_view fill) const {
        directory.write("k.cl", "kernel void run() {}");
        return directory
            .analyse(formatText(R"x(<Layer types="{}"><Input shape="4" fill="{}"/><Output dim="1"/>
                                    <Kernel source="k.cl"><Launch call="run()" global="1"/></Kernel></Layer>)x",
                                type, fill))
            ->diagnostics;
    }

private slots:
    void everyShortFloatRoundsToNearestEven() {
        compareWithBuiltin<_Float16>(F16, 0x7C00);
        compareWithBuiltin<__bf16>(BF16, 0x7F80);
    }

    void overflowStartsWhereRoundingLeavesTheRange() {
        for (const auto& [type, lastValid, firstInvalid] :
             std::vector<std::tuple<ElementType, double, double>>{{F16, 65519.99, 65520},
                                                                  {F16, -65519.99, -65520},
                                                                  {BF16, 0x1.FEFFFFFp127, 0x1.FFp127},
                                                                  {F32, 0x1.FFFFFEFp127, 0x1.FFFFFFp127},
                                                                  {U8, 255.9, 256},
                                                                  {U8, -0.9, -1},
                                                                  {I8, -128, -129},
                                                                  {I32, 0, NAN},
                                                                  {U16, 65535, HUGE_VAL},
                                                                  {I64, 0x1.FFFFFFFFFFFFFp62, 0x1p63},
                                                                  {U64, 0x1p63, 0x1p64}}) {
            QVERIFY(convertChecked(makeTensor({lastValid}, {1}), type));
            const auto result = convertChecked(makeTensor({lastValid, firstInvalid}, {2}), type);
            QVERIFY(!result);
            QCOMPARE(result.error().code, code::overflow);
            QVERIFY(result.error().message.starts_with("element [1] is "));
        }
    }

    void overflowNamesTheFirstIndexAndItsValue() {
        Numbers values(3 * 5000);
        values[5000 + 17] = -70000.5;
        values.back() = 1e9;
        QCOMPARE(convertChecked(makeTensor(values, {3, 5000}), F16).error().message,
                 "element [1, 17] is -70000.5, which overflows f16 (-65504 to 65504)");
    }

    void infinityNanAndUnderflowAreNotOverflow() {
        const Tensor result = convertChecked(makeTensor({-HUGE_VAL, NAN, 1e-20}, {3}), F16).value();
        QCOMPARE(result.at(0), -HUGE_VAL);
        QVERIFY(std::isnan(result.at(1)));
        QCOMPARE(result.at(2), 0.0);
    }

    void meanThatOverflowsIsReported() {
        for (const auto& [type, value, mean] :
             {std::tuple(F16, 300.0, 300.0), {U8, 100.0, 3.0}, {U8, 100.0, -1.0}, {F64, 1e200, 1e200}}) {
            const auto tensor = loadData({.fill = {Fill::Kind::Constant, value},
                                          .type = type,
                                          .shape = {1, 2},
                                          .mean = {1, mean},
                                          .meanOperator = Operator::Multiply});
            QVERIFY(!tensor);
            QCOMPARE(tensor.error().code, code::overflow);
            QVERIFY(tensor.error().message.starts_with("after 'mean' is applied, element [0, 1] is "));
        }
    }

    void uniformFillMustFitTheType() {
        for (const auto& [type, fill] : {std::pair("f16", "uniform(0, 70000)"),
                                         {"f16", "uniform(-1e5, 0)"},
                                         {"bf16", "uniform(0, 3.4e38)"},
                                         {"f32", "uniform(0, 1e39)"},
                                         {"u8", "uniform(0, 257)"},
                                         {"u8", "uniform(256, 256)"},
                                         {"u32", "uniform(-4, 4)"}})
            EXPECT_ONLY(analyseFill(type, fill), code::overflow, fill);
        for (const auto& [type, fill] :
             {std::pair("f16", "uniform(-65504, 65504)"), {"u8", "uniform(0, 256)"}, {"bool", "uniform(-4, 4)"}})
            EXPECT_CLEAN(analyseFill(type, fill));
    }
};

const Registered<ConversionTest> theConversionTest;

} // namespace ls::testing

#if __has_include("conversion_test.moc")
#include "conversion_test.moc"
#endif
