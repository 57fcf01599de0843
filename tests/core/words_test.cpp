#include "core/verify/words.h"
#include "tests/support/testing.h"

namespace ls::testing {

class WordsTest : public QObject {
    Q_OBJECT

    static std::string where(const std::function<bool(int channel, int row, int column)>& isWrong) {
        Mismatch mismatch{0, {1, 3, 8, 12}, {}};
        for (int cell = 0; cell < 3 * 8 * 12; ++cell)
            mismatch.errors.push_back(isWrong(cell / 96, cell / 12 % 8, cell % 12) ? 2 : 0);
        return whereWrong(mismatch);
    }

    static std::string when(const std::function<bool(int)>& fails) {
        std::map<int64_t, bool> failsAt;
        for (int size = 1; size < 20; ++size)
            failsAt[size] = fails(size);
        return whenWrong(failsAt);
    }

private slots:
    void placesHaveNames() {
        QCOMPARE(where([](int, int, int) { return true; }), "everywhere");
        QCOMPARE(where([](int c, int y, int) { return c == 1 && y < 2; }), "only the first 2 rows of channel 1");
        QCOMPARE(where([](int, int, int x) { return x % 4 == 3; }), "only one column in 4, from column 3");
        QCOMPARE(where([](int, int y, int x) { return y % 7 == 0 || x % 11 == 0; }), "only the border");
    }

    void sizesHaveRules() {
        QCOMPARE(when([](int size) { return size % 8 != 0; }), "is not a multiple of 8");
        QCOMPARE(when([](int size) { return size > 16; }), "is 17 or more");
        QCOMPARE(when([](int size) { return size == 1; }), "is 1");
        QCOMPARE(when([](int size) { return size == 2 || size == 13; }), "");
    }

    void nanAndLargeIntegersMustMatch() {
        const auto filled = [](Number value, ElementType type) {
            return generate({Fill::Kind::Constant, value}, type, {2});
        };
        const Tensor nan = filled(NAN, ElementType::F32), one = filled(1.0, ElementType::F32);
        QCOMPARE(compare(nan, one, {1e-3}).wrong, 2);
        QCOMPARE(compare(one, nan, {1e-3}).wrong, 2);
        QCOMPARE(compare(nan, nan, {1e-3}).wrong, 0);
        QCOMPARE(compare(filled(INT64_MAX, ElementType::I64), filled(INT64_MAX - 1, ElementType::I64), {}).wrong, 2);
        QCOMPARE(compare(filled(INFINITY, ElementType::F16), filled(1e6, ElementType::F64), {1e-3}).wrong, 0);
    }
};

const Registered<WordsTest> wordsTest;

} // namespace ls::testing

#if __has_include("words_test.moc")
#include "words_test.moc"
#endif
