#include "core/device/cuda/grid.h"

#include <algorithm>
#include <bit>

namespace ls {
namespace {

constexpr int64_t usualThreads = 256, warp = 32, mostThreadsInZ = 64, mostBlocksInYZ = 65535;

int64_t largestDivisor(int64_t number, int64_t limit) {
    while (number % limit != 0)
        --limit;
    return limit;
}

Shape chooseBlock(const Shape& global, int64_t threads, bool mayOvershoot) {
    const auto fit = [&](size_t axis, int64_t limit) {
        return mayOvershoot ? std::min(limit, static_cast<int64_t>(std::bit_ceil<uint64_t>(global[axis])))
                            : largestDivisor(global[axis], limit);
    };
    // A tile one warp wide suits neighbourhood reads; x then takes whatever y and z leave over.
    Shape block{fit(0, std::min(warp, threads)), 1, 1};
    block[1] = fit(1, threads / block[0]);
    block[2] = fit(2, std::min(mostThreadsInZ, threads / block[0] / block[1]));
    block[0] = fit(0, threads / block[1] / block[2]);
    return block;
}

} // namespace

CudaGrid planGrid(const Geometry& geometry, int64_t maxThreads, bool canFold, bool guardsBounds) {
    Shape global = geometry.global;
    global.resize(3, 1);
    CudaGrid result{Shape(3),
                    geometry.local.empty() ? chooseBlock(global, std::min(usualThreads, maxThreads), guardsBounds)
                                           : geometry.local,
                    {}};
    result.block.resize(3, 1);
    result.constants.dimensions = static_cast<uint32_t>(geometry.global.size());
    for (size_t axis = 0; axis < 3; ++axis) {
        result.grid[axis] = (global[axis] + result.block[axis] - 1) / result.block[axis];
        result.constants.global[axis] = global[axis];
        result.constants.groups[axis] = static_cast<uint32_t>(result.grid[axis]);
    }
    const Shape wanted = result.grid;
    result.constants.isExact =
        std::ranges::equal(global, result.block, [](int64_t a, int64_t b) { return a % b == 0; });
    if (canFold && std::max(wanted[1], wanted[2]) > mostBlocksInYZ) {
        for (size_t axis = 0; axis < 2; ++axis)
            result.constants.reciprocals[axis] = static_cast<uint64_t>(INT64_MAX / wanted[axis]) + 1;
        result.grid = {elementCount(wanted), 1, 1};
    }
    if (result.grid[0] > INT32_MAX || std::max(result.grid[1], result.grid[2]) > mostBlocksInYZ) {
        throw FaultError(code::launchLimit,
                         formatText("this needs a grid of {} blocks; CUDA allows {} in x and {} in y and z",
                                    formatShape(wanted), INT32_MAX, mostBlocksInYZ),
                         Fault::Place::Global);
    }
    return result;
}

} // namespace ls
