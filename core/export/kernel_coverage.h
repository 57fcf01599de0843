#pragma once

#include "core/verify/draw.h"

// Which of a layer's kernels and launches a case runs, and the search for cases that run a given one.
namespace ls {

/// One <Kernel> in one choice of types; or one of its <Launch> elements, in any types.
struct CoverageTarget {
    int kernelIndex = 0;
    std::vector<ElementType> types;    ///< The layer's, then each declared tensor's. Empty for a launch.
    std::optional<size_t> launchIndex; ///< Among the children of the <Kernel>.

    auto operator<=>(const CoverageTarget&) const = default;
};

/// The kernel of an analysis that has a plan.
CoverageTarget getKernelTarget(const Analysis& analysis);
/// Its kernel and its launches, less whatever has no work-item.
std::vector<CoverageTarget> getCoveredTargets(const Analysis& analysis);

class CoverageSearch {
public:
    explicit CoverageSearch(Subject& subject);

    /// Up to `count` cases that run `target`, with the kernel and the tensor types of `variant`. Small ones if
    /// possible.
    std::vector<TestCase> findCases(const CoverageTarget& target, const Analysis& variant, size_t count);
    /// Whether some case runs the target's <Kernel> or <Launch> in any of the layer's types.
    bool isReachableInAnyType(const CoverageTarget& target);

private:
    /// The stated cases, then drawn ones. Null past the end of the search.
    const TestCase* getCandidate(size_t index);

    Subject& subject_;
    std::vector<TestCase> candidates_;
    size_t statedCount_;
    CaseDrawer drawer_;
};

} // namespace ls
