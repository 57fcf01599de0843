#pragma once

#include "core/verify/verify.h"
#include "widgets/session/session.h"
#include "widgets/theme/parts.h"

#include <QThread>

#include <atomic>

class QProgressBar;
class QPushButton;

namespace ls {

class ErrorMap;

/// The deeper checks: the comparison over many cases, and a run under a sanitizer.
class VerifyPanel : public QWidget {
    Q_OBJECT
public:
    explicit VerifyPanel(Session& session);
    ~VerifyPanel() override;

    void startVerifying();
    void startSanitizing();

private:
    /// Runs `job` on a thread of its own, if the layer may run, and delivers its result unless it was cancelled.
    void start(const QString& activity, int steps, std::function<Delivery()> job);
    void cancel();
    void showIdle();
    void say(const QString& verdict, const char* tone, const QString& detail);
    void showOutcome(const VerifyOutcome& outcome);
    void showFindings(const Diagnostics& findings, const QString& ifClean, const QString& detailIfClean);
    void followDevices();
    void loadCase();
    void keepFailure();

    Session& session_;
    QComboBox* against_;
    QLabel *verdict_, *detail_;
    QProgressBar* progress_;
    QWidget *starters_, *working_, *failureButtons_;
    QPushButton *load_, *keep_;
    ErrorMap* map_;

    AnalysisPtr examined_;
    Diagnostics findings_;
    std::optional<VerifyFailure> failure_;
    std::unique_ptr<QThread> thread_;
    std::atomic<bool> isCancelled_ = false;
    uint64_t jobNumber_ = 0;
};

} // namespace ls
