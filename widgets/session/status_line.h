#pragma once

#include "widgets/session/session.h"

#include <QWidget>

class QLabel;

namespace ls {

/// One line on where things stand: the verdict, the first problem, the times, and progress when it takes a while.
class StatusLine : public QWidget {
    Q_OBJECT
public:
    explicit StatusLine(Session& session);

private:
    void refresh();

    Session& session_;
    QLabel *verdict_, *detail_, *times_;
    QWidget* progress_;
    QTimer patience_;
};

} // namespace ls
