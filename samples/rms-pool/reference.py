import numpy as np
from numpy.lib.stride_tricks import sliding_window_view


def reference(x: np.ndarray, window: tuple[int, int, int], stride: int, gain: float) -> np.ndarray:
    rows = sliding_window_view(x, window[1], axis=2)
    windows = sliding_window_view(rows, window[0], axis=3)[:, :, ::stride, ::stride]
    return np.asarray(gain * np.sqrt(np.mean(windows**2, axis=(4, 5))))
