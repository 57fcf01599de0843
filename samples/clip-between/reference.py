import numpy as np
from numpy.typing import NDArray

BOTH, MIN, MAX = range(3)


def reference(x: NDArray, *bounds: NDArray, given: int, layer_type: str) -> NDArray:
    if x.dtype.kind == "f":
        highest = 255 * 2.0**120 if layer_type == "bf16" else float(np.finfo(f"float{layer_type[1:]}").max)
        limits = np.array([-highest, highest], x.dtype)
    else:
        limits = np.array([np.iinfo(x.dtype).min, np.iinfo(x.dtype).max], x.dtype)
    low = limits[0] if given == MAX else bounds[0].reshape(())
    high = limits[1] if given == MIN else bounds[-1].reshape(())
    raised = np.where(x < low, low, x)
    return np.where(raised > high, high, raised)
