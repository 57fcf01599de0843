"""Exported nodes against ONNX's checker and ONNX Runtime. test_onnx_runtime.py runs this module."""
import re
import shutil
from pathlib import Path

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import helper
from onnxruntime.capi import onnxruntime_pybind11_state as onnxruntime_errors

import library
from harness import SAMPLES
from onnx_node_generators import choose
from onnx_runtime_harness import DATA_DIRECTORY, ROUND_COUNT, SEED, OnnxRuntimeCase, assert_outputs_match, run_model

# Each library layer that is an ONNX operator, with small shapes for its inputs.
LAYERS = {
    "add": ("Add", "3,5 5"), "mul": ("Mul", "3,5 3,1"), "cast": ("Cast", "3,5"), "clip": ("Clip", "3,5"),
    "clip-between": ("Clip", "3,5"), "concat": ("Concat", "3,5 3,2"), "depthwise-conv": ("Conv", "1,2,7,9"),
    "pixel-shuffle": ("DepthToSpace", "1,8,3,5"), "broadcast": ("Expand", "3,1,24"),
    "batch-gather": ("Gather", "3,5 4"), "grid-sample": ("GridSample", "1,2,7,9 1,3,5,2"),
    "layer-norm": ("LayerNormalization", "3,9"), "batch-matmul": ("MatMul", "3,5 5,2"),
    "bilinear-upsample": ("Resize", "1,2,3,5"), "slice": ("Slice", "3,5"), "softmax": ("Softmax", "3,5"),
}


def make_flags(shapes: str, settings: str = "") -> list[str]:
    return ([f"--shape={index}={shape}" for index, shape in enumerate(shapes.split())]
            + [f"--set={setting}" for setting in settings.split()])


def generate_input(random: np.random.Generator, info: onnx.ValueInfoProto) -> NDArray:
    dtype = helper.tensor_dtype_to_np_dtype(info.type.tensor_type.elem_type)
    shape = [dim.dim_value for dim in info.type.tensor_type.shape.dim]
    values = random.standard_normal(shape) if dtype.kind == "f" else random.integers(0, 5, shape)
    return np.asarray(values).astype(dtype)


