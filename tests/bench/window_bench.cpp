#include "tests/bench/bench.h"

#include "core/device/cuda/nvrtc.h"
#include "core/text/strings.h"
#include "tests/widgets/driver.h"

#include <QApplication>
#include <QRandomGenerator>
#include <QSlider>
#include <QSplitter>

#include <print>

namespace ls {
namespace {

class WindowBench {
public:
    WindowBench(const std::string& device, const std::string& sample) {
        user_.waitUntil([&] { return user_.session().catalog(); });
        if (!addressOf(device).empty())
            user_.session().addDevices(Runner().catalogFor(device).value().devices);
        user_.session().chooseDevice(device);
        std::filesystem::create_directories(user_.pathOf("")); // the peers' kernel joins the samples
        std::filesystem::copy(WorkerProcess::program().parent_path() / "../share/layersmith/tests/bench/peers/silu",
                              user_.pathOf("silu"));
        user_.openSample(sample);
        if (user_.xml().text().contains("720,1280"))
            user_.retype(user_.xml(), "720,1280", "1080,1920");
        settle();
    }

    const DeviceInfo device() { return user_.session().device().value().info; }

    /// With `isFullSize` the viewer is made large enough for every pixel of the picture.
    void dragSlider(const QString& legend, QSize window, bool isFullSize) {
        user_.window.resize(window);
        if (isFullSize)
            user_.picture().parentWidget()->setFixedSize(1920, 1080);
        settle();
        auto* slider = user_.find<QSlider>(legend);
        const QPoint middle = slider->rect().center();
        QTest::mousePress(slider, Qt::LeftButton, {}, middle);
        QTest::qWait(300);
        bool hasCompiled = false;
        const Distribution times = timeCalls(device().isGpu ? 300 : 40, [&](int index) {
            untilPainted(user_, [&] {
                QTest::mouseMove(slider, middle + QPoint(index % 2 == 0 ? 20 + index % 30 : -20 - index % 30, 0));
            });
            hasCompiled = hasCompiled || user_.session().result()->report.wasCompiled;
        });
        QTest::mouseRelease(slider, Qt::LeftButton, {}, middle);
        settle();
        const QSize shown = user_.picture().frame().image.size();
        printRow(formatText("slider to painted 1080p, shown at {} x {}", shown.width(), shown.height()), times,
                 formatText("kernel {}; {}", formatDuration(user_.session().timing()->timing.hot.times.median()),
                            hasCompiled ? "COMPILED" : "no compile"));
    }

    void prepend(const char* line) {
        user_.kernel().apply({{{0, 0}, line}});
        settle();
    }

    /// Each edit makes code that no cache has seen.
    void editKernel(std::string old, const std::string& pattern) {
        std::vector<double> totals, compiles, plain, sameOptions;
        for (int edit = 0; edit < (device().isGpu ? 30 : 6); ++edit) {
            const std::string next = formatPattern(pattern, QRandomGenerator::global()->bounded(100000, 999999));
            user_.retype(user_.kernel(), std::exchange(old, next), qt(next));
            user_.waitUntil([&] { return user_.session().state() != RunState::Waiting; }); // the typing pause
            totals.push_back(timeCalls(1, [&](int) { untilPainted(user_, [] {}); }).median());
            compiles.push_back(user_.session().result()->report.compileMilliseconds);
            user_.waitFor(RunState::Passed);
            timeNvrtcAlone(plain, sameOptions);
        }
        const std::string file = user_.session().analysis()->kernelPath.filename().string();
        const Distribution total(totals);
        const auto printPart = [&](const char* what, const std::vector<double>& part) {
            if (!part.empty())
                printRow(what, Distribution(part),
                         formatText("the edit takes {:.2f}x this", total.median() / Distribution(part).median()));
        };
        printRow("edit of " + file + " to painted 1080p, typing pause aside", total);
        printPart("  the worker's compile and load", compiles);
        printPart("  NVRTC alone, default options", plain);
        printPart("  NVRTC alone, our options", sameOptions);
    }

