"""The tests that an export carries notice one wrong element, and accept another device's rounding."""
import os
import re
import subprocess
import sys
import unittest

import numpy as np

from export_harness import CASES, ExportCase

TORCH_PYTHON = os.environ.get("LAYERSMITH_PYTHON", sys.executable)
HAS_TORCH = subprocess.run([TORCH_PYTHON, "-c", "import torch"], capture_output=True).returncode == 0
needs_torch = unittest.skipUnless(HAS_TORCH, "the Python that LAYERSMITH_PYTHON names has no PyTorch")

# Each tenth product is within a rounding error of an integer, so that `floor` may give either neighbour.
STAIRS_LAYER = """<Output dim="1000"/><Output name="levels" dim="1000" type="i32"/>
    <Kernel source="kernel.cl"><Launch call="stairs(out, levels)" global="1000"/></Kernel>"""
STAIRS_KERNEL = """kernel void stairs(global float* out, global int* levels) {
    const int index = get_global_id(0);
    levels[index] = out[index] = index < 200 ? floor((index + 10) * 0.1f) : index;
}"""
ELEMENT_COUNT = 1000


class ExportedTests(ExportCase):
    def get_offsets(self, test_source):
        """Of the values and of the margins, for each output of the first case."""
        pattern = r'"[fi]32", .[\d, ]+., (\d+), [^,]+, [^,]+, (-?\d+)[})]'
        return [(int(values), int(margins)) for values, margins in re.findall(pattern, test_source.read_text())]

    def test_cpp_rejects_nan_or_wrong_value_in_one_element(self):
        self.export(CASES / "outliers-five-percent", "cpp", "--cases", 1)
        self.assertEqual([margins for _, margins in self.get_offsets(self.folder / "cpp/test/test.cpp")], [-1])
        header = self.folder / "cpp/include/scale_layer_kernels.h"
        original = header.read_text()
        build = self.build_and_test()
        header.write_text(original.replace("= gain * in", "= index == 25 ? NAN : index == 50 ? 9 : gain * in"))
        self.command("cmake", "--build", build)
        self.assertIn("2 of 4096 elements differ",
                      self.command(build / "test_opencl", self.folder / "cpp/test/vectors.bin", status=1))

    def test_cpp_widens_tolerance_of_sensitive_elements_only(self):
        self.export(self.write_layer(STAIRS_LAYER, STAIRS_KERNEL), "cpp", "--cases", 1)
        build, vectors = self.build_and_test(), self.folder / "cpp/test/vectors.bin"
        original = vectors.read_bytes()
        offsets = self.get_offsets(self.folder / "cpp/test/test.cpp")
        for (values_offset, margins_offset), dtype in zip(offsets, ("f4", "i4"), strict=True):
            margins = np.frombuffer(original, "u1", ELEMENT_COUNT, margins_offset)
            self.assertEqual(np.flatnonzero(margins).tolist(), list(range(0, 200, 10)))
            changes = [(10, -1, 0), (11, -1, 1), (10, 100, 1)] + [(10, np.nan, 1)] * (dtype == "f4")
            for index, change, status in changes:
                edited = bytearray(original)
                np.frombuffer(edited, dtype, ELEMENT_COUNT, values_offset)[index] += change
                vectors.write_bytes(edited)
                self.command(build / "test_opencl", vectors, status=status)

    def test_truncated_float_argument_makes_no_element_sensitive(self):
        layer = self.write_layer("""<Parameter name="period" value="3.0"/><Output dim="1000"/>
            <Kernel source="kernel.cl"><Launch call="ramp(out, period)" global="1000"/></Kernel>""", """
            kernel void ramp(global float* out, float period) {
                out[get_global_id(0)] = get_global_id(0) % (int)period;
            }""")
        self.export(layer, "cpp", "--cases", 1)
        self.assertEqual(self.get_offsets(self.folder / "cpp/test/test.cpp"), [(0, -1)])

    @needs_torch
    def test_pytorch_widens_tolerance_of_sensitive_elements_only(self):
        self.export(self.write_layer(STAIRS_LAYER, STAIRS_KERNEL), "pytorch", "--cases", 1)
        script = f"""import runpy
for stored in runpy.run_path({str(self.folder / "pytorch/tests/test_operator.py")!r})["CASES"][0].outputs:
    actual = stored.load("cpu")
    actual[[10, 11]] -= 1
    actual[20] += 100
    actual[[30, 31]] = float("nan") if actual.is_floating_point() else -99
    print(stored.find_mismatches(actual).nonzero().flatten().tolist())"""
        self.assertEqual(self.command(TORCH_PYTHON, "-c", script), "[11, 20, 30, 31]\n" * 2)

    @needs_torch
    def test_pytorch_derivatives_raise(self):
        self.export(CASES / "outliers-five-percent", "pytorch", "--cases", 1)
        self.command(TORCH_PYTHON, self.folder / "pytorch/tests/test_operator.py",
                     "Operator.test_forward_mode_derivative_raises", "Operator.test_reverse_mode_derivative_raises")
