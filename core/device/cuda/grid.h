#pragma once

#include "core/device/device.h"

#include <array>

namespace ls {

/// Mirrors `ls_launch` in resources/kernels/portable_work_items.cu.
struct LaunchConstants {
    std::array<uint64_t, 3> global{};
    std::array<uint32_t, 3> groups{};
    uint32_t dimensions = 0;
    std::array<uint64_t, 2>
        reciprocals{};    ///< 2^63 over the groups in x and y, rounded up; 0 unless the grid is folded.
    uint32_t isExact = 0; ///< There are no more threads than work-items.

    bool operator==(const LaunchConstants&) const = default;
};

struct CudaGrid {
    Shape grid, block;
    LaunchConstants constants;
};

/// Turns work-items into blocks. A kernel that `guardsBounds` may get more threads than work-items, and one that
/// `canFold` may get all its blocks along x, where the grid's limit is highest.
CudaGrid planGrid(const Geometry& geometry, int64_t maxThreads, bool canFold, bool guardsBounds);

} // namespace ls
