#include "core/verify/words.h"

#include <algorithm>

namespace ls {
namespace {

std::string nounForAxis(size_t axis, size_t rank) {
    constexpr std::array fromTheEnd{"column", "row", "channel", "batch item"};
    if (rank == 1)
        return "element";
    return rank <= 4 ? fromTheEnd[rank - 1 - axis] : formatText("axis-{} slice", axis);
}

/// Which of an axis's places hold a wrong cell, if they follow a rule and some do not.
std::string describePlaces(const std::vector<bool>& isWrong, const std::string& noun) {
    const auto count = std::ranges::count(isWrong, true), size = std::ssize(isWrong);
    const auto first = std::find(isWrong.begin(), isWrong.end(), true) - isWrong.begin();
    const auto last = size - 1 - (std::find(isWrong.rbegin(), isWrong.rend(), true) - isWrong.rbegin());
    if (count == size)
        return "";
    if (count == last - first + 1) {
        const std::string several = count == 1 ? noun : formatText("{} {}s", count, noun);
        if (first == 0 || last == size - 1)
            return formatText("the {} {}", first == 0 ? "first" : "last", several);
        return count == 1 ? formatText("{} {}", noun, first) : formatText("{}s {} to {}", noun, first, last);
    }
    if (count == 2 && first == 0 && last == size - 1)
        return formatText("the first and last {}", noun);
    const auto period = (last - first) / (count - 1);
    for (auto place = first; place < size; ++place) {
        if (isWrong[place] != ((place - first) % period == 0))
            return "";
    }
    return count > 2 && first < period ? formatText("one {} in {}, from {} {}", noun, period, noun, first) : "";
}

} // namespace

std::string whereWrong(const Mismatch& mismatch) {
    const Shape& shape = mismatch.shape;
    std::vector<std::vector<bool>> places;
    for (const int64_t dim : shape)
        places.emplace_back(dim);
    int64_t wrong = 0, borderWidth = 0; // of the border of the last two axes that holds every wrong cell
    for (int64_t cell = 0; cell < std::ssize(mismatch.errors); ++cell) {
        if (mismatch.errors[cell] <= 1)
            continue;
        int64_t depth = INT64_MAX;
        for (int64_t axis = std::ssize(shape), rest = cell; axis-- > 0; rest /= shape[axis]) {
            const int64_t place = rest % shape[axis];
            places[axis][place] = true;
            if (axis + 2 >= std::ssize(shape))
                depth = std::min({depth, place + 1, shape[axis] - place});
        }
        ++wrong;
        borderWidth = std::max(borderWidth, depth);
    }
    std::vector<std::string> parts;
    for (size_t axis = shape.size(); axis-- > 0;) {
        if (std::string part = describePlaces(places[axis], nounForAxis(axis, shape.size())); !part.empty())
            parts.push_back(std::move(part));
    }
    const double share = static_cast<double>(wrong) / static_cast<double>(mismatch.errors.size());
    if (share > 0.95)
        return share == 1 ? "everywhere" : "nearly everywhere";
    if (!parts.empty())
        return formatText("only {}", joinItems(parts, " of "));
    if (shape.size() < 2 || std::min(shape.back(), shape[shape.size() - 2]) < 4 * borderWidth)
        return formatText("in {:.2g}% of the cells", 100 * share);
    return borderWidth == 1 ? "only the border" : formatText("only a border of {} cells", borderWidth);
}

std::string whenWrong(const std::map<int64_t, bool>& failsAt) {
    const auto fits = [&](auto rule) {
        return std::ranges::all_of(failsAt, [&](const auto& tried) { return tried.second == rule(tried.first); });
    };
    const auto isFailure = [](const auto& tried) { return tried.second; };
    const auto failures = std::ranges::count_if(failsAt, isFailure);
    if (failures == 0 || failures == std::ssize(failsAt))
        return "";
    const int64_t least = std::ranges::find_if(failsAt, isFailure)->first,
                  most = std::find_if(failsAt.rbegin(), failsAt.rend(), isFailure)->first;
    if (failures == 1 && most < failsAt.rbegin()->first)
        return formatText("is {}", least);
    if (fits([&](int64_t size) { return size >= least; }))
        return formatText("is {} or more", least);
    if (fits([&](int64_t size) { return size <= most; }))
        return formatText("is {} or less", most);
    for (const auto& [divisor, fails] : failsAt) {
        for (const bool isMultiple : {false, true}) {
            const auto holds = [&, over = divisor](int64_t size) { return (size % over == 0) == isMultiple; };
            if (divisor < 2 || !fits([&](int64_t size) { return size >= least && holds(size); }))
                continue;
            const std::string rule = divisor == 2
                                         ? (isMultiple ? "is even" : "is odd")
                                         : formatText("is {}a multiple of {}", isMultiple ? "" : "not ", divisor);
            return fits(holds) ? rule : formatText("{} and at least {}", rule, least);
        }
    }
    return "";
}

} // namespace ls
