#pragma once

#include "widgets/session/session.h"
#include "widgets/theme/parts.h"

class QTreeWidget;

namespace ls {

/// Every diagnostic, each with its place and a button for its fix.
class ProblemsPanel : public LazyPanel {
    Q_OBJECT
public:
    explicit ProblemsPanel(Session& session);

protected:
    void refresh() override;

private:
    Session& session_;
    Diagnostics shown_;
    QTreeWidget* list_;
    QLabel* empty_;
};

} // namespace ls
