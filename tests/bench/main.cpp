#include "tests/bench/bench.h"
#include "tests/widgets/driver.h"

#include <QApplication>

#include <print>

// usage: bench-window [DEVICE [large | present | remote | SOAK ROUNDS]]. docs/performance.md explains the rows.
// NOLINTNEXTLINE(bugprone-exception-escape): an exception may end the benchmark
int main(int argc, char** argv) {
    const ls::Stopwatch sinceStart;
    const QApplication application(argc, argv);
    const QTemporaryDir settings;
    ls::prepareTestApplication(settings);
    std::print("{:<58} {:>8} {:>8} {:>5}\n", "milliseconds", "median", "p99", "count");
    qputenv("XDG_CONFIG_HOME", settings.path().toLocal8Bit());
    for (const auto& [name, bench] :
         {std::pair{"large", &ls::benchLarge}, {"present", &ls::benchPresent}, {"remote", &ls::benchSlowLinks}}) {
        if (argc > 2 && std::string_view(argv[2]) == name) {
            bench(argv[1]);
            return 0;
        }
    }
    if (argc > 2)
        return ls::soak(argv[1], QByteArray(argv[2]).toInt()) ? 0 : 1;
    {
        ls::WindowDriver user;
        user.openSample("rms-pool", false);
        user.window.repaint();
        ls::printRow("main() to a window with a sample's tree", ls::Distribution({sinceStart.milliseconds()}));
    }
    ls::benchWindow(argc > 1 ? argv[1] : "");
    ls::benchAnalysis();
}
