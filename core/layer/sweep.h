#pragma once

#include "core/layer/analysis.h"

namespace ls {

inline constexpr int64_t maxSweepPoints = 65536;

/// One integer that the output dims may depend on: an input's axis, or a setting or an item of one.
struct SweepTarget {
    std::string label;
    int64_t current = 0;
    std::vector<int> inputs; ///< Tensors whose axis `item` moves together.
    int setting = -1;        ///< Or this entry of Analysis::settings.
    size_t item = 0;
};

struct SweepPoint {
    int64_t value = 0;
    Shape dims;          ///< Of every output, one after the other. Empty if the point is illegal.
    Shape ranks;         ///< Of each output.
    std::string problem; ///< Why it is illegal.
};

std::vector<SweepTarget> sweepTargets(const Analysis& analysis);
/// The outputs' dims for each value from `first` to `last`, up to maxSweepPoints of them.
std::vector<SweepPoint> sweep(const Analysis& analysis, const SweepTarget& target, int64_t first, int64_t last);
/// The edits of the XML that adopt a value.
std::vector<TextEdit> adoptSweepValue(const Analysis& analysis, const SweepTarget& target, int64_t value);

} // namespace ls
