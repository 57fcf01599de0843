#include "widgets/remote/remote_dialog.h"

#include "core/run/remote_start.h"
#include "core/text/strings.h"
#include "widgets/theme/parts.h"

#include <QFormLayout>
#include <QLineEdit>
#include <QProcess>
#include <QProgressBar>
#include <QPushButton>

namespace ls {
namespace {

/// As QProcess::splitCommand reads it.
QString commandText(const std::vector<std::string>& words) {
    QStringList texts;
    for (const std::string& word : words) {
        const QString text = qt(word).replace('"', R"(""")");
        texts << (text.contains(' ') ? '"' + text + '"' : text);
    }
    return texts.join(' ');
}

} // namespace

RemoteDialog::RemoteDialog(const std::optional<Remote>& saved, QWidget* parent)
    : QDialog(parent), host_(makeLineEdit("Host", "me@gpu-server, or a name from ~/.ssh/config")),
      command_(makeLineEdit("Command", "Optional, such as: srun --unbuffered --gpus=1")),
      name_(makeLineEdit("Name", "Only with a command")), note_(makeNote()), progress_(new QProgressBar),
      connect_(new QPushButton("Connect")), install_(new QPushButton("Copy the Worker There")),
      forget_(new QPushButton("Forget")) {
    setWindowTitle(saved ? "Remote Device" : "Add Remote Device");
    arrange();
    connect(connect_, &QPushButton::clicked, this, [this] { start(false); });
    connect(install_, &QPushButton::clicked, this, [this] { start(true); });
    connect(command_, &QLineEdit::textChanged, this,
            [this](const QString& text) { name_->setEnabled(!text.isEmpty()); });
    name_->setEnabled(false);
    forget_->setVisible(saved.has_value());
    say("Your own ssh makes the connection, with your keys and your config. Nothing asks for a password.", "muted");
    if (!saved)
        return;
    connect(forget_, &QPushButton::clicked, this, [this, address = saved->address] {
        const auto forgotten = forgetRemote(address);
        forgotten ? reject() : say(qt(forgotten.error().message), "error");
    });
    host_->setText(qt(saved->host));
    command_->setText(commandText(saved->command));
    name_->setText(saved->command.empty() ? "" : qt(saved->name()));
    start(false);
}

void RemoteDialog::arrange() {
    auto* form = new QFormLayout;
    for (QLineEdit* field : {host_, command_, name_})
        form->addRow(makeLabel(field->accessibleName(), "muted"), field);
    auto* cancel = new QPushButton("Cancel");
    connect(cancel, &QPushButton::clicked, this, &QDialog::reject);
    for (QPushButton* button : {install_, forget_, cancel})
        button->setAutoDefault(false);
    connect_->setDefault(true);
    progress_->setRange(0, 0);
    note_->setMinimumHeight(4 * fontMetrics().lineSpacing());
    note_->setAlignment(Qt::AlignTop);
    note_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    auto* column = new QVBoxLayout(this);
    column->addLayout(form);
    column->addWidget(note_, 1);
    column->addWidget(progress_);
    column->addLayout(makeRow({forget_, nullptr, install_, cancel, connect_}));
    resize(520, sizeHint().height());
}

Result<Remote> RemoteDialog::typedRemote() const {
    std::vector<std::string> command;
    for (const QString& word : QProcess::splitCommand(command_->text()))
        command.push_back(word.toStdString());
    const std::string name = name_->text().trimmed().toStdString();
    return makeRemote(name.empty() && !command.empty() ? std::filesystem::path(command[0]).filename().string() : name,
                      host_->text().trimmed().toStdString(), command);
}

void RemoteDialog::start(bool installs) {
    const auto remote = typedRemote();
    if (!remote)
        return say(qt(remote.error().message), "error");
    say(qt(formatText("{} {}…", installs ? "Copying the worker to" : "Connecting to", remote->name())), "muted", true);
    work_ = std::jthread([this, installs, remote = *remote](const std::stop_token& stop) {
        const auto isStopped = [&] { return stop.stop_requested(); };
        IdleWorkers idle;
        const auto catalog = (installs ? installWorker(remote, isStopped) : Result<void>()).and_then([&] {
            return tryListingDevices(idle, {.remote = remote}, {}, isStopped);
        });
        QMetaObject::invokeMethod(this, [this, remote, catalog] { finish(remote, catalog); }, Qt::QueuedConnection);
    });
}

void RemoteDialog::finish(const Remote& remote, const Result<Catalog>& catalog) {
    const auto saved = catalog.and_then([&](const Catalog& found) { return found.find(remote.address); })
                           .and_then([&](const DeviceEntry&) { return saveRemote(remote); });
    if (saved) {
        devices_ = catalog->devices;
        return accept();
    }
    say(qt(saved.error().message), "error");
    install_->setVisible(saved.error().code == missingWorkerCode || saved.error().code == code::version);
}

void RemoteDialog::say(const QString& text, const char* tone, bool isBusy) {
    note_->setText(text);
    setTone(note_, tone);
    progress_->setVisible(isBusy);
    connect_->setEnabled(!isBusy);
    install_->hide();
}

} // namespace ls
