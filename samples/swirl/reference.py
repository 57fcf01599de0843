import numpy as np


def reference(x: np.ndarray, turns: float, radius: float, centre: tuple[float, float]) -> np.ndarray:
    height, width = x.shape[2:]
    middle = complex(centre[0] * width, centre[1] * height)
    offset = np.arange(width) + 1j * np.arange(height)[:, None] - middle
    near = np.maximum(1 - np.abs(offset) / (radius * height), 0)
    source = middle + offset * np.exp(2j * np.pi * turns * near**2)
    u, v = np.clip(source.real, 0, width - 1), np.clip(source.imag, 0, height - 1)
    left, top = u.astype(int), v.astype(int)
    right, bottom = np.minimum(left + 1, width - 1), np.minimum(top + 1, height - 1)
    upper = x[..., top, left] * (1 - u % 1) + x[..., top, right] * (u % 1)
    lower = x[..., bottom, left] * (1 - u % 1) + x[..., bottom, right] * (u % 1)
    return np.asarray(upper * (1 - v % 1) + lower * (v % 1))
