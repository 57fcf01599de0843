#pragma once

#include <QObject>

namespace ls {

class ExchangeTest : public QObject {
    Q_OBJECT
private slots:
    void importsTheTickedNodes();
    void exportsAfterItsReportAndAsksBeforeReplacing();
    void exportsUnverifiedKernelOnlyWithConsent();
    void savesAnInstalledSampleAsTheUsersCopy();
    void runsOnARemoteDeviceAndReconnects();
};

} // namespace ls
