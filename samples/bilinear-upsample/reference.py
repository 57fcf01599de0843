import numpy as np


def reference(x: np.ndarray, scale_factor: list[float], size: list[int], align_corners: bool,
              float32_scale: bool, single_pixel_at_origin: bool) -> np.ndarray:
    for axis, scale, given in zip((2, 3), scale_factor, size):
        old = x.shape[axis]
        if not float32_scale:  # it arrives rounded to f32, where 0.7 is a little less than it was typed
            scale = float(str(np.float32(scale)))
        new = given or int(np.float32(old * scale) if float32_scale else old * scale)
        if align_corners or (single_pixel_at_origin and new == 1):
            positions = np.linspace(0, old - 1, new)
        else:
            positions = np.clip((np.arange(new) + 0.5) * (old / given if given else 1 / scale) - 0.5, 0, old - 1)
        low = positions.astype(int)
        share = (positions - low).reshape((-1, 1) if axis == 2 else -1)
        x = x.take(low, axis) * (1 - share) + x.take(np.minimum(low + 1, old - 1), axis) * share
    return x
