#pragma once

#include <QObject>

namespace ls {

class SimpleGpuTest : public QObject {
    Q_OBJECT
private slots:
    void picksLayersAndShowsTheirSources();
    void remembersWhatWasEnteredAndNothingElse();
    void runsF16OrOffersF32();
    void savesASourceWithoutItsMark();
};

} // namespace ls
