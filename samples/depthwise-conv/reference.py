import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

NOTSET, SAME_UPPER, SAME_LOWER, VALID = range(4)


def reference(x: np.ndarray, weight: np.ndarray, bias: np.ndarray, strides: list[int], dilations: list[int],
              pads: list[int], auto_pad: int, multiplier: int) -> np.ndarray:
    if auto_pad != NOTSET:
        sizes, spans = np.array(x.shape[2:]), (np.array(weight.shape[2:]) - 1) * dilations + 1
        total = np.maximum(spans - 1 - (sizes - 1) % strides, 0) * (auto_pad != VALID)
        before = total // 2 if auto_pad == SAME_UPPER else total - total // 2
        pads = [*before, *(total - before)]
    top, left, bottom, right = pads
    padded = np.pad(x.repeat(multiplier, axis=1), ((0, 0), (0, 0), (top, bottom), (left, right)))
    for axis, taps, dilation in zip((2, 3), weight.shape[2:], dilations):
        padded = sliding_window_view(padded, (taps - 1) * dilation + 1, axis=axis)[..., ::dilation]
    windows = padded[:, :, ::strides[0], ::strides[1]]
    return np.asarray(np.einsum("nchwij,cij->nchw", windows, weight[:, 0]) + bias[:, None, None])
