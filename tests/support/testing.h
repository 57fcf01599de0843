#pragma once

#include "core/layer/analysis.h"
#include "core/text/format.h"
#include "core/text/strings.h"

#include <QTemporaryDir>
#include <QTest>

namespace ls::testing {

using Numbers = std::vector<double>;

std::vector<std::function<std::unique_ptr<QObject>()>>& suites();

/// A global of this type adds its suite to the binary.
template <class Suite>
struct Registered {
    Registered() { suites().emplace_back(std::make_unique<Suite>); }
};

/// A path under share/layersmith, beside the binary's folder.
std::filesystem::path shared(const std::filesystem::path& relative);
/// The folders of samples/ that hold a layer.
std::vector<std::string> sampleNames();
/// Whether a sample is one of the library's, which have a `group`.
bool isInLibrary(const std::string& sample);
std::string contentsOf(const std::filesystem::path& path);

/// The list may belong to an analysis that ends with the statement.
inline Diagnostics copied(const Diagnostics& diagnostics) {
    return diagnostics;
}
std::string rendered(const Diagnostics& diagnostics);
/// Whether there is one diagnostic, with this code, on exactly this text.
bool isOnly(const Diagnostics& diagnostics, std::string_view code, std::string_view text);
std::string edited(std::string text, std::vector<TextEdit> edits);
Numbers numbersOf(const Tensor& tensor);
/// Describes the first pair that lies further apart than `tolerance`, relative to sizes above 1. Empty if none does.
std::string firstDifference(const Numbers& actual, const Numbers& expected, double tolerance);

/// Real files, which last as long as this does.
class Folder {
public:
    std::filesystem::path path(const std::string& name) const;
    std::filesystem::path write(const std::string& name, std::string_view bytes) const;
    /// Saves `xml` as layer.xml first.
    AnalysisPtr analyse(std::string_view xml, const Overrides& overrides = {}) const;

private:
    QTemporaryDir folder_;
};

} // namespace ls::testing

#define EXPECT_CLEAN(...)                                                                                              \
    do {                                                                                                               \
        const auto found = ls::testing::copied(__VA_ARGS__);                                                           \
        QVERIFY2(found.empty(), ls::testing::rendered(found).c_str());                                                 \
    } while (false)

#define EXPECT_ONLY(diagnostics, code, text)                                                                           \
    do {                                                                                                               \
        const auto found = ls::testing::copied(diagnostics);                                                           \
        QVERIFY2(ls::testing::isOnly(found, code, text), ls::testing::rendered(found).c_str());                        \
    } while (false)

#define EXPECT_CLOSE(actual, expected, tolerance)                                                                      \
    QCOMPARE(ls::testing::firstDifference(actual, expected, tolerance), "")

namespace QTest {
template <>
inline char* toString(const std::string& text) {
    return qstrdup(text.c_str());
}
template <>
inline char* toString(const ls::testing::Numbers& numbers) {
    return toString(ls::formatText("{}", numbers));
}
template <>
inline char* toString(const ls::Shape& shape) {
    return toString(ls::formatText("{}", shape));
}
} // namespace QTest
