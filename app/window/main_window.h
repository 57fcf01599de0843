#pragma once

#include "widgets/session/session.h"

#include <QMainWindow>
#include <QMessageBox>

class QStackedWidget;

namespace ls {

class Gallery;
class LayerTabs;
class TargetPickers;
class Workbench;

/// Applies the remembered theme and names the application. Call once, before the first window.
void prepareApplication();

class MainWindow : public QMainWindow {
    Q_OBJECT
public:
    MainWindow();
    ~MainWindow() override;

    /// Other layers stay open, with their edits. For a model, it offers the nodes to import.
    void open(const std::filesystem::path& layer);
    /// Asks about unsaved edits first.
    void closeLayer(const std::filesystem::path& layer);
    void showGallery();

    Session& session() { return session_; }
    Workbench& workbench() const { return *workbench_; }

protected:
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    void addFileMenu();
    void addRecentMenu(QMenu* menu);
    void addEditMenu();
    void addCodeMenu();
    void addLayoutActions(QMenu* menu);
    void addRunMenu();
    void addSpeedMenu();
    void addViewMenu();
    void addHelpMenu();
    /// An action that needs an open layer.
    QAction* addLayerAction(QMenu* menu, const QString& title, const QKeySequence& keys,
                            const std::function<void()>& action);

    void showPage(QWidget* page);
    /// Asks about the edits that would be lost once `layer` and `closedLayers` are closed.
    bool mayLeaveLayer(const std::filesystem::path& layer, const std::set<std::filesystem::path>& closedLayers = {});
    void stepLayer(int by);
    /// The positions of the splitters.
    QVariantList arrangement() const;
    void arrange(const QVariantList& states);
    void chooseFile();
    void createNewLayer();
    void present();
    /// False if it could not. An installed sample gives way to the user's own copy of it.
    bool save();
    void saveCopy();
    void exportLayer();
    void chooseModel();
    void importModel(const std::filesystem::path& model);
    /// With its unsaved edits, and all that it uses.
    void saveLayerCopy();
    /// Copies the layer in view, with `extraTexts`, into `directory`; opens the copy, and lists its files after
    /// `message`. False if it could not.
    bool copyAndOpenLayer(const std::filesystem::path& directory, const std::vector<std::filesystem::path>& extraTexts,
                          const QString& message);
    void revokeTrust();
    void convertToNative();
    void goToNextProblem();
    void followTitle();
    int tell(const QString& text, QMessageBox::StandardButtons buttons = QMessageBox::Ok);

    Session session_;
    QStackedWidget* pages_;
    Gallery* gallery_;
    Workbench* workbench_;
    TargetPickers* pickers_;
    QToolBar* toolBar_;
    LayerTabs* tabs_;
    QAction* exportAction_ = nullptr;
    std::vector<QAction*> layerActions_;
    size_t nextProblem_ = 0;
};

} // namespace ls
