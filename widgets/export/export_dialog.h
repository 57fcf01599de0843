#pragma once

#include "core/export/export.h"
#include "widgets/session/background_job.h"
#include "widgets/session/session.h"
#include "widgets/theme/parts.h"

#include <QDialog>

class QCheckBox;
class QLineEdit;
class QListWidget;
class QProgressBar;

namespace ls {

/// Chooses a target, shows its report and the user's files that it carries, and then writes the files.
class ExportDialog : public QDialog {
    Q_OBJECT
public:
    ExportDialog(Session& session, QWidget* parent);

private:
    void layOut();
    void prepare();
    void showReport();
    void listReport();
    void addHeading(const std::string& text);
    void say(const QString& verdict, const char* tone);
    void chooseFolder();
    void write(bool mayReplace);

    Session& session_;
    QComboBox* target_;
    QLabel *about_, *verdict_;
    QLineEdit* folder_;
    QListWidget* report_;
    QCheckBox* unverified_;
    QProgressBar* progress_;
    Banner* banner_;
    QPushButton* export_;

    ExportOutcome outcome_;
    BackgroundJob job_{this};
};

} // namespace ls
