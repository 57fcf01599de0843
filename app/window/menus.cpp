#include "app/window/main_window.h"

#include "app/window/target_pickers.h"
#include "app/window/trust_dialog.h"
#include "app/window/workbench.h"
#include "widgets/controls/controls_panel.h"
#include "widgets/editor/editors.h"
#include "widgets/shapes/shapes_panel.h"
#include "widgets/theme/theme.h"
#include "widgets/timing/timing_panel.h"
#include "widgets/tune/tuning_panel.h"
#include "widgets/verify/verify_panel.h"
#include "widgets/viewer/picture_view.h"
#include "widgets/viewer/result_panel.h"

#include <QCoreApplication>
#include <QDesktopServices>
#include <QInputDialog>
#include <QMenuBar>
#include <QMessageBox>
#include <QSettings>
#include <QToolBar>
#include <QUrl>

// The main window's menus and tool bar.
namespace ls {

QAction* MainWindow::addLayerAction(QMenu* menu, const QString& title, const QKeySequence& keys,
                                    const std::function<void()>& action) {
    return layerActions_.emplace_back(menu->addAction(title, keys, this, action));
}

void MainWindow::addFileMenu() {
    QMenu* menu = menuBar()->addMenu("&File");
    menu->addAction("&New Layer…", QKeySequence::New, this, &MainWindow::createNewLayer);
    QAction* openAction =
        menu->addAction(icon("folder2-open"), "&Open…", QKeySequence::Open, this, &MainWindow::chooseFile);
    addRecentMenu(menu);
    QAction* samples = addLayerAction(menu, "Sa&mples", QKeySequence("Ctrl+Shift+O"), [this] { showGallery(); });
    addLayerAction(menu, "Ne&xt Open Layer", QKeySequence("Ctrl+Tab"), [this] { stepLayer(1); });
    addLayerAction(menu, "&Previous Open Layer", QKeySequence("Ctrl+Shift+Tab"), [this] { stepLayer(-1); });
    addLayerAction(menu, "Close the La&yer", QKeySequence("Ctrl+W"),
                   [this] { closeLayer(std::filesystem::path(session_.layerPath())); });
    menu->addSeparator();
    QAction* saveAction = addLayerAction(menu, "&Save", QKeySequence::Save, [this] { save(); });
    addLayerAction(menu, "Save a &Copy…", QKeySequence("Ctrl+Shift+S"), [this] { saveCopy(); });
    addLayerAction(menu, "Save a Copy of the &Layer…", {}, [this] { saveLayerCopy(); });
    addLayerAction(menu, "&Reload from Disk", {}, [this] { workbench_->editors->reloadAll(); });
    menu->addSeparator();
    menu->addAction("Impor&t…", QKeySequence("Ctrl+Shift+I"), this, &MainWindow::chooseModel);
    exportAction_ = addLayerAction(menu, "&Export…", QKeySequence("Ctrl+Shift+E"), [this] { exportLayer(); });
    exportAction_->setIcon(icon("download"));
    exportAction_->setIconText("Export");
    QAction* convert = menu->addAction("Con&vert to a Native Layer…", this, &MainWindow::convertToNative);
    connect(menu, &QMenu::aboutToShow, this,
            [this, convert] { convert->setEnabled(!session_.layerPath().empty() && session_.analysis()->simpleGpu); });
    menu->addSeparator();
    addLayerAction(menu, "Choose the &Input…", QKeySequence("Ctrl+I"), [this] { workbench_->controls->pickFile(0); });
    menu->addSeparator();
    menu->addAction("&Quit", QKeySequence("Ctrl+Q"), this, &QWidget::close);
    samples->setIcon(icon("grid"));
    saveAction->setIcon(icon("save"));
    openAction->setIconText("Open");
    toolBar_->addActions({samples, openAction, saveAction});
    toolBar_->addSeparator();
}

void MainWindow::addEditMenu() {
    QMenu* menu = menuBar()->addMenu("&Edit");
    const auto addCommand = [&](const QString& title, const QKeySequence& keys, void (QsciScintilla::*command)()) {
        addLayerAction(menu, title, keys, [this, command] { (workbench_->editors->current()->editor().*command)(); });
    };
    addLayerAction(menu, "&Undo", QKeySequence::Undo, [this] { workbench_->editors->undo(); });
    addLayerAction(menu, "&Redo", QKeySequence("Ctrl+Shift+Z"), [this] { workbench_->editors->redo(); });
    menu->addSeparator();
    addCommand("Cu&t", QKeySequence::Cut, &QsciScintilla::cut);
    addCommand("&Copy", QKeySequence::Copy, &QsciScintilla::copy);
    addCommand("&Paste", QKeySequence::Paste, &QsciScintilla::paste);
    menu->addSeparator();
    addLayerAction(menu, "&Next Problem", Qt::Key_F8, [this] { goToNextProblem(); });
    addLayerAction(menu, "Apply &Fix", QKeySequence("Alt+Return"), [this] { workbench_->editors->fixAtCaret(); });
    addLayerAction(menu, "Reset C&ontrols", {}, [this] { workbench_->controls->reset(); });
}

void MainWindow::addRunMenu() {
    QMenu* menu = menuBar()->addMenu("&Run");
    QAction* run = addLayerAction(menu, "&Run", QKeySequence("Ctrl+R"), [this] { session_.runNow(); });
    addLayerAction(menu, "&Stop", QKeySequence("Ctrl+."), [this] { session_.stop(); });
    QAction* live =
        menu->addAction(icon("lightning-charge"), "&Live", this, [this](bool isOn) { session_.setLive(isOn); });
    live->setCheckable(true);
    live->setChecked(true);
    live->setToolTip("Run after every change");
    run->setIcon(icon("play-fill", &Theme::good));
    menu->addSeparator();
    const auto addCheck = [&](const QString& title, const QKeySequence& keys, void (VerifyPanel::*check)()) {
        return addLayerAction(menu, title, keys, [this, check] {
            workbench_->bringForward(workbench_->verify);
            (workbench_->verify->*check)();
        });
    };
    QAction* verifyAction = addCheck("&Verify", Qt::Key_F6, &VerifyPanel::startVerifying);
    verifyAction->setIcon(icon("check2-circle"));
    addCheck("Sanitize: Find &Bad Accesses and Races", Qt::Key_F7, &VerifyPanel::startSanitizing);
    menu->addSeparator();
    pickers_->addMenusTo(menu);
    menu->addAction("Time L&imit…", this, [this] {
        session_.timeoutSeconds = QInputDialog::getDouble(
            this, "Time limit", "Stop a kernel after this many seconds:", session_.timeoutSeconds, 0.1, 3600, 1);
    });
    menu->addSeparator();
    addLayerAction(menu, "&Trust This Folder", {}, [this] { session_.trust(); });
    addLayerAction(menu, "Revo&ke Trust", {}, [this] { revokeTrust(); });
    menu->addAction("Trusted Dir&ectories…", this, [this] { showTrustDialog(*this); });
    toolBar_->addWidget(pickers_);
    toolBar_->addSeparator();
    toolBar_->addActions({run, live});
    toolBar_->addSeparator();
    toolBar_->addAction(verifyAction);
}

void MainWindow::addSpeedMenu() {
    QMenu* menu = menuBar()->addMenu("&Speed");
    QAction* tuneAction = addLayerAction(menu, "&Tune", QKeySequence("Ctrl+F6"), [this] {
        workbench_->bringForward(workbench_->tuning);
        workbench_->tuning->start();
    });
    tuneAction->setIcon(icon("sliders"));
    toolBar_->addActions({tuneAction, exportAction_});
    addLayerAction(menu, "&Pin or Unpin the Baseline", QKeySequence("Ctrl+P"),
                   [this] { workbench_->timing->togglePin(); });
    menu->addSeparator();
    for (int index = 0; const QString& title : workbench_->timing->views()) {
        addLayerAction(menu, title, {}, [this, view = index++] {
            workbench_->bringForward(workbench_->timing);
            workbench_->timing->showView(view);
        });
    }
    menu->addSeparator();
    addLayerAction(menu, "&Export the Timing…", {}, [this] { workbench_->timing->exportView(); });
    addLayerAction(menu, "Export the &Candidates…", {}, [this] { workbench_->tuning->exportResults(); });
}

void MainWindow::addViewMenu() {
    QMenu* menu = menuBar()->addMenu("&View");
    QAction* presentAction = addLayerAction(menu, "&Present", Qt::Key_F5, [this] { present(); });
    presentAction->setIcon(icon("easel2"));
    toolBar_->addSeparator();
    toolBar_->addAction(presentAction);
    menu->addSeparator();
    addLayerAction(menu, "Layer XML", QKeySequence("Ctrl+1"),
                   [this] { workbench_->editors->layerEditor()->setFocus(); });
    addLayerAction(menu, "Kernel", QKeySequence("Ctrl+2"), [this] {
        if (FileEditor* kernel = workbench_->editors->kernelEditor())
            kernel->setFocus();
    });
    int number = 0;
    for (const Workbench::Panel& panel : workbench_->panels) {
        addLayerAction(menu, panel.title,
                       ++number > 10 ? QKeySequence() : QKeySequence(QString("Alt+%1").arg(number % 10)), [panel] {
                           panel.card->showPage(panel.page);
                           panel.page->setFocus();
                       });
    }
    menu->addSeparator();
    const auto addShapesAction = [&](const QString& title, const QKeySequence& keys,
                                     const std::function<void(ShapesPanel*)>& action) {
        addLayerAction(menu, title, keys, [this, action] {
            workbench_->bringForward(workbench_->shapes);
            action(workbench_->shapes);
        });
    };
    addShapesAction("&Formulas", Qt::Key_F9, &ShapesPanel::toggleFormulas);
    addShapesAction("Step Forward", Qt::Key_F10, [](ShapesPanel* shapes) { shapes->step(1); });
    addShapesAction("Step Back", QKeySequence("Shift+F10"), [](ShapesPanel* shapes) { shapes->step(-1); });
    addShapesAction("Scratch &Line", QKeySequence("Ctrl+E"), &ShapesPanel::focusScratchLine);
    menu->addSeparator();
    addLayerAction(menu, "Zoom Picture In", {}, [this] { workbench_->result->picture().zoomBy(2); });
    addLayerAction(menu, "Zoom Picture Out", {}, [this] { workbench_->result->picture().zoomBy(0.5); });
    addLayerAction(menu, "Fit Picture", QKeySequence("Ctrl+0"), [this] { workbench_->result->picture().fit(); });
    addLayerAction(menu, "&Compare with Input", QKeySequence("Ctrl+B"),
                   [this] { workbench_->result->toggleCompare(); });
    menu->addSeparator();
    addLayoutActions(menu);
    menu->addAction("Switch the Theme: Light or &Dark", this, [] {
        QSettings().setValue("darkTheme", !isDarkTheme());
        applyTheme(!isDarkTheme());
    });
}

void MainWindow::addHelpMenu() {
    QMenu* menu = menuBar()->addMenu("&Help");
    menu->addAction("Open the &Manual", this, [] {
        QDesktopServices::openUrl(
            QUrl::fromLocalFile(QCoreApplication::applicationDirPath() + "/../share/doc/layersmith/docs"));
    });
    menu->addAction("&About Layersmith", this, [this] {
        QMessageBox::about(this, "About Layersmith",
                           "Layersmith " LAYERSMITH_VERSION "\nA workbench for custom neural-network layers.\n\n"
                           "Free software under the GNU GPL, version 3.");
    });
}

} // namespace ls
