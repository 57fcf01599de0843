"""Exports layers, and runs what can run without a GPU. tests/export/sweep.py does so for every sample."""
import importlib
import json
import random
import shutil
import sys
import types
from pathlib import Path
from unittest import mock

import numpy as np

from export_harness import COPY, ExportCase
from harness import SAMPLES

LAYERS = Path(__file__).parents[1] / "export"


def expression(draw, depth):
    """An integer expression that is legal for every shape, and in which truncation and laziness matter."""
    if depth == 0:
        return draw.choice(["in.n", "in.c", "in.shape[-1]", "in.rank", "k", "taps[1]", "-3", "2", "7", "0"])
    a, b, c = (expression(draw, draw.randrange(depth)) for _ in range(3))
    divisor = f"({draw.choice('+-')}1 * (abs({b}) + 1))".replace("+1 *", "1 *")
    return draw.choice([
        f"({a} + {b})", f"({a} - {b} - {c})", f"({a} * {b})", f"({a} / {divisor})", f"({a} % {divisor})",
        f"({a} < {b} == {c} > 0)", f"(!{a} || {b} && {c})", f"({b} ? {a} / {b} : {c})", f"min({a}, {b}, taps)",
        f"ceil_div({a}, {divisor})", f"floor_div({a}, {divisor})", f"round_up({a}, {divisor})",
        f"int({a} / 2.5 + half(0.1) * {b})", f"sum(in.shape[1:] * {a} % 5)", f"product(filter(taps, taps > {a}))",
        f"next_power_of_2({a})", f"max(offsets(strides(in.shape))) - pow({a} % 3, 3)",
        f"sum(range(in.rank) > {a} ? broadcast(in.shape, 1) : repeat({b}, in.rank))", f"any(taps == {a})"])


