#include "app/window/main_window.h"

#include "app/window/layer_tabs.h"
#include "app/window/target_pickers.h"
#include "app/window/workbench.h"
#include "core/text/strings.h"
#include "widgets/editor/editors.h"
#include "widgets/gallery/gallery.h"
#include "widgets/gallery/new_layer_dialog.h"
#include "widgets/present/presenter.h"
#include "widgets/session/status_line.h"
#include "widgets/theme/theme.h"

#include <QApplication>
#include <QCloseEvent>
#include <QMenuBar>
#include <QMimeData>
#include <QScreen>
#include <QSettings>
#include <QStackedWidget>
#include <QStatusBar>
#include <QToolBar>

namespace ls {
namespace {

constexpr auto geometryKey = "windowGeometry", arrangementKey = "splitters";

std::optional<std::filesystem::path> droppedFile(const QDropEvent& event) {
    const QList<QUrl> urls = event.mimeData()->urls();
    return urls.size() == 1 && urls[0].isLocalFile()
               ? std::optional<std::filesystem::path>(urls[0].toLocalFile().toStdString())
               : std::nullopt;
}

/// A .pb file may also be a tensor.
bool isModelFile(const std::filesystem::path& path) {
    const std::string ending = lowered(path.extension().string());
    return ending == ".onnx" || ending == ".pbtxt" || ending == ".prototxt" ||
           (ending == ".pb" && !readDataHeader(path));
}

bool isLayerFile(const std::filesystem::path& path) {
    return sameIgnoringCase(path.extension().string(), ".xml") || isModelFile(path);
}

} // namespace

void prepareApplication() {
    QApplication::setOrganizationName("Layersmith");
    QApplication::setApplicationName("Layersmith");
    applyTheme(QSettings().value("darkTheme", true).toBool());
    QApplication::setWindowIcon(icon("layers-half", &Theme::accent));
}

MainWindow::MainWindow()
    : pages_(new QStackedWidget), gallery_(new Gallery), workbench_(new Workbench(session_)),
      pickers_(new TargetPickers(session_)), toolBar_(addToolBar("Tools")), tabs_(new LayerTabs) {
    pages_->addWidget(gallery_);
    pages_->addWidget(workbench_);
    setCentralWidget(pages_);
    statusBar()->addWidget(new StatusLine(session_), 1);
    statusBar()->setSizeGripEnabled(false);
    toolBar_->setMovable(false);
    toolBar_->setIconSize({15, 15});
    toolBar_->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    setContextMenuPolicy(Qt::NoContextMenu);
    setAcceptDrops(true);
    resize((screen()->availableSize() * 0.9).expandedTo({1366, 768}).boundedTo(screen()->availableSize()));

    addFileMenu();
    addEditMenu();
    addCodeMenu();
    addRunMenu();
    addSpeedMenu();
    addViewMenu();
    addHelpMenu();

    menuBar()->setCornerWidget(tabs_);
    restoreGeometry(QSettings().value(geometryKey).toByteArray());
    arrange(QSettings().value(arrangementKey).toList());

    connect(tabs_, &LayerTabs::chosen, this, [this](const std::filesystem::path& layer) {
        if (layer != session_.layerPath())
            open(layer);
    });
    connect(tabs_, &LayerTabs::closeWanted, this, &MainWindow::closeLayer);
    connect(gallery_, &Gallery::chosen, this, &MainWindow::open);
    connect(gallery_, &Gallery::newLayerWanted, this, &MainWindow::createNewLayer);
    connect(gallery_, &Gallery::openWanted, this, &MainWindow::chooseFile);
    connect(&session_, &Session::analysed, this, &MainWindow::followTitle);
    connect(workbench_->editors, &Editors::modifiedChanged, this, &MainWindow::followTitle);
    showPage(gallery_);
}

// The panels refer to the session, which would otherwise go before them.
MainWindow::~MainWindow() {
    session_.close();
    session_.disconnect();
    delete takeCentralWidget();
}

void MainWindow::open(const std::filesystem::path& layer) {
    if (isModelFile(layer))
        return importModel(layer);
    session_.open(layer);
    showPage(workbench_);
    workbench_->editors->layerEditor()->setFocus();
}

void MainWindow::closeLayer(const std::filesystem::path& layer) {
    if (!mayLeaveLayer(layer) || std::ranges::count(tabs_->layers(), layer) == 0) // a saved sample gave way to its copy
        return;
    const bool isShown = layer == session_.layerPath();
    workbench_->editors->closeLayer(layer);
    tabs_->removeLayer(layer);
    if (isShown)
        tabs_->count() > 0 ? open(tabs_->layers().at(tabs_->currentIndex())) : showGallery();
    followTitle();
}

void MainWindow::stepLayer(int by) {
    if (const int count = tabs_->count(); count > 1)
        open(tabs_->layers().at((tabs_->currentIndex() + count + by) % count));
}

QVariantList MainWindow::arrangement() const {
    QVariantList states;
    for (const QSplitter* splitter : workbench_->findChildren<QSplitter*>())
        states << splitter->saveState();
    return states;
}

void MainWindow::arrange(const QVariantList& states) {
    const QList<QSplitter*> splitters = workbench_->findChildren<QSplitter*>();
    for (qsizetype index = 0; states.size() == splitters.size() && index < states.size(); ++index)
        splitters[index]->restoreState(states[index].toByteArray());
}

void MainWindow::showGallery() {
    session_.close();
    showPage(gallery_);
}

void MainWindow::showPage(QWidget* page) {
    const bool hasLayer = page == workbench_;
    pages_->setCurrentWidget(page);
    toolBar_->setVisible(hasLayer);
    statusBar()->setVisible(hasLayer);
    for (QAction* action : layerActions_)
        action->setEnabled(hasLayer);
    followTitle();
}

void MainWindow::followTitle() {
    const bool hasLayer = !session_.layerPath().empty();
    const QString title =
        hasLayer ? qt(session_.analysis()->name) + (workbench_->editors->modified().empty() ? "" : " •") : "";
    setWindowTitle(hasLayer ? title + " – Layersmith" : "Layersmith");
    if (hasLayer)
        tabs_->showLayer(session_.layerPath(), qt(session_.analysis()->name));
    for (const std::filesystem::path& layer : tabs_->layers()) // an edit to a shared file marks each of its layers
        tabs_->setLayerModified(layer, workbench_->editors->hasEdits(layer));
    // The menu bar places its corner only when told to.
    if (tabs_->width() != tabs_->sizeHint().width())
        menuBar()->setCornerWidget(tabs_);
}

bool MainWindow::mayLeaveLayer(const std::filesystem::path& layer,
                               const std::set<std::filesystem::path>& closedLayers) {
    if (layer != session_.layerPath() && !workbench_->editors->findEditsLostOnClose(layer, closedLayers).empty())
        open(layer);
    QStringList names;
    for (const FileEditor* editor : workbench_->editors->findEditsLostOnClose(layer, closedLayers))
        names << qt(editor->path().filename().string());
    if (names.isEmpty())
        return true;
    const int answer = tell(QString("Save your changes to %1? They are in %2.")
                                .arg(qt(session_.analysis()->name), QLocale::c().createSeparatedList(names)),
                            QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel);
    return answer == QMessageBox::Discard || (answer == QMessageBox::Save && save());
}

int MainWindow::tell(const QString& text, QMessageBox::StandardButtons buttons) {
    QMessageBox box(QMessageBox::NoIcon, "Layersmith", text, buttons, this);
    box.setTextFormat(Qt::PlainText);
    return box.exec();
}

void MainWindow::createNewLayer() {
    auto* dialog = new NewLayerDialog(this);
    connect(dialog, &NewLayerDialog::created, this, &MainWindow::open);
    dialog->open();
}

void MainWindow::present() {
    delete findChild<Presenter*>();
    auto* presenter = new Presenter({.layers = tabs_->layers(),
                                     .first = session_.layerPath(),
                                     .deviceId = session_.device().value_or(DeviceEntry()).id,
                                     .editing = &session_},
                                    this);
    presenter->setAttribute(Qt::WA_DeleteOnClose);
    presenter->setGeometry(screen()->geometry());
    presenter->showFullScreen();
}

void MainWindow::goToNextProblem() {
    const Diagnostics problems = session_.problems();
    if (problems.empty())
        return;
    const Diagnostic& problem = problems[nextProblem_++ % problems.size()];
    emit session_.revealRequested(problem.source, problem.span, true);
}

void MainWindow::closeEvent(QCloseEvent* event) {
    // Saving a sample replaces it by its copy, so the tabs are read again each time.
    std::set<std::filesystem::path> closedLayers;
    const auto isOpen = [&](const std::filesystem::path& layer) { return !closedLayers.contains(layer); };
    for (auto layers = tabs_->layers(); std::ranges::any_of(layers, isOpen); layers = tabs_->layers()) {
        const std::filesystem::path layer = *std::ranges::find_if(layers, isOpen);
        if (!mayLeaveLayer(layer, closedLayers))
            return event->ignore();
        closedLayers.insert(layer);
    }
    event->accept();
    for (const std::filesystem::path& layer : tabs_->layers())
        workbench_->editors->dropDrafts(layer);
    QSettings().setValue(geometryKey, saveGeometry());
    QSettings().setValue(arrangementKey, arrangement());
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    const auto file = droppedFile(*event);
    if (file && (isLayerFile(*file) || (!session_.layerPath().empty() && !session_.analysis()->scope.inputs.empty())))
        event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event) {
    const auto file = droppedFile(*event);
    if (!file)
        return;
    event->setDropAction(Qt::CopyAction);
    event->accept();
    if (isLayerFile(*file))
        return open(*file);
    // A file dropped on an input's row of the controls is for that input; anywhere else it is for the first.
    size_t input = 0;
    for (const QWidget* widget = childAt(event->position().toPoint()); widget; widget = widget->parentWidget())
        input = std::max<size_t>(input, widget->property("input").toUInt());
    if (input < session_.analysis()->scope.inputs.size())
        session_.useFile(input, *file);
}

} // namespace ls
