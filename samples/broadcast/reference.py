import numpy as np
from numpy.typing import NDArray


def reference(x: NDArray, shape: list[int], bidirectional: bool) -> NDArray:
    return np.broadcast_to(x, np.broadcast_shapes(x.shape, tuple(shape)) if bidirectional else shape)
