#include "core/measure/standing.h"

#include "core/text/format.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace ls {

Standing compareRounds(const std::vector<double>& ours, const std::vector<double>& theirs) {
    constexpr double sigmasFor99 = 2.576, leastDifference = 1.01, timerStep = 1e-3;
    std::vector<double> unsorted(std::min(ours.size(), theirs.size()));
    for (size_t round = 0; round < unsorted.size(); ++round)
        unsorted[round] = std::max(theirs[round], timerStep) / std::max(ours[round], timerStep);
    const Distribution ratios(std::move(unsorted));
    const size_t rounds = ratios.samples.size();
    Standing standing{.speedUp = rounds > 0 ? ratios.median() : 1, .rounds = rounds};
    if (rounds < leastRoundsToTell)
        return standing;
    // The sign test's interval for a median, which assumes nothing about the noise's shape.
    const auto count = static_cast<double>(rounds);
    const auto outside = static_cast<size_t>(std::max((count - sigmasFor99 * std::sqrt(count) - 1) / 2, 0.0));
    standing.low = ratios.samples[outside];
    standing.high = ratios.samples[rounds - 1 - outside];
    standing.verdict = standing.low > leastDifference        ? Standing::Verdict::Faster
                       : standing.high < 1 / leastDifference ? Standing::Verdict::Slower
                                                             : Standing::Verdict::CannotTell;
    return standing;
}

std::string_view verdictName(Standing::Verdict verdict) {
    return std::array{"cannot tell", "faster", "slower"}[static_cast<size_t>(verdict)];
}

std::string describe(const Standing& standing, std::string_view other) {
    if (standing.verdict == Standing::Verdict::CannotTell)
        return formatText("cannot tell from {}", other);
    const double factor = std::max(standing.speedUp, 1 / standing.speedUp);
    return formatText("{:.{}f}× {} than {}", factor, factor < 10 ? 2 : 0, verdictName(standing.verdict), other);
}

bool isClearLoser(const Distribution& times, double bestMedian) {
    // Noise only slows a sample down, so the least one speaks for the candidate, and more of them speak louder.
    return !times.samples.empty() &&
           times.quantile(0) > bestMedian * (1 + 1 / static_cast<double>(times.samples.size()));
}

} // namespace ls
