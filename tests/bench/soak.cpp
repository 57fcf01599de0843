#include "tests/bench/bench.h"

#include "core/text/strings.h"
#include "tests/widgets/driver.h"
#include "tests/widgets/scale_layer.h"

#include <fstream>
#include <print>
#include <random>

namespace ls {
namespace {

namespace fs = std::filesystem;

size_t entriesIn(const char* folder) {
    return std::distance(fs::directory_iterator(folder), {});
}

struct Footprint {
    size_t processes = childProcesses().size(), descriptors = entriesIn("/proc/self/fd"),
           sharedSegments = entriesIn("/dev/shm");
    double resident = statusBytes("self", "VmRSS:");

    void print(std::string_view when) const {
        std::print("{}: {} workers, {} descriptors, {} entries in /dev/shm, {} resident\n", when, processes,
                   descriptors, sharedSegments, formatBytes(resident));
    }
};

/// The option `gain` chooses what the kernel does, so that no round waits for a compiler.
const std::string moodyKernel =
    replaced(scaleKernel, "    OUTPUT_STORE",
             "    if (gain == 3) out += (long)n << 38;\n"
             "    while (gain == 4) ((volatile global char*)out)[0] = 0;\n    OUTPUT_STORE");

} // namespace

std::vector<std::string> childProcesses() {
    std::vector<std::string> children;
    for (const auto& thread : fs::directory_iterator("/proc/self/task")) {
        std::ifstream list(thread.path() / "children");
        for (std::string child; list >> child;)
            children.push_back(child);
    }
    return children;
}

double statusBytes(const std::string& process, std::string_view field) {
    std::ifstream status("/proc/" + process + "/status");
    double kibibytes = 0;
    for (std::string word; status >> word;) {
        if (word == field)
            status >> kibibytes;
    }
    return 1024 * kibibytes;
}

bool soak(const std::string& device, int rounds) {
    WindowDriver user;
    user.waitUntil([&] { return user.session().catalog(); });
    user.session().chooseDevice(device);
    user.openLayer(scaleLayer, moodyKernel);
    const auto runWith = [&](const std::string& gain, RunState expected, const char* problem) {
        user.session().timeoutSeconds = gain == "4" ? 0.05 : defaultTimeoutSeconds;
        user.session().commit({{"@gain", gain}});
        user.press("Ctrl+R");
        if (!user.waitFor(expected) || user.problemCodes() != problem)
            qFatal("gain %s gave '%s'", gain.c_str(), qPrintable(user.problemCodes()));
    };
    const auto footprint = [&] {
        runWith("1", RunState::Passed, "");
        QTest::qWait(2500); // for the timing to end and the dead to be reaped
        return Footprint();
    };

    std::vector<double> recoveries;
    for (int round = 0; round < std::min(rounds / 10, 10); ++round) {
        footprint();
        runWith("3", RunState::Failed, "crash");
        user.session().commit({{"@gain", "2"}});
        recoveries.push_back(timeCalls(1, [&](int) {
                                 user.waitUntil([&] { return user.session().state() >= RunState::Checking; });
                             }).median());
    }
    printRow("crash seen, to the next run's end in the spare worker", Distribution(recoveries));

    const Footprint before = footprint();
    std::mt19937 random(1);
    for (int round = 0; round < rounds; ++round) {
        const auto kind = random() % 4;
        if (kind < 2)
            runWith(kind == 0 ? "3" : "4", RunState::Failed, kind == 0 ? "crash" : "timeout");
        else
            runWith(formatText("0.{}", round), RunState::Passed, "");
    }
    const Footprint after = footprint();
    before.print("before");
    after.print(formatText("after {} rounds", rounds));
    constexpr double allocatorSlack = 16e6;
    return after.processes <= 2 && after.descriptors <= before.descriptors &&
           after.resident < before.resident + allocatorSlack && user.kernel().bytes() == moodyKernel;
}

} // namespace ls
