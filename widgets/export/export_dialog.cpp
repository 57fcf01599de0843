#include "widgets/export/export_dialog.h"

#include "core/text/strings.h"
#include "widgets/session/own_copy.h"
#include "widgets/theme/theme.h"

#include <QCheckBox>
#include <QComboBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLineEdit>
#include <QListWidget>
#include <QProgressBar>
#include <QPushButton>
#include <QSettings>

namespace ls {
namespace {

struct TargetWords {
    const char *title, *about;
};

/// In the order of ExportTarget.
constexpr std::array<TargetWords, 5> targetWords{{
    {"C++", "A CMake project: headers that infer shapes and launch on OpenCL or CUDA, and a test on stored vectors."},
    {"PyTorch", "A Python package with a custom operator for CUDA tensors. It is forward only, and needs no build."},
    {"OpenVINO", "A custom layer for the GPU plugin, with its operation class. The options keep their present values."},
    {"Caffe2", "The operator's definition, with its arguments. The kernel stays here."},
    {"ONNX", "A model of one node, with its attributes. The kernel stays here."},
}};

constexpr auto exportTargetKey = "exportTarget";

} // namespace

ExportDialog::ExportDialog(Session& session, QWidget* parent)
    : QDialog(parent), session_(session), target_(makeComboBox("Target")), about_(makeNote()), verdict_(makeNote()),
      folder_(new QLineEdit), report_(new QListWidget),
      unverified_(new QCheckBox("Export unverified; the README will say so")), progress_(new QProgressBar),
      banner_(new Banner), export_(new QPushButton("Export")) {
    setWindowTitle(qt("Export " + session.analysis()->name));
    setAttribute(Qt::WA_DeleteOnClose);
    for (const TargetWords& words : targetWords)
        target_->addItem(words.title);
    target_->setCurrentIndex(std::clamp(QSettings().value(exportTargetKey).toInt(), 0, target_->count() - 1));
    layOut();
    connect(target_, &QComboBox::currentIndexChanged, this, [this] {
        unverified_->setChecked(false); // another target carries other kernels
        unverified_->hide();
        prepare();
    });
    connect(unverified_, &QCheckBox::clicked, this, &ExportDialog::prepare);
    connect(export_, &QPushButton::clicked, this, [this] { write(false); });
    connect(folder_, &QLineEdit::textChanged, banner_, &QWidget::hide);
    connect(report_, &QListWidget::itemActivated, this, [this](QListWidgetItem* item) {
        if (const size_t row = report_->row(item); row < outcome_.report.size() && outcome_.report[row].source) {
            close();
            emit session_.revealRequested(outcome_.report[row].source, outcome_.report[row].span, true);
        }
    });
    prepare();
}

void ExportDialog::layOut() {
    auto *browse = new QPushButton("Choose…"), *closeButton = new QPushButton("Close");
    connect(browse, &QPushButton::clicked, this, &ExportDialog::chooseFolder);
    connect(closeButton, &QPushButton::clicked, this, &QWidget::close);
    setTone(export_, "primary");
    export_->setDefault(true);
    folder_->setAccessibleName("Folder");
    verdict_->setObjectName("exportVerdict");
    report_->setAccessibleName("Export report");
    report_->setWordWrap(true);
    report_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    report_->setIconSize({13, 13});
    unverified_->hide();
    progress_->setRange(0, 0);
    progress_->setTextVisible(false);

    auto* form = new QFormLayout;
    form->addRow("&Target", target_);
    form->addRow("Folder", makeRow({folder_, browse}));
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(16, 16, 16, 16);
    layout->setSpacing(10);
    layout->addLayout(form);
    for (QWidget* part : std::initializer_list<QWidget*>{about_, verdict_, progress_, report_, banner_})
        layout->addWidget(part, part == report_ ? 1 : 0);
    layout->addLayout(makeRow({unverified_, nullptr, closeButton, export_}));
    resize(720, 560);
}

void ExportDialog::say(const QString& verdict, const char* tone) {
    verdict_->setText(verdict);
    setTone(verdict_, tone);
    progress_->hide();
    banner_->hide();
}

void ExportDialog::prepare() {
    job_.cancel();
    const int target = target_->currentIndex();
    QSettings().setValue(exportTargetKey, target);
    about_->setText(targetWords.at(target).about);
    if (!folder_->isModified())
        folder_->setText(
            qt(formatText("{}-{}", ownFolderFor(session_.layerPath()).string(), exportTargetNames.at(target))));
    outcome_ = {};
    report_->clear();
    export_->setEnabled(false);
    if (!session_.isTrusted())
        return say("Trust this folder first: an export runs the layer, for its test.", "warning");
    say(carriesKernels(static_cast<ExportTarget>(target))
            ? "Verifying each kernel, and checking what this target can express…"
            : "Checking what this target can express…",
        "muted");
    progress_->show();
    const ExportRequest request{.target = static_cast<ExportTarget>(target),
                                .deviceId = session_.device().value_or(DeviceEntry()).id,
                                .timeoutSeconds = session_.timeoutSeconds,
                                .shouldCancel = job_.shouldCancel(),
                                .allowsUnverified = unverified_->isChecked()};
    job_.start([this, request, layer = session_.layerPath(), files = session_.files()] {
        return [this, outcome = exportLayer(layer, files, {}, request)] {
            outcome_ = outcome;
            showReport();
        };
    });
}

void ExportDialog::addHeading(const std::string& text) {
    auto* item = new QListWidgetItem(qt(text), report_);
    QFont font = report_->font();
    font.setBold(true);
    item->setFont(font);
    item->setFlags(Qt::ItemIsEnabled);
    item->setTextAlignment(Qt::AlignLeft | Qt::AlignBottom);
    item->setSizeHint({0, report_->fontMetrics().height() + (report_->count() > 1 ? 14 : 4)});
}

/// The diagnostics come first, so that a row's index is theirs.
void ExportDialog::listReport() {
    for (const Diagnostic& problem : outcome_.report) {
        const std::string place = problem.source ? formatText("{}:{}: ", problem.source->path().filename().string(),
                                                              problem.source->position(problem.span.begin).line)
                                                 : "";
        auto* item = new QListWidgetItem(problem.severity == Severity::Error
                                             ? icon("x-circle-fill", &Theme::error)
                                             : icon("exclamation-triangle-fill", &Theme::warning),
                                         qt(place + problem.message), report_);
        item->setToolTip("Double-click to go there");
    }
    if (outcome_.files.empty())
        return;
    const std::vector<CarriedFile>& carried = outcome_.carried.getFiles();
    addHeading(carried.empty() ? "Carries none of your files" : formatText("Carries {} of your files", carried.size()));
    for (const CarriedFile& file : carried)
        (new QListWidgetItem(icon("file-earmark-plus", &Theme::accent),
                             qt(describeCarriedFile(file, session_.layerPath())), report_))
            ->setToolTip(plainTip(qt(file.path.string())));
    addHeading(formatText("Writes {}", counted(outcome_.files.size(), "file")));
    for (const auto& [name, bytes] : outcome_.files)
        (new QListWidgetItem(icon("file-earmark-code", &Theme::muted), qt(name), report_))
            ->setForeground(theme().muted);
}

void ExportDialog::showReport() {
    listReport();
    const bool isUnverified = outcome_.verification.status == ExportVerification::Status::Unverified;
    const std::string verification = carriesKernels(static_cast<ExportTarget>(target_->currentIndex()))
                                         ? " " + outcome_.verification.describe()
                                         : "";
    unverified_->setVisible(isUnverified || unverified_->isChecked());
    if (outcome_.files.empty() && isUnverified && !unverified_->isChecked())
        say("Export is refused, since a kernel is not verified.", "error");
    else if (outcome_.files.empty())
        say(QString("This layer cannot go to %1.").arg(target_->currentText()), "error");
    else if (isUnverified)
        say(qt(outcome_.verification.describe()), "warning");
    else if (outcome_.report.empty())
        say(qt("The whole layer carries over." + verification), "good");
    else
        say(qt(formatText("It carries over, with {}.{}", counted(outcome_.report.size(), "warning"), verification)),
            "warning");
    export_->setEnabled(!outcome_.files.empty());
}

void ExportDialog::chooseFolder() {
    const QString chosen = QFileDialog::getExistingDirectory(this, "Export into", QFileInfo(folder_->text()).path());
    if (chosen.isEmpty())
        return;
    folder_->setText(chosen);
    folder_->setModified(true);
}

void ExportDialog::write(bool mayReplace) {
    const std::filesystem::path folder = folder_->text().trimmed().toStdString();
    if (!folder.is_absolute())
        return banner_->ask("Give the folder's whole path.", {{"OK", {}}});
    if (const auto inTheWay = filesInTheWay(outcome_, folder); !inTheWay.empty() && !mayReplace) {
        return banner_->ask(
            qt(formatText("The folder already holds {}{}.", inTheWay[0],
                          inTheWay.size() > 1 ? " and " + counted(inTheWay.size() - 1, "other file") : "")),
            {{"Replace", [this] { write(true); }}, {"Cancel", {}}});
    }
    const auto written = writeExport(outcome_, folder, mayReplace);
    say(qt(written ? formatText("Wrote {} in {}", counted(outcome_.files.size(), "file"), folder.string())
                   : written.error().message),
        written ? "good" : "error");
}

} // namespace ls
