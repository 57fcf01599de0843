#include "tests/widgets/buffer_test.h"
#include "tests/widgets/exchange_test.h"
#include "tests/widgets/library_test.h"
#include "tests/widgets/present_test.h"
#include "tests/widgets/simplegpu_test.h"
#include "tests/widgets/speed_test.h"
#include "tests/widgets/window_tests.h"
#include "tests/widgets/writing_test.h"

#include <QApplication>

namespace {

/// A test function's name on the command line picks the suite that has it.
template <class... Suites>
int runSuites(int argc, char** argv) {
    const auto run = [&](auto suite) {
        const bool isWanted =
            argc < 2 || argv[1][0] == '-' || suite.metaObject()->indexOfSlot(QByteArray(argv[1]).append("()")) >= 0;
        return isWanted ? QTest::qExec(&suite, argc, argv) : 0;
    };
    int failures = 0;
    ((failures += run(Suites())), ...);
    return failures;
}

} // namespace

int main(int argc, char** argv) {
    using namespace ls;
    const QApplication application(argc, argv);
    const QTemporaryDir settings;
    prepareTestApplication(settings);
    return runSuites<EditingTest, BufferTest, DraftTest, PrivacyTest, WritingTest, ShapesTest, RunningTest, SpeedTest,
                     PresentTest, SimpleGpuTest, LibraryTest, ExchangeTest>(argc, argv);
}
