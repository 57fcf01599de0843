#include "core/plan/view.h"

namespace ls {

std::array<int64_t, 4> asFourAxes(const Shape& shape) {
    std::array<int64_t, 4> axes{1, 1, 1, 1};
    for (size_t fromEnd = 0; fromEnd < shape.size(); ++fromEnd)
        axes[3 - std::min<size_t>(fromEnd, 3)] *= shape[shape.size() - 1 - fromEnd];
    return axes;
}

} // namespace ls
