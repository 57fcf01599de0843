#include "core/tune/space.h"

#include <algorithm>
#include <numbers>
#include <numeric>

namespace ls {

std::string describe(const Values& values) {
    std::vector<std::string> parts;
    for (const auto& [key, value] : values)
        parts.push_back(formatText("{}={}", key.substr(1), value));
    return joinItems(parts, ", ");
}

Result<Space> Space::of(const Analysis& analysis) {
    constexpr Point mostPoints = Point{1} << 53;
    const auto& given = analysis.overrides.values;
    Space space;
    Values current;
    for (const Setting& option : analysis.settings) {
        if (option.tune.empty() || given.contains(option.key()) || given.contains(option.name))
            continue;
        Axis& axis = space.axes.emplace_back(Axis{option.key(), {}});
        for (const std::string& value : option.tune) {
            if (std::ranges::count(axis.values, value) == 0)
                axis.values.push_back(value);
        }
        if (space.size_ > mostPoints / axis.values.size())
            return fail(code::tooLarge, "the tune values make more than 2^53 combinations");
        space.size_ *= axis.values.size();
        current[option.key()] = option.text;
    }
    if (space.axes.empty() && std::ranges::any_of(analysis.settings, [](const Setting& s) { return !s.tune.empty(); }))
        return fail(code::incomplete, "there is nothing to tune: every option with tune values is set");
    if (space.axes.empty())
        return fail(code::incomplete, "there is nothing to tune: give an <Option> values such as tune=\"64,128,256\"");
    space.start = space.find(current);
    return space;
}

Values Space::valuesAt(Point point) const {
    Values values;
    for (const Axis& axis : axes) {
        values[axis.key] = axis.values[point % axis.values.size()];
        point /= axis.values.size();
    }
    return values;
}

std::optional<Space::Point> Space::find(const Values& values) const {
    Point point = 0, weight = 1;
    for (const Axis& axis : axes) {
        const auto given = values.find(axis.key);
        const auto found = given == values.end() ? axis.values.end() : std::ranges::find(axis.values, given->second);
        if (found == axis.values.end())
            return std::nullopt;
        point += weight * (found - axis.values.begin());
        weight *= axis.values.size();
    }
    return point;
}

std::vector<Space::Point> Space::neighbours(Point point) const {
    std::multimap<Point, Point> byDistance;
    Point weight = 1;
    for (const Axis& axis : axes) {
        const Point own = point / weight % axis.values.size();
        for (Point other = 0; other < axis.values.size(); ++other) {
            if (other != own)
                byDistance.emplace(std::max(own, other) - std::min(own, other), point - own * weight + other * weight);
        }
        weight *= axis.values.size();
    }
    std::vector<Point> points;
    for (const auto& [distance, neighbour] : byDistance)
        points.push_back(neighbour);
    return points;
}

Search::Search(Space space)
    : space_(std::move(space)),
      stride_(static_cast<Space::Point>(static_cast<double>(space_.size()) / std::numbers::phi)) {
    // Golden steps scatter evenly, and a stride with no factor of the size comes to every point.
    while (std::gcd(stride_, space_.size()) != 1)
        ++stride_;
    if (space_.start)
        prefer(*space_.start);
}

std::optional<Space::Point> Search::next() {
    constexpr size_t firstSpread = 12, spreadEvery = 4;
    while (!preferred_.empty()) {
        const Space::Point point = preferred_.front();
        preferred_.pop_front();
        if (visited_.insert(point).second)
            return point;
    }
    const bool climbs = visited_.size() >= firstSpread && visited_.size() % spreadEvery != 0;
    const auto neighbour = climbs ? nextNeighbour() : std::nullopt;
    return neighbour ? neighbour : nextOfSpread();
}

std::optional<Space::Point> Search::nextNeighbour() {
    for (; !unexplored_.empty(); unexplored_.erase(unexplored_.begin())) {
        for (const Space::Point point : space_.neighbours(unexplored_.begin()->second)) {
            if (visited_.insert(point).second)
                return point;
        }
    }
    return std::nullopt;
}

std::optional<Space::Point> Search::nextOfSpread() {
    while (visited_.size() < space_.size()) {
        spread_ = (spread_ + stride_) % space_.size();
        if (visited_.insert(spread_).second)
            return spread_;
    }
    return std::nullopt;
}

} // namespace ls
