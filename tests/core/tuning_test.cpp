#include "core/measure/standing.h"
#include "core/run/bound.h"
#include "core/text/csv.h"
#include "core/tune/space.h"
#include "tests/support/testing.h"

#include <cmath>
#include <random>

namespace ls::testing {

class TuningTest : public QObject {
    Q_OBJECT

    static Space spaceOf(const std::vector<int>& lengths) {
        Analysis layer;
        for (const int length : lengths) {
            Setting option{.name = formatText("o{}", layer.settings.size()), .isOption = true, .text = "0"};
            for (int value = 0; value < length; ++value)
                option.tune.push_back(toText(value));
            layer.settings.push_back(option);
        }
        return Space::of(layer).value();
    }

    /// Both drift alike, and each has its own noise and a few outliers.
    static Standing::Verdict verdictOn(double speedUp, unsigned seed, size_t rounds = 30) {
        std::mt19937 random(seed);
        const auto noisy = [&](double time) {
            return time * (1 + 1e-3 * (random() % 100)) * (random() % 25 == 0 ? 5 : 1);
        };
        Numbers ours, theirs;
        for (size_t round = 0; round < rounds; ++round) {
            ours.push_back(noisy(100 + 5.0 * round));
            theirs.push_back(noisy(speedUp * (100 + 5.0 * round)));
        }
        return compareRounds(ours, theirs).verdict;
    }

private slots:
    void aSearchComesToEveryPointOnce() {
        for (const std::vector<int>& lengths : {std::vector{1}, {2}, {6, 6}, {5, 1, 8, 3}, {13, 21}}) {
            const Space space = spaceOf(lengths);
            Search search(space);
            std::set<Values> seen;
            for (auto point = search.next(); point; point = search.next()) {
                QCOMPARE(space.find(space.valuesAt(*point)), point);
                QVERIFY(seen.insert(space.valuesAt(*point)).second);
                search.record(*point, static_cast<double>(*point * 7 % 11));
            }
            QCOMPARE(seen.size(), space.size());
        }
    }

    void aSearchFindsTheBottomOfAValleyAmongAMillion() {
        const Space space = spaceOf({16, 16, 16, 16, 16});
        Search search(space);
        double best = HUGE_VAL;
        for (int tried = 0; tried < 400; ++tried) {
            const Space::Point point = search.next().value();
            double time = 0, bottom = 1;
            for (const auto& [key, value] : space.valuesAt(point))
                time += std::pow(std::stod(value) - (bottom += 2), 2);
            search.record(point, time);
            best = std::min(best, time);
        }
        QCOMPARE(best, 0.0);
    }

    void interleavedRoundsTellOnlyWhatIsThere() {
        int falseVerdicts = 0;
        for (unsigned seed = 0; seed < 300; ++seed) {
            falseVerdicts += verdictOn(1, seed) == Standing::Verdict::CannotTell ? 0 : 1;
            QCOMPARE(verdictOn(1.2, seed), Standing::Verdict::Faster);
            QCOMPARE(verdictOn(0.8, seed), Standing::Verdict::Slower);
        }
        QVERIFY(falseVerdicts <= 3);
        QCOMPARE(verdictOn(10, 1, leastRoundsToTell - 1), Standing::Verdict::CannotTell);
    }

    void oneSlowSampleDropsNoCandidate() {
        QVERIFY(!isClearLoser(Distribution({150}), 100));
        QVERIFY(!isClearLoser(Distribution({900, 900, 105}), 100));
        QVERIFY(isClearLoser(Distribution({150, 151, 152}), 100));
    }

    void theBoundFollowsTheNearestLimit() {
        const DeviceInfo gpu{.isGpu = true, .cores = 100};
        const auto kindOf = [&](double microseconds, int64_t bytes, double flops, const Occupancy& occupancy) {
            const Series series{Distribution({microseconds}), {}};
            const Timing timing{series, series, bytes, flops, {1e12, 1e13}, {{"k", microseconds, occupancy}}};
            return std::string(boundOf(timing, gpu).kind);
        };
        const Occupancy full{1, {}, 1000};
        QCOMPARE(kindOf(100, 80'000'000, 1e6, full), "memory");
        QCOMPARE(kindOf(100, 1000, 8e8, full), "arithmetic");
        QCOMPARE(kindOf(2, 1000, 1000, full), "launch");
        QCOMPARE(kindOf(100, 1000, 1000, {1, {}, 4}), "parallelism");
        QCOMPARE(kindOf(100, 1000, 1000, {0.25, "registers", 1000}), "occupancy");
        QCOMPARE(kindOf(100, 1000, 1000, full), "other");
    }

    void csvKeepsTextAsText() {
        QCOMPARE(csvLine({"-1.5", "=A1", "-DX=1", "a,\"b\"", ""}), "-1.5,'=A1,'-DX=1,\"a,\"\"b\"\"\",\r\n");
    }
};

const Registered<TuningTest> theTuningTest;

} // namespace ls::testing

#if __has_include("tuning_test.moc")
#include "tuning_test.moc"
#endif
