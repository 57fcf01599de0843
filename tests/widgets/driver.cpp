#include "tests/widgets/driver.h"

#include "widgets/session/places.h"

#include <QApplication>
#include <QLineEdit>
#include <QPushButton>
#include <QSettings>
#include <QStandardPaths>

namespace ls {

void prepareTestApplication(const QTemporaryDir& folder) {
    QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, folder.path());
    qputenv("XDG_DATA_HOME", folder.path().toUtf8());
    // Stopped searches go there. PoCL's own cache stays where it is.
    if (qEnvironmentVariableIsEmpty("POCL_CACHE_DIR"))
        qputenv("POCL_CACHE_DIR",
                QStandardPaths::writableLocation(QStandardPaths::GenericCacheLocation).toUtf8() + "/pocl/kcache");
    qputenv("XDG_CACHE_HOME", folder.path().toUtf8());
    prepareApplication();
}

int countDraftsWith(std::string_view text) {
    const QDir directory(QStandardPaths::writableLocation(QStandardPaths::AppDataLocation) + "/drafts");
    return static_cast<int>(std::ranges::count_if(directory.entryInfoList(QDir::Files), [&](const QFileInfo& draft) {
        return readBytes(draft.filesystemFilePath(), maxTextBytes).value_or("").contains(text);
    }));
}

bool answerDialogs(QList<QMessageBox::StandardButton> answers, const std::function<void()>& action) {
    bool hasExtraDialog = false;
    QTimer timer;
    QObject::connect(&timer, &QTimer::timeout, [&] {
        auto* box = qobject_cast<QMessageBox*>(QApplication::activeModalWidget());
        hasExtraDialog = hasExtraDialog || (box && answers.isEmpty());
        if (box)
            answers.isEmpty() ? box->reject() : QTest::mouseClick(box->button(answers.takeFirst()), Qt::LeftButton);
    });
    timer.start(20);
    action();
    return answers.isEmpty() && !hasExtraDialog;
}

WindowDriver::WindowDriver() {
    window.resize(1366, 768);
    activate(&window);
}

void WindowDriver::activate(QWidget* other) {
    other->setVisible(true);
    other->activateWindow();
    waitUntil([&] { return QApplication::activeWindow() == other; });
}

Presenter* WindowDriver::present() {
    press("F5");
    auto* presenter = window.findChild<Presenter*>();
    activate(presenter);
    return presenter;
}

std::filesystem::path WindowDriver::pathOf(const std::string& name) const {
    return std::filesystem::path(folder_.path().toStdString()) / "mes couches é" / name;
}

void WindowDriver::write(const std::string& name, std::string_view bytes) const {
    std::filesystem::create_directories(pathOf(name).parent_path());
    if (const auto written = writeBytes(pathOf(name), {bytes}); !written)
        qFatal("%s", written.error().message.c_str());
}

std::string WindowDriver::read(const std::string& name) const {
    return readBytes(pathOf(name), maxTextBytes).value();
}

void WindowDriver::openSample(const std::string& name, bool isTrusted) {
    using Options = std::filesystem::copy_options;
    std::filesystem::copy(samplesFolder(), pathOf(""), Options::recursive | Options::skip_existing);
    open(name + "/layer.xml", isTrusted);
}

void WindowDriver::openLayer(std::string_view xml, std::string_view kernel, bool isTrusted) {
    write("layer.xml", xml);
    write("kernel.cl", kernel);
    open("layer.xml", isTrusted);
}

void WindowDriver::open(const std::string& name, bool isTrusted) {
    if (isTrusted)
        trustFolderOf(pathOf(name));
    window.open(pathOf(name));
    QApplication::processEvents();
}

void WindowDriver::retype(CodeEditor& editor, std::string_view old, const QString& typed) {
    const size_t at = editor.bytes().find(old);
    if (at == std::string::npos)
        qFatal("the editor does not hold '%s'", std::string(old).c_str());
    editor.setFocus();
    editor.select({at, at + old.size()});
    typed.isEmpty() ? QTest::keyClick(&editor, Qt::Key_Delete) : QTest::keyClicks(&editor, typed);
    QApplication::processEvents();
}

void WindowDriver::retype(QLineEdit* field, const QString& typed) {
    field->setFocus();
    field->selectAll();
    QTest::keyClicks(field, typed);
    QTest::keyClick(field, Qt::Key_Return);
    QApplication::processEvents();
}

void WindowDriver::press(const char* shortcut) {
    QTest::keySequence(QApplication::focusWidget() ? QApplication::focusWidget() : &window, QKeySequence(shortcut));
    QApplication::processEvents();
}

bool WindowDriver::waitUntil(const std::function<bool()>& condition) {
    // Not QTest::qWaitFor, which sleeps for 10 ms at a time: the benchmark waits here too.
    QTimer heartbeat;
    heartbeat.start(20);
    const QDeadlineTimer deadline(60'000);
    while (!condition() && !deadline.hasExpired())
        QApplication::processEvents(QEventLoop::WaitForMoreEvents);
    return condition();
}

bool WindowDriver::waitFor(RunState state) {
    QApplication::processEvents();
    return waitUntil([&] { return session().state() == state; });
}

QString WindowDriver::problemCodes() {
    QStringList codes;
    for (const Diagnostic& problem : session().problems())
        codes << qt(problem.code);
    return codes.join(',');
}

} // namespace ls
