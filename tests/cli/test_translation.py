"""Kernels that mean something else in CUDA unless they are translated with care, on every device present."""
import shutil
from pathlib import Path

import numpy as np

from harness import Case

CASES = Path(__file__).parent / "translation"
EXPECTED = {
    "atom-or": [1], "char-signedness-aarch64": [-5] * 4, "fp-contract-off": [0],
    "local-macro-argument": [30, 20, 10, 0],
    "mixed-argument-types": [105, 1.25, 1.75, 1.25, 4, 0.84375], "mul-hi-narrow": [100, 5000, 45776],
    "normalize-range": [5e20, 0.6, 0.6], "vector-literal-macro": [1, 2, 3, 4]}


class Translation(Case):
    def list_devices(self, needs_half=False):
        return [device["id"] for device in self.report("devices")["devices"]
                if device["f16_arithmetic"] or not needs_half]

    def run_case(self, name, device, **inputs):
        flags = []
        for key, values in inputs.items():
            np.save(self.folder / f"{key}.npy", values)
            flags += ["--input", f"{key.lstrip('_')}={key}.npy"]
        report = self.report("run", CASES / name, "--device", device, "--output", "0=out.npy", *flags)
        self.assertEqual([found for found in report["diagnostics"] if found["code"] != "compile"], [])
        return np.load(self.folder / "out.npy")

    def test_every_device_gives_opencls_values(self):
        for device in self.list_devices():
            for name, expected in EXPECTED.items():
                with self.subTest(device=device, case=name):
                    np.testing.assert_allclose(self.run_case(name, device), expected, rtol=1e-6)

    def test_half_arithmetic_rounds_to_half(self):
        a, b = np.random.default_rng(1).standard_normal((2, 100)).astype("f2")
        for device in self.list_devices(needs_half=True) or self.skipTest("no device has half arithmetic"):
            np.testing.assert_array_equal(self.run_case("half-arithmetic", device, a=a, b=b), a + b)

    def test_simplegpu_layer_runs_in_f16(self):
        image, flow = np.arange(192, dtype="f2").reshape(1, 3, 8, 8), np.ones((1, 2, 8, 8), "f2")
        shifted = np.minimum(np.arange(8) + 1, 7)
        devices = [device for device in self.list_devices(needs_half=True) if device.startswith("opencl")]
        for device in devices or self.skipTest("no OpenCL device has half arithmetic"):
            np.testing.assert_array_equal(self.run_case("simplegpu-f16", device, _0=image, _1=flow),
                                          image[:, :, shifted][..., shifted])

    def test_arithmetic_on_bf16_names_the_macros_and_no_internal_type(self):
        layer = Path(shutil.copytree(CASES / "char-signedness-aarch64", self.folder / "layer"))
        (layer / "layer.xml").write_text((layer / "layer.xml").read_text().replace("i8", "bf16"))
        (layer / "kernel.cl").write_text("kernel void dequantize(global const INPUT0_TYPE* in, global float* out)"
                                         "{ *out = in[0] + in[1]; }")
        error = self.report("run", layer, status=1)["diagnostics"][0]
        self.assertNotIn("ls_", error["message"])
        self.assertIn("INPUT0_LOAD", " ".join(error["notes"]))

    def test_excluded_lines_and_half_export_to_cuda(self):
        for name in "inactive-half-branch", "half-arithmetic":
            codes = self.codes("export", CASES / name, "--to", "pytorch", "--dry-run", status=0)
            self.assertNotIn("portability", codes)

    def test_double_literal_is_a_warning_on_its_line(self):
        warning, = self.report("run", CASES / "double-literal")["diagnostics"]
        self.assertEqual((warning["code"], warning["severity"], warning["line"]), ("double-literal", "warning", 3))
