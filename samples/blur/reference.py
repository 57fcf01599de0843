import numpy as np


def reference(x: np.ndarray, sigma: float, band: float, focus: tuple[float, float]) -> np.ndarray:
    height = x.shape[2]
    away = np.abs((np.arange(height) + 0.5) / height - focus[1])
    row_sigma = sigma * (np.clip(4 * (away - band / 2), 0, 1) if band else np.ones(height))[:, None]
    reach = int(3 * sigma)
    for axis in (3, 2):
        total = np.zeros_like(row_sigma)
        blurred = np.zeros_like(x)
        for offset in range(-reach, reach + 1):
            weight = np.maximum(np.exp(-0.5 * offset**2 / np.maximum(row_sigma**2, 1e-3)) - np.exp(-4.5), 0)
            blurred += weight * np.take(x, np.arange(x.shape[axis]) + offset, axis=axis, mode="clip")
            total += weight
        x = blurred / total
    return x