class ExportTest(OnnxRuntimeCase):
    def setUp(self) -> None:
        super().setUp()
        self.random = np.random.default_rng(SEED)

    def compare_export(self, layer: Path, *flags: str) -> onnx.ModelProto:
        """The model must have standard operators only, and give the layer's values."""
        model = self.export_layer(layer, *flags)
        self.assertEqual({node.domain for node in model.graph.node}, {""})
        inputs = [generate_input(np.random.default_rng([SEED, index]), info)
                  for index, info in enumerate(model.graph.input)]
        names = [info.name if info.name in ("weight", "bias") else index
                 for index, info in enumerate(model.graph.input)]
        assert_outputs_match(run_model(model, inputs), self.run_layer(layer, *flags, *self.save_inputs(inputs, names)))
        return model

    def copy_with_origin(self, name: str, opset: int) -> Path:
        """A copy of the library layer, as if it had been imported at that opset."""
        directory = self.make_directory()
        shutil.copytree(SAMPLES / name, directory / name)
        for shared in "common", "landscape":
            (directory / shared).symlink_to(SAMPLES / shared)
        (directory / name / "node.pbtxt").write_text(
            f'ir_version: 8 opset_import {{ version: {opset} }}\n'
            f'graph {{ node {{ op_type: "{LAYERS[name][0]}" output: "y" }} }}')
        layer = directory / name / "layer.xml"
        layer.write_text(layer.read_text().replace("</Layer>", '<Origin source="node.pbtxt"/></Layer>'))
        return layer

    def check_every_type(self, name: str, opset: int) -> None:
        operator, shapes = LAYERS[name]
        layer, schema = self.copy_with_origin(name, opset), onnx.defs.get_schema(operator, 17)
        for element_type in library.types_of(SAMPLES / name):
            [node] = self.export_layer(layer, "--type", element_type, *make_flags(shapes)).graph.node
            is_standard = element_type != "bf16" or "tensor(bfloat16)" in schema.inputs[0].types
            self.assertEqual((node.op_type, node.domain) == (operator, ""), is_standard, element_type)

    def test_every_operator_type_and_opset_passes_the_checker(self) -> None:
        schemas = onnx.defs.get_all_schemas_with_history()
        self.check_in_parallel(self.check_every_type, [
            (name, opset) for name, (operator, _) in LAYERS.items()
            for opset in sorted({min(max(schema.since_version, 6), 21) for schema in schemas if schema.name == operator}
                                | {7})])

    def check_values(self, name: str, element_type: str, opset: int) -> None:
        layer, settings = self.copy_with_origin(name, opset), {"clip": "min=1 max=3", "slice": "starts=1"}.get(name, "")
        try:
            self.compare_export(layer, "--type", element_type, *make_flags(LAYERS[name][1], settings))
        except onnxruntime_errors.NotImplemented:
            # ONNX Runtime lacks kernels for some of ONNX's types. That must not be due to the opset.
            with self.assertRaises(onnxruntime_errors.NotImplemented):
                self.compare_export(SAMPLES / name, "--type", element_type, *make_flags(LAYERS[name][1], settings))
            self.assertNotEqual(element_type, "f32")

    def test_onnx_runtime_gives_the_layers_values(self) -> None:
        cases = []
        for name in LAYERS:
            first, *others = (each for each in library.types_of(SAMPLES / name) if each != "bf16")  # NumPy lacks it
            for element_type in [first, *self.random.permutation(others)[:ROUND_COUNT].tolist()]:
                cases.append((name, element_type, int(self.random.integers(6, 18))))
        self.check_in_parallel(self.check_values, cases)

    def test_parameters_that_need_another_form(self) -> None:
        self.check_in_parallel(lambda name, *flags: self.compare_export(SAMPLES / name, *make_flags(*flags)), [
            ("add", "2,6,7,5 1,7,1", "broadcast=1"), ("add", "2,5,5,5 5,5", "broadcast=1 axis=1"),
            ("mul", "4,4 4,1,", "broadcast=1 axis=1"), ("mul", "6 1,1,1", "broadcast=1"),
            ("clip-between", "3,5 1 1"), ("clip-between", "3,5 1", "given=max"),
            ("bilinear-upsample", "1,1,10,30", "scale_factor=0.7,0.7"),
            ("bilinear-upsample", "1,1,10,75", "scale_factor=0.7,0.37333333"),
            ("bilinear-upsample", "1,1,10,75", "scale_factor=0.7,0.37333333 float32_scale=1"),
            ("bilinear-upsample", "1,1,10,9", "scale_factor=1,1.7 size=23,0"),
            ("bilinear-upsample", "1,1,10,9", "scale_factor=0.7,1.7 align_corners=1"),
            ("slice", "4,9", "starts=0,2 ends=-5,-2 steps=-1,-2"), ("slice", "4,9", "starts=2 steps=-3 axes=-1"),
        ])

    def test_random_resize_scales(self) -> None:
        for _ in range(10 * ROUND_COUNT):
            size, scale = choose(self.random, 10, 30, 90, 100, 600), self.random.integers(11, 30) / 10
            flags = make_flags(f"1,1,{size},{size}", f"scale_factor={scale},{1 / scale}")
            output = run_model(self.export_layer(SAMPLES / "bilinear-upsample", *flags),
                               [np.zeros((1, 1, size, size), np.float32)])
            report = self.report("check", SAMPLES / "bilinear-upsample", *flags)
            self.assertEqual(list(output.shape), report["outputs"][0]["shape"])

    def test_clip_bounds_are_those_that_the_kernel_applies(self) -> None:
        for x, settings in [(np.float16([-np.inf, np.inf]), "min=-1e6 max=1e6"),
                            (np.int32([0, 2**30]), "min=16777217 max=123456789")]:
            flags = self.save_inputs([x]) + make_flags("", settings)
            np.testing.assert_array_equal(run_model(self.export_layer(SAMPLES / "clip", *flags), [x]),
                                          self.run_layer(SAMPLES / "clip", *flags))

    def test_crossed_clip_bounds_get_an_opset_that_takes_them(self) -> None:
        self.compare_export(self.copy_with_origin("clip", 7), *make_flags("3,5", "min=3 max=2"))

    def test_layers_stored_by_the_first_release_export_as_standard_operators(self) -> None:
        shutil.unpack_archive(DATA_DIRECTORY / "imported-by-first-release.tar.gz", self.folder / "released")
        layers = sorted((self.folder / "released").glob("*/layer.xml"))
        self.assertEqual(len(layers), 6)
        self.check_in_parallel(self.compare_export, [(layer,) for layer in layers])
        inputs, layer = [np.float32([np.inf, -np.inf]), np.zeros((), np.float32)], self.folder / "released/clip"
        flags = self.save_inputs(inputs)
        assert_outputs_match(run_model(self.export_layer(layer, *flags), inputs), self.run_layer(layer, *flags))

    def test_custom_nodes_pass_the_checker(self) -> None:
        for layer in SAMPLES.glob("*/layer.xml"):
            if layer.parent.name not in LAYERS and re.match("<Layer", layer.read_text()):
                with self.subTest(layer.parent.name):
                    self.assertEqual(self.export_layer(layer).graph.node[0].domain, "layersmith")
