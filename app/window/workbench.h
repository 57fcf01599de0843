#pragma once

#include "widgets/session/session.h"
#include "widgets/theme/parts.h"

namespace ls {

class ControlsPanel;
class Editors;
class ResultPanel;
class ShapesPanel;
class TimingPanel;
class TuningPanel;
class VerifyPanel;

/// The panels of an open layer, in their places.
class Workbench : public QWidget {
    Q_OBJECT
public:
    struct Panel {
        QString title;
        Card* card;
        QWidget* page;
    };

    explicit Workbench(Session& session);

    void bringForward(QWidget* page);
    /// In a banner, until another layer opens.
    void announce(const QString& news, std::vector<Banner::Choice> choices = {});

    Editors* const editors;
    ShapesPanel* const shapes;
    ResultPanel* const result;
    ControlsPanel* const controls;
    VerifyPanel* const verify;
    TimingPanel* const timing;
    TuningPanel* const tuning;
    std::vector<Panel> panels;

private:
    Card* makeCard(std::initializer_list<std::pair<QString, QWidget*>> pages);
    void followTrust();

    Session& session_;
    Banner *trust_, *news_;
};

} // namespace ls
