#include "tests/bench/bench.h"

#include "core/text/strings.h"
#include "tests/widgets/driver.h"
#include "widgets/present/stage.h"

#include <QApplication>

namespace ls {
namespace {

/// A sample at 1080p, presented on a screen of 1920 x 1080.
class PresentBench {
public:
    PresentBench(const std::string& device, const std::string& sample) : sample_(sample) {
        user_.waitUntil([&] { return user_.session().catalog(); });
        user_.session().chooseDevice(device);
        user_.session().setLive(false);
        user_.openSample(sample);
        for (const auto& [small, large] : {std::pair("720,1280", "1080,1920"), {"960x540", "1920x1080"}}) {
            if (user_.xml().text().contains(small))
                user_.retype(user_.xml(), small, large);
        }
        presenter_ = user_.present();
        presenter_->showNormal();
        presenter_->resize(1920, 1080);
        stage_ = presenter_->findChild<Stage*>();
        if (!user_.waitUntil([&] { return presenter_->session().isTimingCurrent(); }))
            qFatal("the sample %s did not run", sample.c_str());
    }

    void animate() {
        const double kernel = presenter_->session().timing()->timing.hot.times.median();
        std::vector<double> gaps, delays;
        Stopwatch sinceFrame, sinceTick;
        QTimer ticks; // how late a timer fires is how long a click would wait
        ticks.setTimerType(Qt::PreciseTimer);
        QObject::connect(&ticks, &QTimer::timeout,
                         [&] { delays.push_back(std::max(0.0, std::exchange(sinceTick, {}).milliseconds() - 5)); });
        QObject::connect(stage_, &Stage::painted, &ticks,
                         [&] { gaps.push_back(std::exchange(sinceFrame, {}).milliseconds()); });
        ticks.start(5);
        user_.press("Space");
        const Stopwatch total;
        user_.waitUntil([&] { return total.milliseconds() > 3000 && gaps.size() > 1; });
        const double rate = 1000 * static_cast<double>(gaps.size()) / total.milliseconds();
        user_.press("Space");
        const QSize shown = stage_->frame().image.size();
        printRow(formatText("Present: between frames of {}, shown at {} x {}", sample_, shown.width(), shown.height()),
                 Distribution(gaps), formatText("{:.1f} frames a second; kernel {}", rate, formatDuration(kernel)));
        printRow("  the wait of an event meanwhile", Distribution(delays));
    }

    void point() {
        user_.waitUntil([&] { return presenter_->session().isTimingCurrent(); });
        const Distribution times = timeCalls(5, [&](int index) {
            const QPointF at = stage_->placement().center() + QPointF(30 * index, 20 * index);
            QMouseEvent move(QEvent::MouseMove, at, stage_->mapToGlobal(at), Qt::NoButton, {}, {});
            QApplication::sendEvent(stage_, &move);
            user_.waitUntil([&] { return !stage_->caption().isEmpty() && !stage_->caption().endsWith("…"); });
        });
        printRow("Present: pointer to the pixels behind one of " + sample_, times, stage_->caption().toStdString());
    }

private:
    WindowDriver user_;
    std::string sample_;
    Presenter* presenter_;
    Stage* stage_;
};

} // namespace

void benchPresent(const std::string& device) {
    for (const std::string sample : {"edges", "paint", "raymarch"}) {
        PresentBench bench(device, sample);
        if (sample == "edges")
            bench.point();
        bench.animate();
    }
}

} // namespace ls
