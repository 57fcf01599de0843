import numpy as np


def reference(x: np.ndarray, strength: float, style: int, ink: tuple[float, float, float]) -> np.ndarray:
    if x.size == 0:
        return x
    padded = np.pad(x, ((0, 0), (0, 0), (1, 1), (1, 1)), mode="edge")
    down = padded[:, :, :-2] + 2 * padded[:, :, 1:-1] + padded[:, :, 2:]
    across = padded[..., :-2] + 2 * padded[..., 1:-1] + padded[..., 2:]
    edge = strength * np.hypot(down[..., 2:] - down[..., :-2], across[:, :, 2:] - across[:, :, :-2]) / 4
    if style == 0:
        return np.asarray(np.minimum(edge, 1) + x / 8)
    line = np.minimum(edge.mean(axis=1, keepdims=True), 1)
    paper = 0.97 if style == 1 else x
    return np.asarray(paper + (np.reshape(ink, (3, 1, 1)) - paper) * line)
