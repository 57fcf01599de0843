#include "core/run/dependence.h"

#include "core/layer/macros.h"
#include "core/text/embedded.h"

#include <algorithm>
#include <cmath>

namespace ls {
namespace {

constexpr size_t mostParts = 1600;
constexpr auto disturbEntry = "ls_disturb";

/// Moves one side inward as far as the strip that it leaves behind has no effect. It strides away from `guess`,
/// then bisects.
void closeIn(Area& area, int64_t Area::* side, int64_t Area::* opposite, int64_t guess,
             const std::function<bool(const Area&)>& matters) {
    const int64_t inward = area.*side < area.*opposite ? 1 : -1;
    int64_t harmless = 0, harmful = inward * (area.*opposite - area.*side);
    int64_t depth = std::min(std::max<int64_t>(inward * (guess - area.*side), 1), harmful - 1);
    for (int64_t stride = 1; harmful - harmless > 1; stride = std::min(2 * stride, maxTensorBytes)) {
        if (depth <= harmless || depth >= harmful)
            depth = (harmless + harmful) / 2;
        Area strip = area;
        strip.*opposite = area.*side + inward * depth;
        const bool isHarmful = matters(strip);
        (isHarmful ? harmful : harmless) = depth;
        depth += isHarmful ? -stride : stride;
    }
    area.*side += inward * harmless;
}

/// Quarters, or single cells.
std::vector<Area> piecesOf(const Area& area, bool asCells) {
    const int64_t across = asCells ? 1 : (area.width() + 1) / 2, down = asCells ? 1 : (area.height() + 1) / 2;
    std::vector<Area> pieces;
    for (int64_t y = area.top; y < area.bottom; y += down) {
        for (int64_t x = area.left; x < area.right; x += across)
            pieces.push_back({x, y, std::min(x + across, area.right), std::min(y + down, area.bottom)});
    }
    return pieces;
}

double distanceBetween(const Cells& a, const Cells& b) {
    double sum = 0;
    for (size_t i = 0; i < a.bits.size(); ++i) {
        const double apart = std::abs(a.value(i) - b.value(i));
        sum += a.bits[i] == b.bits[i] ? 0 : std::isfinite(apart) ? apart : 1;
    }
    return sum;
}

Program disturbingProgram(const Storage& input) {
    Macros macros(Language::OpenCL);
    macros.addTensor("INPUT0", input, false);
    const std::string_view source = embeddedKernel("disturb.cl");
    Vocabulary vocabulary;
    vocabulary.add(tokenizeC(source));
    return {Language::OpenCL, macros.prelude.reachableFrom(vocabulary).append(source), {}, {disturbEntry}};
}

/// The entry of the last axis but `fromEnd`, or `otherwise` if there is none.
int64_t fromBack(const Shape& values, size_t fromEnd, int64_t otherwise) {
    return fromEnd < values.size() ? values[values.size() - 1 - fromEnd] : otherwise;
}

} // namespace

int64_t Dependence::cells() const {
    int64_t count = 0;
    for (const Influence& part : parts)
        count += part.area.size();
    return count;
}

Dependence searchDependence(const Area& whole, const Area& guess, const Experiment& experiment) {
    Dependence found{.bounds = whole, .isFinal = true};
    // What could not be tried must be taken to matter.
    const auto changeOf = [&](const Area& area) {
        const auto change = found.isFinal ? experiment(area) : std::nullopt;
        found.isFinal = change.has_value();
        return change.value_or(1);
    };
    const auto matters = [&](const Area& area) { return changeOf(area) > 0; };
    if (whole.size() == 0 || !matters(whole))
        return {.isFinal = true};
    Area& bounds = found.bounds;
    closeIn(bounds, &Area::left, &Area::right, guess.left, matters);
    closeIn(bounds, &Area::top, &Area::bottom, guess.top, matters);
    closeIn(bounds, &Area::right, &Area::left, bounds.left + 1, matters);
    closeIn(bounds, &Area::bottom, &Area::top, bounds.top + 1, matters);
    found.parts = {{bounds, 1}};
    while (found.isFinal && !found.isExact()) {
        const bool asCells = found.cells() <= 25 * std::ssize(found.parts) && found.cells() <= 150;
        std::vector<Influence> finer;
        for (const Influence& part : found.parts) {
            for (const Area& piece : piecesOf(part.area, asCells))
                finer.push_back({piece, 0});
        }
        if (finer.size() > mostParts)
            break;
        for (Influence& part : finer)
            part.change = changeOf(part.area);
        std::erase_if(finer, [](const Influence& part) { return part.change == 0; });
        // Cells may matter together though none does alone, as in a median. The coarser answer then stands.
        if (!found.isFinal || finer.empty())
            break;
        found.parts = std::move(finer);
    }
    return found;
}

DependenceProbe::DependenceProbe(AnalysisPtr analysis, int input, const Lattice& watched)
    : analysis_(std::move(analysis)), input_(input), watched_(watched), plan_(*analysis_->plan) {
    // The layer reads a copy of its input, which a launch of ours makes first. The input itself stays on the device.
    const Storage storage = plan_.buffers[input].storage;
    const Argument copy = BufferArgument{static_cast<int>(plan_.buffers.size())};
    plan_.buffers.push_back({"the disturbed input", Role::Scratch, storage, Poison{}});
    for (Launch& launch : plan_.launches)
        std::ranges::replace(launch.arguments, Argument(BufferArgument{input}), copy);
    plan_.launches.insert(plan_.launches.begin(), {.program = static_cast<int>(plan_.programs.size()),
                                                   .entry = disturbEntry,
                                                   .arguments = {BufferArgument{input}, copy},
                                                   .local = {64, 1, 1}});
    plan_.programs.push_back(disturbingProgram(storage));
}

Runner::Answer<Cells> DependenceProbe::runDisturbed(Runner& runner, const Area& area, int64_t round) {
    // In every layout the rows come just before the columns.
    const Storage& storage = plan_.buffers[input_].storage;
    const int64_t step = fromBack(storage.strides(), 0, 1), length = step * fromBack(storage.extent(), 0, 1);
    const int64_t rows = fromBack(storage.extent(), 1, 1);
    const int64_t left = fromBack(storage.origin, 0, 0), top = fromBack(storage.origin, 1, 0);
    Launch& launch = plan_.launches[0];
    launch.global = {(length + 63) / 64 * 64, rows, elementCount(storage.extent()) / (rows * length)};
    launch.arguments.resize(2);
    for (const Number& number :
         std::initializer_list<Number>{length, rows, step * (left + area.left), top + area.top,
                                       step * (left + area.right), top + area.bottom, range_.low, range_.high, round})
        launch.arguments.emplace_back(number);
    return runner.ask(message::Run{plan_}).and_then([&](const auto&) { return runner.ask(message::Gather{watched_}); });
}

Runner::Answer<void> DependenceProbe::prepare(Runner& runner) {
    // Values stay within the input's own range, since a kernel may use them as indices.
    return runner.ask(message::Render{{.buffer = input_, .cellsAcross = 1, .cellsDown = 1, .width = 1, .height = 1}})
        .and_then([&](const message::Picture& picture) {
            range_ = picture.range;
            if (range_.low == range_.high)
                range_ = {std::min(range_.low, 0.0), std::max(range_.high, 1.0)};
            return runDisturbed(runner, {}, 0);
        })
        .and_then([&](const Cells& first) {
            undisturbed_ = first;
            return runDisturbed(runner, {}, 1);
        })
        .transform([&](const Cells& second) { noise_ = distanceBetween(*undisturbed_, second); });
}

Runner::Answer<double> DependenceProbe::changeFrom(Runner& runner, const Area& area) {
    // A maximum notices only one of the rounds. For a single cell, both together give its weight.
    double change = 0;
    for (int64_t round = 0; round < 2 && (change == 0 || area.size() == 1); ++round) {
        const auto cells = runDisturbed(runner, area, round);
        if (!cells)
            return std::unexpected(cells.error());
        const double distance = distanceBetween(*undisturbed_, *cells);
        change += distance > 8 * noise_ ? distance : 0;
    }
    return change;
}

Runner::Answer<Dependence> DependenceProbe::advance(Runner& runner, const std::function<bool()>& shouldPause) {
    const auto in = asFourAxes(plan_.buffers[input_].storage.shape);
    const auto out = asFourAxes(plan_.buffers[watched_.buffer].storage.shape);
    if (elementCount(plan_.buffers[input_].storage.shape) == 0)
        return Dependence{.isFinal = true};
    const auto scaled = [](int64_t place, int64_t from, int64_t to) {
        return static_cast<int64_t>((static_cast<double>(place) + 0.5) / static_cast<double>(from) * to);
    };
    const Area guess{scaled(watched_.first % out[3], out[3], in[3]),
                     scaled(watched_.first / out[3] % out[2], out[2], in[2])};

    // These runs are not the layer's own, so nobody is told of their stages.
    auto onStage = std::exchange(runner.onStage, {});
    Runner::Answer<void> outcome = undisturbed_ ? Runner::Answer<void>() : prepare(runner);
    Dependence found = searchDependence({0, 0, in[3], in[2]}, guess, [&](const Area& area) {
        if (!changes_.contains(area) && outcome && !shouldPause())
            outcome = changeFrom(runner, area).transform([&](double change) { changes_[area] = change; });
        return changes_.contains(area) ? std::optional(changes_[area]) : std::nullopt;
    });
    auto restored = runner.ask(message::Run{*analysis_->plan});
    runner.onStage = std::move(onStage);
    return outcome.and_then([&] { return restored; }).transform([&](const auto&) { return found; });
}

} // namespace ls
