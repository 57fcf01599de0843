#include "widgets/verify/verify_panel.h"

#include "core/text/strings.h"
#include "core/verify/kept_cases.h"
#include "core/verify/sanitize.h"
#include "widgets/verify/error_map.h"

#include <QComboBox>
#include <QProgressBar>
#include <QPushButton>
#include <QScrollArea>

namespace ls {
namespace {

QWidget* makeStrip(std::initializer_list<QWidget*> widgets) {
    auto* strip = new QWidget;
    strip->setLayout(makeRow(widgets));
    return strip;
}

} // namespace

VerifyPanel::VerifyPanel(Session& session)
    : session_(session), against_(makeComboBox("Compare with")), verdict_(makeNote()), detail_(makeNote()),
      progress_(new QProgressBar), load_(new QPushButton("Load this case")), keep_(new QPushButton("Keep as a test")),
      map_(new ErrorMap) {
    auto *verifyButton = new QPushButton("Verify"), *sanitizeButton = new QPushButton("Sanitize"),
         *cancelButton = new QPushButton("Cancel");
    setTone(verifyButton, "primary");
    sanitizeButton->setToolTip(
        "Run again under Oclgrind or compute-sanitizer, to find bad accesses and races at their lines");
    against_->setToolTip("What to compare the outputs with");
    verdict_->setObjectName("verifyVerdict");
    detail_->setObjectName("verifyDetail");
    progress_->setTextVisible(false);
    setFocusProxy(verifyButton);
    auto* report = new QScrollArea;
    report->setWidgetResizable(true);
    report->setWidget(new QWidget);
    report->setFocusPolicy(Qt::NoFocus);
    auto* lines = new QVBoxLayout(report->widget());
    lines->setContentsMargins({});
    lines->addWidget(verdict_);
    lines->addWidget(map_, 100);
    lines->addWidget(detail_);
    lines->addStretch(1);
    QVBoxLayout* layout = makePanelLayout(this);
    layout->addWidget(starters_ = makeStrip({verifyButton, against_, nullptr, sanitizeButton}));
    layout->addWidget(working_ = makeStrip({progress_, cancelButton}));
    layout->addWidget(report, 1);
    layout->addWidget(failureButtons_ = makeStrip({load_, keep_, nullptr}));

    connect(verifyButton, &QPushButton::clicked, this, &VerifyPanel::startVerifying);
    connect(sanitizeButton, &QPushButton::clicked, this, &VerifyPanel::startSanitizing);
    connect(cancelButton, &QPushButton::clicked, this, &VerifyPanel::showIdle);
    connect(load_, &QPushButton::clicked, this, &VerifyPanel::loadCase);
    connect(keep_, &QPushButton::clicked, this, &VerifyPanel::keepFailure);
    connect(&session, &Session::opened, this, &VerifyPanel::showIdle);
    connect(&session, &Session::trustChanged, this, &VerifyPanel::showIdle);
    connect(&session, &Session::devicesChanged, this, &VerifyPanel::followDevices);
    // A verdict holds for the text that earned it. A failure stays in sight, greyed, while it is being mended.
    connect(&session, &Session::analysed, this, [this] {
        const bool isOutdated = examined_ && !session_.hasSameText(*examined_);
        if ((isOutdated || !examined_) && !failure_ && !verdict_->isHidden())
            showIdle();
        verdict_->setEnabled(!isOutdated || !failure_);
    });
    showIdle();
}

VerifyPanel::~VerifyPanel() {
    cancel();
}

void VerifyPanel::followDevices() {
    QStringList choices{"Reference"};
    for (const DeviceEntry& entry : session_.catalog() ? session_.catalog()->devices : std::vector<DeviceEntry>()) {
        if (!session_.device() || entry.id != session_.device()->id)
            choices << qt(entry.id);
    }
    setItems(against_, choices);
    against_->setVisible(choices.size() > 1);
    showIdle();
}

void VerifyPanel::cancel() {
    isCancelled_ = true;
    ++jobNumber_;
    if (thread_)
        thread_->wait();
    thread_.reset();
}

void VerifyPanel::showIdle() {
    cancel();
    examined_.reset();
    say({}, "", "Verify compares the layer with its reference over many shapes, types, options and kinds of data.");
}

void VerifyPanel::say(const QString& verdict, const char* tone, const QString& detail) {
    failure_.reset();
    verdict_->setText(verdict);
    verdict_->setVisible(!verdict.isEmpty());
    verdict_->setEnabled(true);
    setTone(verdict_, tone);
    detail_->setText(detail);
    starters_->show();
    for (QWidget* part : std::initializer_list<QWidget*>{working_, failureButtons_, map_})
        part->hide();
}

void VerifyPanel::start(const QString& activity, int steps, std::function<Delivery()> job) {
    showIdle();
    if (!session_.isTrusted() || !session_.analysis()->plan || !session_.device())
        return say(!session_.isTrusted() ? "Trust this folder first."
                   : session_.device()   ? "Mend the layer's errors first."
                                         : "Choose a device first.",
                   "warning", {});
    say(activity, "", {});
    starters_->hide();
    working_->show();
    progress_->setRange(0, steps);
    progress_->setValue(0);
    examined_ = session_.analysis();
    isCancelled_ = false;
    thread_.reset(QThread::create([this, job = std::move(job), number = jobNumber_] {
        const auto deliver = [this, number, delivery = job()] {
            if (number == jobNumber_)
                delivery();
        };
        QMetaObject::invokeMethod(this, deliver, Qt::QueuedConnection);
    }));
    thread_->start();
}

void VerifyPanel::startVerifying() {
    VerifyRequest request{.deviceId = session_.device().value_or(DeviceEntry()).id,
                          .otherDeviceId = against_->currentIndex() > 0 ? against_->currentText().toStdString() : "",
                          .timeoutSeconds = session_.timeoutSeconds,
                          .shouldCancel = [this] { return isCancelled_.load(); }};
    request.onProgress = [this](int done) {
        QMetaObject::invokeMethod(
            this,
            [this, done] {
                progress_->setValue(std::min(done, defaultCaseCount));
                if (done > defaultCaseCount && working_->isVisible())
                    verdict_->setText("A case failed. Looking for the smallest…");
            },
            Qt::QueuedConnection);
    };
    start("Verifying…", defaultCaseCount,
          [this, request, layer = session_.layerPath(), files = session_.files()]() -> Delivery {
              return [this, outcome = verify(layer, files, {}, request)] { showOutcome(outcome); };
          });
}

void VerifyPanel::startSanitizing() {
    start("Checking every access…", 0,
          [this, analysis = session_.analysis(), device = session_.device()]() -> Delivery {
              return [this, outcome = sanitize(*analysis, *device, [this] { return isCancelled_.load(); })] {
                  showFindings(outcome.diagnostics, qt(outcome.tool + " found no bad access and no race."), {});
              };
          });
}

void VerifyPanel::showFindings(const Diagnostics& findings, const QString& ifClean, const QString& detailIfClean) {
    session_.setFindings(examined_, findings_ = findings);
    const auto worst = std::ranges::min_element(findings, {}, &Diagnostic::severity);
    if (worst == findings.end())
        return say(ifClean, "good", detailIfClean);
    QStringList lines{qt(worst->message)};
    for (const std::string& note : worst->notes)
        lines << qt(note);
    if (worst->severity == Severity::Warning)
        return say(ifClean, "warning", lines.join('\n'));
    const QString headline = lines.takeFirst();
    say(headline, "error", lines.join('\n'));
}

void VerifyPanel::showOutcome(const VerifyOutcome& outcome) {
    showFindings(outcome.diagnostics,
                 qt(formatText("Matches {} in {}.", outcome.authority, counted(outcome.cases, "case"))),
                 "A kernel that wrote only zeros would have failed.");
    failure_ = outcome.failure;
    if (!failure_)
        return;
    if (failure_->clearest) {
        map_->showMismatch(*failure_->clearest);
        detail_->setText(
            qt(formatText("Red: the wrong cells of a {} output.\n", formatShape(failure_->clearest->shape))) +
            detail_->text());
    }
    map_->setVisible(failure_->clearest.has_value());
    failureButtons_->setVisible(!failure_->isStored);
    keep_->setEnabled(!failure_->trial.expected.empty());
}

void VerifyPanel::loadCase() {
    const TestCase testCase = failure_->smallest;
    const bool stillStands = session_.hasSameText(*examined_);
    session_.editLayer([&](const Analysis& analysis) { return editsForCase(analysis, testCase); });
    session_.chooseType(testCase.type, testCase.kernel);
    if (stillStands) // this edit mends nothing
        session_.setFindings(examined_ = session_.analysis(), findings_);
    verdict_->setEnabled(stillStands);
}

void VerifyPanel::keepFailure() {
    const auto folder = keepCase(failure_->trial);
    detail_->setText(qt(folder ? formatText("Kept in {}. Verify runs it first from now on.",
                                            folder->lexically_relative(session_.layerPath().parent_path()).string())
                               : folder.error().message) +
                     "\n" + detail_->text());
    keep_->setEnabled(!folder);
}

} // namespace ls
