from itertools import zip_longest

import numpy as np
from numpy.typing import NDArray


def reference(x: NDArray, starts: list[int], ends: list[int], steps: list[int], axes: list[int],
              onnx_bounds: bool) -> NDArray:
    for axis, (start, end, step) in zip(axes or range(x.ndim), zip_longest(starts, ends, steps)):
        size = x.shape[axis]
        if onnx_bounds:
            # Unlike Python, ONNX clamps a start to the first element even for a negative step.
            indices = range(size)[max(start, -size):end:step]
        else:
            bounds = [bound if bound is None or bound >= 0 else size + 1 + bound for bound in (start, end)]
            indices = range(size)[slice(*bounds)][::step]
        x = np.take(x, np.array(indices, np.int64), axis)
    return x
