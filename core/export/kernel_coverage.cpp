#include "core/export/kernel_coverage.h"

#include "core/export/rules_code.h"
#include "core/export/variants.h"

#include <algorithm>

namespace ls {
namespace {

constexpr size_t maxDrawCount = 200;
constexpr int64_t maxQuickCaseBytes = 2 << 20;
constexpr uint64_t searchSeed = 2; // `verify` has drawn those of seed 1

std::vector<TestCase> getStatedCases(Subject& subject) {
    Diagnostics ignored; // `verify` reports them
    return subject.statedCases(ignored);
}

} // namespace

CoverageTarget getKernelTarget(const Analysis& analysis) {
    CoverageTarget target{kernelIndex(analysis), {analysis.type}, {}};
    for (const int index : declaredTensors(analysis))
        target.types.push_back(analysis.scope.tensors[index].storage.type);
    return target;
}

std::vector<CoverageTarget> getCoveredTargets(const Analysis& analysis) {
    std::vector<CoverageTarget> targets;
    for (const LaunchSite& site : analysis.launches) {
        if (elementCount(site.launch.global) > 0)
            targets.push_back(
                {kernelIndex(analysis), {}, static_cast<size_t>(site.element - analysis.kernel->children.data())});
    }
    if (!targets.empty())
        targets.push_back(getKernelTarget(analysis));
    return targets;
}

CoverageSearch::CoverageSearch(Subject& subject)
    : subject_(subject), candidates_(getStatedCases(subject)), statedCount_(candidates_.size()),
      drawer_(subject, candidates_, searchSeed) {}

const TestCase* CoverageSearch::getCandidate(size_t index) {
    while (candidates_.size() <= std::min(index, statedCount_ + maxDrawCount - 1)) {
        const int drawIndex = static_cast<int>(candidates_.size());
        const bool hasEmptyAxis = drawIndex % 20 == 19;
        candidates_.push_back(drawer_.draw(drawIndex, hasEmptyAxis ? drawIndex + 1 : INT32_MAX));
    }
    return index < candidates_.size() ? &candidates_[index] : nullptr;
}

std::vector<TestCase> CoverageSearch::findCases(const CoverageTarget& target, const Analysis& variant, size_t count) {
    std::map<size_t, ElementType> inputTypes;
    const Analysis& example = *subject_.example();
    for (size_t input = 0; input < std::min(variant.scope.inputs.size(), example.scope.inputs.size()); ++input) {
        const ElementType type = variant.scope.tensors[variant.scope.inputs[input]].storage.type;
        if (!variant.ports[variant.scope.inputs[input]].allowedTypes.empty() &&
            type != example.scope.tensors[example.scope.inputs[input]].storage.type)
            inputTypes[input] = type;
    }
    std::vector<TestCase> cases;
    std::optional<TestCase> firstLargeCase;
    for (size_t index = 0; cases.size() < count && getCandidate(index); ++index) {
        TestCase candidate = *getCandidate(index);
        candidate.type = variant.type;
        candidate.kernel = target.kernelIndex;
        candidate.inputTypes = inputTypes;
        candidate.data = DataKind::Signed; // huge or constant values hide most errors
        const AnalysisPtr analysis = subject_.prepare(candidate);
        if (!analysis->plan || !std::ranges::contains(getCoveredTargets(*analysis), target) ||
            std::ranges::contains(cases, candidate))
            continue;
        if (bytesOf(*analysis->plan) <= maxQuickCaseBytes)
            cases.push_back(std::move(candidate));
        else if (!firstLargeCase)
            firstLargeCase = std::move(candidate);
    }
    if (cases.empty() && firstLargeCase)
        cases.push_back(std::move(*firstLargeCase));
    return cases;
}

bool CoverageSearch::isReachableInAnyType(const CoverageTarget& target) {
    const auto isMatch = [&](const CoverageTarget& covered) {
        return covered.kernelIndex == target.kernelIndex && covered.launchIndex == target.launchIndex;
    };
    for (size_t index = 0; getCandidate(index); ++index) {
        TestCase candidate = *getCandidate(index);
        candidate.kernel = target.kernelIndex;
        for (const ElementType type : subject_.example()->types) {
            candidate.type = type;
            const AnalysisPtr analysis = subject_.prepare(candidate);
            if (analysis->plan && std::ranges::any_of(getCoveredTargets(*analysis), isMatch))
                return true;
        }
    }
    return false;
}

} // namespace ls
