#include "widgets/session/status_line.h"

#include "core/text/strings.h"
#include "widgets/theme/parts.h"

#include <QProgressBar>
#include <QToolButton>

namespace ls {
namespace {

std::pair<std::string, const char*> verdictOf(RunState state, const Diagnostics& problems) {
    const auto errors = static_cast<size_t>(std::ranges::count(problems, Severity::Error, &Diagnostic::severity));
    switch (state == RunState::Passed && errors > 0 ? RunState::Failed : state) {
    case RunState::Broken:
    case RunState::Failed: return {counted(errors, "error"), "error"};
    case RunState::Held: return {"Not run", "warning"};
    case RunState::Untrusted: return {"Not trusted", "warning"};
    case RunState::Paused: return {"Not run", "muted"};
    case RunState::Compiling: return {"Compiling…", "muted"};
    case RunState::Passed:
        return problems.empty() ? std::pair<std::string, const char*>("No problems", "good")
                                : std::pair(counted(problems.size(), "warning"), "warning");
    default: return {"Checking…", "muted"};
    }
}

} // namespace

StatusLine::StatusLine(Session& session)
    : session_(session), verdict_(new ElidedLabel), detail_(new ElidedLabel), times_(new ElidedLabel("muted")),
      progress_(new QWidget) {
    auto* bar = new QProgressBar;
    auto* cancel = new QToolButton;
    bar->setRange(0, 0);
    bar->setFixedWidth(110);
    cancel->setText("Cancel");
    progress_->setLayout(makeRow({bar, cancel}));
    progress_->hide();
    // Fixed sizes, so that a new text never lays the window out again.
    setFixedHeight(22);
    verdict_->setObjectName("verdict");
    for (const auto& [label, width] : {std::pair(verdict_, 84), {times_, 260}}) {
        label->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
        label->setFixedWidth(width);
    }
    times_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    QHBoxLayout* row = makeRow({verdict_, progress_, times_});
    row->insertWidget(1, detail_, 1);
    row->setContentsMargins(10, 0, 10, 0);
    setLayout(row);

    patience_.setSingleShot(true);
    patience_.setInterval(400);
    connect(&patience_, &QTimer::timeout, this, [this] {
        progress_->show();
        refresh();
    });
    connect(cancel, &QToolButton::clicked, &session, &Session::stop);
    connect(&session, &Session::resultChanged, this, [this] { patience_.stop(); });
    for (const auto signal : {&Session::stateChanged, &Session::problemsChanged, &Session::timingChanged})
        connect(&session, signal, this, &StatusLine::refresh);
}

void StatusLine::refresh() {
    const RunState state = session_.state();
    if (!session_.isBusy()) {
        patience_.stop();
        progress_->hide();
    } else if (!patience_.isActive() && progress_->isHidden()) {
        patience_.start();
    }
    const Diagnostics problems = session_.problems();
    const auto [verdict, tone] = verdictOf(state, problems);
    verdict_->setText(state == RunState::Running && progress_->isVisible() ? "Running…" : qt(verdict));
    setTone(verdict_, tone);
    const auto worst = std::ranges::min_element(problems, {}, &Diagnostic::severity);
    detail_->setText(worst != problems.end() ? qt(worst->message)
                     : state == RunState::Held
                         ? "This kernel crashed or hung when it last ran. Press Run to try it again."
                         : "");
    const auto& result = session_.result();
    const std::string ran =
        session_.isTimingCurrent() ? "    ran in " + formatDuration(session_.timing()->timing.cold.times.median()) : "";
    times_->setText(result && !session_.isStale()
                        ? qt("compiled in " + formatDuration(1000 * result->report.compileMilliseconds) + ran)
                        : "");
}

} // namespace ls
