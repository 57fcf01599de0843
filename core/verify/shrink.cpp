#include "core/verify/shrink.h"

#include "core/text/strings.h"
#include "core/verify/draw.h"
#include "core/verify/words.h"

#include <algorithm>

namespace ls {
namespace {

constexpr double budgetMilliseconds = 30'000;
constexpr int64_t mostElementsToTry = 1 << 23;

int64_t roomIn(const Mismatch& mismatch) {
    int64_t room = 1;
    for (const int64_t dim : mismatch.shape)
        room *= std::min<int64_t>(dim, 7);
    return room;
}

} // namespace

Shrinker::Shrinker(Subject& subject, Examiner& examiner, TestCase failing, Trial trial)
    : smallest(std::move(failing)), trial(std::move(trial)), clearest(this->trial.mismatch), subject_(subject),
      examiner_(examiner), sizes_(tellingSizes(*subject.example())) {
    // Each try of a kernel that hangs would cost the whole time limit.
    isAborted_ = this->trial.diagnostics[0].code == code::timeout;
}

std::optional<Trial> Shrinker::attempt(const TestCase& candidate) {
    const bool isHuge = std::ranges::any_of(candidate.shapes,
                                            [](const Shape& shape) { return elementCount(shape) > mostElementsToTry; });
    if (isAborted_ || isHuge || stopwatch_.milliseconds() > budgetMilliseconds)
        return std::nullopt;
    const AnalysisPtr analysis = subject_.prepare(candidate);
    if (!analysis->plan)
        return std::nullopt;
    Trial result = examiner_.examine(&candidate, analysis);
    isAborted_ = result.verdict == Trial::Verdict::Aborted;
    if (result.mismatch && (!clearest || roomIn(*result.mismatch) > roomIn(*clearest)))
        clearest = result.mismatch;
    return isAborted_ || result.verdict == Trial::Verdict::Skipped ? std::nullopt : std::optional(std::move(result));
}

bool Shrinker::failsAlike(const std::optional<Trial>& other) const {
    return other && other->verdict == Trial::Verdict::Failed && other->diagnostics[0].code == trial.diagnostics[0].code;
}

bool Shrinker::adoptIfFailing(const TestCase& candidate) {
    auto result = candidate == smallest ? std::nullopt : attempt(candidate);
    if (!failsAlike(result))
        return false;
    smallest = candidate;
    trial = std::move(*result);
    return true;
}

bool Shrinker::simplify() {
    const auto tryWith = [&](auto change) {
        TestCase candidate = smallest;
        change(candidate);
        return adoptIfFailing(candidate);
    };
    bool hasChanged = tryWith([](TestCase& c) { c.data = DataKind::Signed; });
    hasChanged |= tryWith([&](TestCase& c) { c.type = subject_.example()->type; });
    hasChanged |= tryWith([](TestCase& c) { c.kernel.reset(); });
    hasChanged |= tryWith([](TestCase& c) { c.inputTypes.clear(); });
    if (const auto& list = subject_.example()->scope.inputList;
        list && smallest.shapes.size() > list->first + list->least) {
        hasChanged |= tryWith([&](TestCase& c) {
            c.shapes.pop_back();
            c.data = std::max(c.data, DataKind::Signed);
            c = subject_.followed(c);
        });
    }
    for (const auto& entry : std::map(smallest.values))
        hasChanged |= tryWith([&](TestCase& c) { c.values.erase(entry.first); });
    return hasChanged;
}

/// An axis may have to move with its like in the other inputs, or with every axis of its size.
std::vector<Shrinker::Axes> Shrinker::movesOf(size_t input, size_t axis) const {
    const std::vector<Shape>& shapes = smallest.shapes;
    std::vector<Axes> moves{{}, {{input, axis}}, {}};
    for (size_t other = 0; other < shapes.size(); ++other) {
        for (size_t each = 0; each < shapes[other].size() && !subject_.isPinned(other); ++each) {
            if (shapes[other][each] != shapes[input][axis])
                continue;
            moves[2].emplace_back(other, each);
            if (shapes[other].size() - each == shapes[input].size() - axis)
                moves[0].emplace_back(other, each);
        }
    }

    moves.erase(std::unique(moves.begin(), moves.end()), moves.end());
    return moves;
}

TestCase Shrinker::resized(TestCase testCase, const Axes& axes, int64_t size) {
    testCase.data = std::max(testCase.data, DataKind::Signed);
    for (const auto& [input, axis] : axes)
        testCase.shapes[input][axis] = size;
    return testCase;
}

/// In the smallest case the last column may be the only one.
void Shrinker::findRoomyFailure() {
    TestCase& roomy = roomy_.emplace(smallest);
    for (size_t axis = smallest.shapes.empty() || subject_.isPinned(0) ? 0 : smallest.shapes[0].size(); axis-- > 0;) {
        for (const int64_t more : {12, 16, 6}) {
            TestCase larger = resized(roomy, movesOf(0, axis)[0], smallest.shapes[0][axis] + more);
            if (failsAlike(attempt(larger))) {
                roomy = std::move(larger);
                break;
            }
        }
    }
}

bool Shrinker::shrinkAxes(const Axes& axes) {
    const int64_t now = smallest.shapes[axes[0].first][axes[0].second];
    std::vector<int64_t> sizes = sizes_;
    std::erase_if(sizes, [&](int64_t size) { return size >= now; });
    if (now == 0) // an empty case is reported only if it takes an empty one to fail
        sizes = {1, 2};
    for (int64_t step = now / 2; step > 0; step /= 2)
        sizes.push_back(now - step);
    return std::ranges::any_of(sizes, [&](int64_t size) {
        const TestCase candidate = resized(smallest, axes, size), mended = subject_.followed(candidate);
        const size_t moved = axes[0].first;
        return adoptIfFailing(candidate) ||
               (mended != candidate && mended.shapes[moved] == candidate.shapes[moved] && adoptIfFailing(mended));
    });
}

void Shrinker::shrink() {
    for (bool hasChanged = true; std::exchange(hasChanged, false);) {
        for (size_t input = 0; input < smallest.shapes.size(); ++input) {
            for (size_t axis = 0; axis < smallest.shapes[input].size() && !subject_.isPinned(input); ++axis)
                hasChanged |=
                    std::ranges::any_of(movesOf(input, axis), [&](const Axes& axes) { return shrinkAxes(axes); });
        }
        hasChanged |= simplify();
    }
    if (trial.mismatch)
        findRoomyFailure();
}

std::vector<std::string> Shrinker::conditions() {
    constexpr size_t leastEvidence = 6;
    const Analysis& example = *subject_.example();
    std::vector<std::string> found;
    if (isAborted_ || stopwatch_.milliseconds() > budgetMilliseconds) // the case may not be the plainest
        return found;
    for (size_t axis = 0; !smallest.shapes.empty() && !subject_.isPinned(0) && axis < smallest.shapes[0].size();
         ++axis) {
        const int64_t now = smallest.shapes[0][axis];
        std::map<int64_t, bool> failsAt{{now, true}};
        for (const int64_t size : sizes_) {
            const auto result = size <= std::max<int64_t>(70, 2 * now + 1)
                                    ? attempt(resized(smallest, movesOf(0, axis)[0], size))
                                    : std::nullopt;
            if (result)
                failsAt.emplace(size, result->verdict == Trial::Verdict::Failed);
        }
        const std::string rule = failsAt.size() >= leastEvidence ? whenWrong(failsAt) : "";
        // Among few cells, a size may pass by the luck of its data.
        const auto passing = std::find_if(failsAt.rbegin(), failsAt.rend(), [](auto tried) { return !tried.second; });
        if (!rule.empty() && !(roomy_ && failsAlike(attempt(resized(*roomy_, movesOf(0, axis)[0], passing->first)))))
            found.push_back(lowered(example.scope.symbolName(axis, Scope::anyInput)) + " " + rule);
    }
    // With a rule for every axis the cause is the size as a whole, and each rule holds only at the others' sizes.
    if (found.size() > 2)
        found.clear();
    if (smallest.type != example.type)
        found.push_back(formatText("the type is {}", typeName(smallest.type)));
    return found;
}

} // namespace ls
