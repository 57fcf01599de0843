#include "tests/support/testing.h"

/// usage: test-NAME [SUITE] [QT TEST'S ARGUMENTS]
int main(int argc, char** argv) {
    const QCoreApplication application(argc, argv);
    QStringList arguments = QCoreApplication::arguments();
    const QString wanted = arguments.size() > 1 && !arguments[1].startsWith('-') ? arguments.takeAt(1) : QString();
    arguments << "-nocrashhandler"; // after several suites in one process, Qt 6.4's handler calls itself for ever
    int ran = 0, failed = 0;
    for (const auto& make : ls::testing::suites()) {
        const std::unique_ptr<QObject> suite = make();
        if (!wanted.isEmpty() && QString(suite->metaObject()->className()).section("::", -1) != wanted)
            continue;
        ++ran;
        failed += QTest::qExec(suite.get(), arguments);
    }
    if (ran == 0)
        qCritical("There is no suite '%s'.", qPrintable(wanted));
    return ran == 0 || failed > 0 ? 1 : 0;
}