    void typeWhileCompiling(const std::string& old, const std::string& pattern) {
        std::vector<double> times;
        for (std::string last = old; times.size() < 400;) {
            const std::string next = formatPattern(pattern, QRandomGenerator::global()->bounded(100000, 999999));
            user_.retype(user_.kernel(), std::exchange(last, next), qt(next));
            user_.waitUntil([&] { return user_.session().state() != RunState::Waiting; });
            const size_t at = user_.xml().bytes().find("in.h, in.w\"/>") + 4;
            user_.xml().setFocus();
            user_.xml().select({at, at});
            for (int key = 0; key % 4 != 0 || (key < 40 && user_.session().state() != RunState::Passed); ++key) {
                times.push_back(timeCalls(1, [&](int) {
                                    QTest::keyClick(&user_.xml(), std::array{Qt::Key_Plus, Qt::Key_0, Qt::Key_Backspace,
                                                                             Qt::Key_Backspace}[key % 4]);
                                    QApplication::processEvents();
                                    QApplication::sendPostedEvents();
                                }).median());
                QTest::qWait(2);
            }
        }
        printRow("key to painted tree and dims, while compiling", Distribution(times));
    }

private:
    void settle() {
        QTest::qWait(200);
        if (!user_.waitUntil([&] { return user_.session().isTimingCurrent() && user_.session().timing()->isFinal; }))
            qFatal("the sample did not run: %s", qPrintable(user_.problemCodes()));
    }

    void timeNvrtcAlone([[maybe_unused]] std::vector<double>& plain,
                        [[maybe_unused]] std::vector<double>& sameOptions) {
#ifdef LAYERSMITH_HAS_CUDA
        if (device().backend != Backend::Cuda)
            return;
        const std::string compiler = device().compiler;
        NvrtcInput input = prepareForNvrtc(user_.session().analysis()->plan->programs[0],
                                           std::stoi(compiler.substr(compiler.rfind('_') + 1)));
        input.entries.clear();
        sameOptions.push_back(timeCalls(1, [&](int) { compileWithNvrtc(input); }).median());
        std::erase(input.options, "--minimal");
        input.headers.clear(); // and so no precompiled header
        plain.push_back(timeCalls(1, [&](int) { compileWithNvrtc(input); }).median());
#endif
    }

    WindowDriver user_;
};

void printMemory(std::string_view when) {
    std::print("resident {}: {}, at most {}\n", when, formatBytes(statusBytes("self", "VmRSS:")),
               formatBytes(statusBytes("self", "VmHWM:")));
}

} // namespace

void untilPainted(WindowDriver& user, const std::function<void()>& action) {
    const QObject context;
    bool isPainted = false;
    QObject::connect(&user.picture(), &PictureView::painted, &context, [&] { isPainted = true; });
    action();
    if (!user.waitUntil([&] { return isPainted; }))
        qFatal("no picture came: %s", qPrintable(user.problemCodes()));
}

void benchSlowLinks(const std::string& device) {
    const auto throttle = WorkerProcess::program().parent_path() / "../share/layersmith/tests/bench/slow_link.py";
    for (const auto& [megabits, roundTrip] : {std::pair("100", "2"), {"10", "40"}}) {
        std::print("behind {} Mbit/s and a round trip of {} ms\n", megabits, roundTrip);
        if (const auto saved =
                saveRemote(makeRemote("slow", "", {"/usr/bin/python3", throttle, megabits, roundTrip}).value());
            !saved)
            qFatal("%s", saved.error().message.c_str());
        WindowBench edges("via://slow/" + device, "edges");
        edges.dragSlider("Strength", {1366, 768}, false);
        edges.dragSlider("Strength", {2560, 1440}, true);
    }
}

void benchWindow(const std::string& device) {
    {
        WindowBench edges(device, "edges");
        std::print("on {} ({})\n", edges.device().name, backendName(edges.device().backend));
        edges.dragSlider("Strength", {1366, 768}, false);
        printMemory("in a 1366 x 768 window");
        edges.typeWhileCompiling("photo / 8", "photo / 8.{}f");
        edges.dragSlider("Strength", {2560, 1440}, false);
        printMemory("in a 2560 x 1440 window");
        edges.dragSlider("Strength", {2560, 1440}, true);
    }
    WindowBench(device, "edges").editKernel("photo / 8", "photo / 8.{}f");
    WindowBench(device, "silu").editKernel("1.0f", "1.{}f");
    if (WindowBench silu(device, "silu"); silu.device().backend == Backend::Cuda) {
        std::print("with cuda_fp16.h:\n");
        silu.prepend("#include <cuda_fp16.h>\n");
        silu.editKernel("1.0f", "1.{}f");
    }
}

} // namespace ls
