#include "tests/fuzz/readers.h"
#include "tests/support/testing.h"

namespace ls::testing {

/// Replays the fuzzers' seeds, and every input that ever broke a reader.
class FindingsTest : public QObject {
    Q_OBJECT

private slots:
    void replay_data() {
        QTest::addColumn<QString>("path");
        for (const std::string reader : {"expression", "layer", "npy", "kernel"}) {
            for (const auto& entry : std::filesystem::directory_iterator(shared("tests/fuzz") / reader))
                QTest::addRow("%s/%s", reader.c_str(), entry.path().filename().c_str()) << entry.path().c_str();
        }
    }
    void replay() {
        QFETCH(QString, path);
        const std::map<QString, void (*)(const std::string&)> readers{
            {"expression", fuzz::expression}, {"layer", fuzz::layer}, {"npy", fuzz::npy}, {"kernel", fuzz::kernel}};
        QVERIFY_THROWS_NO_EXCEPTION(readers.at(path.section('/', -2, -2))(contentsOf(path.toStdString())));
    }
};

const Registered<FindingsTest> theFindingsTest;

} // namespace ls::testing

#if __has_include("findings_test.moc")
#include "findings_test.moc"
#endif
