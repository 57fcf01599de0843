"""Where an OpenCL driver departs from the specification, so that its result confirms nothing."""
import numpy as np

from operands import get_values

# The start of the driver's name, the probes' families, and the elements, by the first operand and the driver's result.
DEFECTS = [
    # Section 7.5.1 fixes the sign of these zeros, and tgamma's is the sign of its limit.
    ("Portable Computing Language", "sinpi cospi tanpi tgamma", lambda a, result: result == 0),
    # A lane that needs the long argument reduction spoils the small lanes of its vector.
    ("Portable Computing Language", "sin cos tan sincos",
     lambda a, result: (a.shape[1] > 1) & ~(abs(a.astype("f8")) < 2**23).all(axis=1, keepdims=True)),
    # For half: fract(-0) is -0, fract(inf) is 0, fract(NaN) is NaN, a saturated NaN is 0, and no distance is negative.
    ("Intel", "fract", lambda a, result:
     (result.dtype == "f2") & ((a.astype("f2") == 0) | ~np.isfinite(a.astype("f2")))),
    ("Intel", "convert", lambda a, result: (a.dtype == "f2") & np.isnan(a)),
    ("Intel", "distance", lambda a, result: result < 0),
]


def find_defects(driver, probe, result):
    is_defective = np.zeros(result.shape, bool)
    for prefix, families, select in DEFECTS:
        if driver.startswith(prefix) and probe.family in families.split():
            is_defective |= select(get_values("a", probe.operands["a"]), result)
    return is_defective
