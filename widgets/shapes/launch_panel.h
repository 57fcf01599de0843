#pragma once

#include "widgets/session/session.h"
#include "widgets/theme/parts.h"

class QTreeWidget;

namespace ls {

class GroupGrid;

/// One launch: its work-groups against the device's limits, and its call against the kernel's signature.
class LaunchPanel : public LazyPanel {
    Q_OBJECT
public:
    explicit LaunchPanel(Session& session);

protected:
    void refresh() override;
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent*) override;

private:
    const KernelInfo* compiledKernel(const Launch& launch) const;
    void showArguments(const LaunchSite& site);
    void showSizes(const LaunchSite& site);

    Session& session_;
    QComboBox* choice_;
    GroupGrid* grid_;
    QTreeWidget* arguments_;
    QLabel *sizes_, *limits_;
    std::vector<Span> argumentSpans_;
};

} // namespace ls