class Export(ExportCase):
    def rules_in_python(self, inputs, *settings):
        """The package's rules, with a stand-in for the little of PyTorch that they touch."""
        torch = mock.Mock(SymFloat=float, sym_min=min, sym_max=max, sym_int=int, sym_float=float)
        package = types.ModuleType("exported")
        package.__path__ = [str(next(self.folder.glob("pytorch/*_layer")))]
        with mock.patch.dict(sys.modules, torch=torch, exported=package):
            operator = importlib.import_module("exported._layer").operator
            call = sys.modules["exported._call"].Call(operator.layer, [(torch.float32, s) for s in inputs], None, False)
            operator.rules(call, *settings)
        return call

    def test_expressions_mean_the_same_in_cpp_and_python(self):
        draw = random.Random(1)
        listed = ", ".join(expression(draw, 3) for _ in range(80))
        layer = self.write_layer(f"""
            <Input shape="2,3,5" rank="1.."/><Parameter name="k" value="-4"/><Parameter name="taps" value="1,-2,6"/>
            <Let name="values" value="{listed}"/><Output dim="80" type="i64"/>
            <Kernel source="kernel.cl"><Launch call="copy(values, out)" global="80"/></Kernel>""",
                                 COPY.replace("float", "long"))
        self.export(layer, "cpp", "--cases", 12)
        self.build_and_test()
        self.export(layer, "pytorch", "--cases", 1)
        for shape, k in ([7], 0), ([4, 0], 9), ([2, 3, 5], -4), ([1, 6, 2, 9, 3], -11):
            shapes = "0=" + ",".join(map(str, shape))
            wanted = self.report("eval", "values", layer, "--shape", shapes, "--set", f"k={k}")["values"][0]
            self.assertEqual(self.rules_in_python([shape], k, [1, -2, 6]).launches[0].arguments[0].items, wanted)

    def test_cpp_keeps_layouts_fills_and_activations_and_notices_a_wrong_result(self):
        self.export(LAYERS / "storage", "cpp", "--cases", 4)
        build = self.build_and_test()
        vectors = self.folder / "cpp/test/vectors.bin"
        vectors.write_bytes(bytes(8) + vectors.read_bytes())
        self.assertIn("differ", self.command(build / "test_opencl", vectors, status=1))

    def test_cpp_builds_without_warnings_with_the_system_compiler(self):
        self.export(LAYERS / "storage", "cpp", "--cases", 1)
        self.build_and_test("-DCMAKE_CXX_COMPILER=/usr/bin/g++")

    def test_awkward_names_stay_text(self):
        self.export(LAYERS / "awkward-names", "cpp", "--cases", 2)
        self.build_and_test()
        for name in self.export(LAYERS / "awkward-names", "pytorch", "--cases", 1)["files"]:
            if name.endswith(".py"):
                compile((self.folder / "pytorch" / name).read_bytes(), name, "exec")
        with self.assertRaisesRegex(ValueError, r'^It said "no" \\$'):
            self.rules_in_python([[1, 1, 0, 1]], 2, "", [1], 0.5, 0.0, "a", [0, 0, 0], True)

    def check_in_openvino_form(self, layer, shape, weights=None, flags=()):
        self.export(layer, "openvino", "--cases", 1)
        np.save(self.folder / "x.npy", np.random.default_rng(0).standard_normal(shape, dtype="f4"))
        np.save(self.folder / "w.npy", np.arange(shape[1], dtype="f4"))
        self.call("run", layer, "--input", "0=x.npy", "--output", "0=wanted.npy", *flags,
                  *(["--input", f"{weights}=w.npy"] if weights else []))
        self.call("run", "openvino/layer.xml", "--input", "0=x.npy", "--output", "0=got.npy", *flags,
                  *(["--input", "1=w.npy"] if weights else []))
        np.testing.assert_allclose(np.load(self.folder / "got.npy"), np.load(self.folder / "wanted.npy"), rtol=1e-6)

    def test_openvino_follows_other_shapes_and_attributes(self):
        self.check_in_openvino_form(SAMPLES / "rms-pool", (2, 3, 23, 41), flags=["--set", "stride=3"])

    def test_openvino_takes_local_memory_weights_and_any_grid(self):
        self.check_in_openvino_form(LAYERS / "row-sums", (3, 2, 9, 45), "scale", ["--set", "floor=-2.25"])

    def test_openvino_bakes_options_exactly_and_refuses_a_padded_view(self):
        layer = self.write_layer("""<Input shape="1,1,1,4" fill="0"/><Output dim="in.shape"/>
            <Option name="tiny" value="1.2345678e-9"/><Parameter name="eps" value="3e-8"/><Kernel source="kernel.cl">
            <Launch call="put(out, @tiny, eps)" global="out.size"/></Kernel>""",
                                 "kernel void put(global float* o, float a, float b) { o[get_global_id(0)] = a + b; }")
        notes = [each["message"] for each in self.export(layer, "openvino", "--cases", 1)["diagnostics"]]
        self.assertTrue(any("'eps' cannot be an attribute" in note for note in notes), notes)
        self.call("run", "openvino/layer.xml", "--output", "0=got.npy")
        self.assertEqual(np.load(self.folder / "got.npy").flat[0], np.float32(1.2345678e-9) + np.float32(3e-8))
        self.assertIn("view", self.call("run", "openvino/layer.xml", "--set", "padded_inputs=true", status=1).stderr)

    def test_the_report_names_the_place_and_nothing_is_written(self):
        kernel = '<Kernel source="kernel.cl"><Launch call="copy(in, out)" global="in.size"/>\n{}</Kernel>'
        for target, output, more, source, place in [
                ("openvino", "", '<Launch call="copy(in, out)" global="1"/>', COPY, ("layer.xml", 5)),
                ("openvino", 'fill="0"', "", COPY, ("layer.xml", 3)),
                ("openvino", 'type="i64"', "", COPY, ("layer.xml", 3)),
                ("cpp", 'fill="normal"', "", COPY, ("layer.xml", 3)),
                ("pytorch", "", "", COPY + "\n\nfloat sample(sampler_t sampler) { return 0; }", ("kernel.cl", 3))]:
            layer = self.write_layer(f'<Input shape="4"/>\n<Output dim="4" {output}/>\n' + kernel.format(more), source)
            found = self.export(layer, target, status=1)["diagnostics"][-1]
            self.assertEqual((found["code"], Path(found["file"]).name, found["line"]), ("portability", *place))
            self.assertFalse((self.folder / target).exists())
        self.assertIn("CUDA", self.export(layer, "cpp", "--cases", 1)["diagnostics"][0]["message"])

    def test_a_layer_that_fails_is_not_exported(self):
        faulty = Path(__file__).parent / "faults/no-bounds-check"
        self.assertIn("out-of-bounds", json.dumps(self.export(faulty, "cpp", status=1)))

    def test_a_layer_that_contradicts_its_reference_is_not_exported(self):
        wrong = Path(__file__).parent / "faults/wrong-on-odd-width"
        self.assertEqual([each["code"] for each in self.export(wrong, "cpp", status=1)["diagnostics"]], ["mismatch"])

    def test_replaces_nothing_unasked(self):
        layer = shutil.copytree(LAYERS / "row-sums", self.folder / "layer")
        self.assertTrue(self.export(layer, "openvino", "--cases", 1, "--dry-run")["files"])
        self.assertFalse((self.folder / "openvino").exists())
        (self.folder / "openvino").mkdir()
        (self.folder / "openvino/kernel.cl").write_text("mine")
        self.export(layer, "openvino", "--cases", 1, status=1)
        self.assertEqual([path.read_text() for path in (self.folder / "openvino").iterdir()], ["mine"])
        self.export(layer, "openvino", "--cases", 1, "--force")
        self.assertIn("sum_rows", (self.folder / "openvino/kernel.cl").read_text())
        self.call("export", layer, "--to", "openvino", "--dir", layer, "--force", "--cases", 1, status=1)
        self.assertEqual((layer / "layer.xml").read_text(), (LAYERS / "row-sums/layer.xml").read_text())

    def test_usage(self):
        self.call("export", SAMPLES / "edges", "--to", "rust", "--dir", "x", status=2)
        self.call("export", SAMPLES / "edges", "--to", "cpp", status=2)
