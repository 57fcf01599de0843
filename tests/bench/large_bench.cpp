#include "tests/bench/bench.h"

#include "core/text/strings.h"
#include "tests/widgets/driver.h"
#include "tests/widgets/scale_layer.h"
#include "widgets/session/places.h"

#include <QApplication>
#include <QImage>

namespace ls {
namespace {

class LargeBench {
public:
    explicit LargeBench(const std::string& device) {
        user_.waitUntil([&] { return user_.session().catalog(); });
        user_.session().chooseDevice(device);
        user_.openLayer(layerWith("shape=\"1,3,64,64\""), scaleKernel);
        user_.waitUntil([&] { return user_.session().isTimingCurrent(); });
    }

    void viewPicture(int width, int height) {
        user_.write("picture.jpg", "");
        QImage(qt((samplesFolder() / "landscape/landscape.jpg").string()))
            .scaled(width, height)
            .save(qt(user_.pathOf("picture.jpg").string()));
        view(formatText("a {} x {} JPEG", width, height), "file=\"picture.jpg\"");
    }

    void view(const std::string& what, const std::string& input) {
        printRow("open " + what + " to painted", timeCalls(1, [&](int) {
                     untilPainted(user_, [&] { user_.openLayer(layerWith(input), scaleKernel); });
                 }));
        user_.waitFor(RunState::Passed);
        user_.picture().setFocus();
        printRow("  zoom to painted, while it is timed", timeCalls(8, [&](int index) {
                     untilPainted(user_, [&] { user_.picture().zoomBy(index < 4 ? 2 : 0.5); });
                 }));
        user_.waitUntil([&] { return user_.session().isTimingCurrent() && user_.session().timing()->isFinal; });
        const Distribution idle = timeCalls(
            40, [&](int index) { untilPainted(user_, [&] { user_.picture().zoomBy(index % 8 < 4 ? 2 : 0.5); }); });
        double resident = statusBytes("self", "VmRSS:");
        for (const std::string& child : childProcesses())
            resident += statusBytes(child, "VmRSS:");
        printRow("  zoom to painted", idle,
                 formatText("{} resident with the workers, for {} of tensors", formatBytes(resident),
                            formatBytes(static_cast<double>(bytesOf(*user_.session().analysis()->plan)))));
    }

    void editLongKernel(int lines) {
        std::string kernel;
        for (int i = 0; i < lines / 5; ++i)
            kernel += formatText("static inline float step{0}(float x) {{\n    const float y = x * {0}.5f;\n"
                                 "    // one of many\n    return y + {0};\n}}\n",
                                 i);
        printRow(formatText("open a kernel of {} lines to a window", lines), timeCalls(1, [&](int) {
                     user_.openLayer(layerWith("shape=\"1,3,64,64\""), kernel.append(scaleKernel));
                 }));
        user_.waitFor(RunState::Passed);
        typeInto(user_.kernel(), "i >= n", "  key to paint in it");
        typeInto(user_.xml(), "stride + 1", "  key to paint in its XML");
    }

private:
    static std::string layerWith(const std::string& input) {
        return replaced(scaleLayer, R"(shape="1,3,6,8" fill="0.25")", input);
    }

    void typeInto(CodeEditor& editor, std::string_view after, std::string_view what) {
        const size_t at = editor.bytes().find(after) + after.size();
        editor.setFocus();
        editor.select({at, at});
        QTest::qWait(100);
        printRow(what, timeCalls(60, [&](int key) {
                     QTest::keyClick(
                         &editor, std::array{Qt::Key_Plus, Qt::Key_0, Qt::Key_Backspace, Qt::Key_Backspace}[key % 4]);
                     QApplication::processEvents();
                     QApplication::sendPostedEvents();
                 }));
        user_.window.workbench().editors->saveAll();
    }

    WindowDriver user_;
};

} // namespace

void benchLarge(const std::string& device) {
    LargeBench(device).viewPicture(3840, 2160);
    LargeBench(device).viewPicture(12144, 6830);
    LargeBench(device).view("1 GB of random values", "shape=\"1,1,15625,16000\"");
    for (const int lines : {5000, 50000})
        LargeBench(device).editLongKernel(lines);
}

} // namespace ls
