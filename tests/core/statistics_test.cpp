#include "core/measure/statistics.h"
#include "tests/support/testing.h"

namespace ls::testing {

class StatisticsTest : public QObject {
    Q_OBJECT

    /// Feeds the rule one made-up sample for each `secondsEach`, and tells why and after how many it stopped.
    static std::string stopOn(const std::function<double(int)>& sample, double secondsEach) {
        StoppingRule rule({10, 0.5, 15});
        for (Numbers samples;;) {
            samples.push_back(sample(static_cast<int>(samples.size())));
            if (const auto reason =
                    rule.verdict(Distribution(samples), secondsEach * static_cast<double>(samples.size())))
                return formatText("{} after {}", *reason, samples.size());
        }
    }

private slots:
    void quantilesInterpolate() {
        const Distribution times({4, 1, 3, 2});
        QCOMPARE((Numbers{times.quantile(0), times.quantile(0.25), times.median(), times.quantile(1)}),
                 (Numbers{1, 1.75, 2.5, 4}));
        QCOMPARE(Distribution().median(), 0.0);
        QCOMPARE(Distribution({5, 5, 5, 5, 5000}).noise(), 0.0);
    }

    void quietSamplesStopAtTheLeastBudget() {
        QCOMPARE(stopOn([](int) { return 100; }, 1.0 / 64), "noise under 0.5% after 32");
        QCOMPARE(stopOn([](int) { return 100; }, 1), "noise under 0.5% after 10");
    }

    void steadyNoiseSettles() {
        QCOMPARE(stopOn([](int i) { return 100 + 10 * (i % 2); }, 1.0 / 64), "noise settled after 32");
    }

    void growingNoiseAndSlowKernelsMeetTheTimeLimit() {
        QCOMPARE(stopOn([](int i) { return 100 + i * i * i; }, 5), "time limit after 3");
        QCOMPARE(stopOn([](int i) { return 1000 + i * i * i; }, 1), "time limit after 15");
    }
};

const Registered<StatisticsTest> theStatisticsTest;

} // namespace ls::testing

#if __has_include("statistics_test.moc")
#include "statistics_test.moc"
#endif
