"""Import and export of ONNX nodes, on the ONNX project's own tests as Debian's libonnx-testdata has them."""
import os
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np

from harness import Case
from protobuf import fields_of, message, onnx_tensor

DATA = Path("/usr/share/libonnx-testdata/data")
# Every test of an operator that the library has, less those that it states it cannot compute.
KNOWN = re.compile(
    r"test_(add|mul|clip|concat|depthtospace|expand|gridsample|matmul|slice|softmax)(_|$)|test_gather_(\d|neg)"
    r"|test_cast_(?!.*STRING)|test_layer_normalization_(default_axis|2d_axis1|3d_axis2|4d_axis3|.*negative_1)"
    r"|test_resize_(upsample_scales_linear|downsample_scales_linear$)|test_Conv2d_depthwise|test_Softmax|test_Embedding"
    r"|test_operator_(add_|clip|concat2)")


def node_tests() -> list[Path]:
    return sorted(
        folder for folder in DATA.glob("*/test_*") if KNOWN.match(folder.name) and "expanded" not in folder.name
    )


def model(node: str, inputs: dict[str, list[int | str]], rest: str = "", opset: int = 13) -> str:
    described = "".join(
        f'input {{ name: "{name}" type {{ tensor_type {{ elem_type: 1 shape {{'
        + "".join(f"dim {{ dim_value: {dim} }}" if isinstance(dim, int) else f'dim {{ dim_param: "{dim}" }}'
                  for dim in shape) + "} } } }" for name, shape in inputs.items())
    return f"ir_version: 10\nopset_import {{ version: {opset} }}\ngraph {{ {node} {described} {rest} }}"


class OnnxTest(Case):
    def setUp(self) -> None:
        super().setUp()
        self.environment["POCL_WORK_GROUP_SPECIALIZATION"] = "0"

    def import_text(self, text: str, *flags: str, status: int = 0) -> Any:
        (self.folder / "model.pbtxt").write_text(text)
        return self.report("import", "model.pbtxt", "--dir", "out", *flags, status=status)

    def run_node_test(self, test: Path) -> None:
        """Imports it, runs it on its own inputs, and checks that export and import give the same layer again."""
        out = self.folder / test.parent.name / test.name
        [layer] = self.report("import", test / "model.onnx", "--dir", out)["layers"]
        self.assertTrue(layer["known"], test)
        self.call("run", layer["file"], "--output", f"0={out}/y.pb")
        actual, expected = (
            onnx_tensor(file.read_bytes()) for file in (out / "y.pb", test / "test_data_set_0/output_0.pb")
        )
        self.assertEqual((actual.shape, actual.dtype), (expected.shape, expected.dtype), test)
        rtol = 1e-3  # ONNX's own
        if test.name.endswith("to_BFLOAT16"):  # the stored values were truncated, where the layer rounds
            rtol = 2**-7
            actual, expected = ((bits.astype("u4") << 16).view("f4") for bits in (actual, expected))
        np.testing.assert_allclose(actual, expected, rtol=rtol, atol=1e-6, err_msg=test.name)

        self.call("export", layer["file"], "--to", "onnx", "--dir", out / "exported")
        [again] = self.report("import", out / "exported/model.onnx", "--dir", out / "again")["layers"]
        parameters = [re.findall("<Parameter.*", Path(each["file"]).read_text()) for each in (layer, again)]
        # Export counts a Slice's axes from the front, and has no legacy broadcasting.
        if not re.match("test_slice|test_operator_add", test.name):
            self.assertEqual(*parameters, test)

    def test_the_node_tests_pass(self) -> None:
        tests = node_tests()
        self.assertGreater(len(tests), 90)
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            for test, done in [(test, pool.submit(self.run_node_test, test)) for test in tests]:
                with self.subTest(test.name):
                    done.result()

    def test_tensors_are_inputs_and_expectations(self) -> None:
        data = DATA / "node/test_add_bcast/test_data_set_0"
        self.call("import", DATA / "node/test_add/model.onnx", "--dir", "out")
        self.call("verify", "out/0-Add", "--input", f"0={data}/input_0.pb", "--input", f"1={data}/input_1.pb",
                  "--expect", f"0={data}/output_0.pb")
        for content in (b"", (data / "input_0.pb").read_bytes()[:-9], message((1, 2**30), (2, 1), (9, "1234"))):
            (self.folder / "bad.pb").write_bytes(content)
            self.assertEqual(self.codes("check", "out/0-Add", "--input", "0=bad.pb", status=1), ["bad-file"])

    def test_a_whole_network_keeps_its_shapes_and_constants(self) -> None:
        (self.folder / "weights.bin").write_bytes(b"skip" + np.arange(36, dtype="f4").tobytes())
        text = model(
            """node { op_type: "Conv" input: ["x", "w"] output: "a" attribute { name: "strides" ints: [2, 2] } }
                        node { op_type: "Mish" domain: "com.acme" input: "a" output: "b" name: "mish 1"
                               attribute { name: "gain" type: FLOAT f: 2 } }
                        node { op_type: "Constant" output: "c" attribute { name: "value_float" type: FLOAT f: 3 } }
                        node { op_type: "Mul" input: ["b", "c"] output: "y" }""",
            {"x": ["batch", 2, 9, 9]},
            """initializer { name: "w" dims: [2, 2, 3, 3] data_type: 1 data_location: EXTERNAL
                                      external_data { key: "location" value: "weights.bin" }
                                      external_data { key: "offset" value: "4" } }""",
            opset=21,
        )
        layers = self.import_text(text, "--shape", "x=5,2,9,9")["layers"]
        self.assertEqual([(layer["node"], layer["known"]) for layer in layers], [(0, False), (1, False), (3, True)])
        self.assertEqual(
            [self.report("check", layer["file"])["outputs"][0]["shape"] for layer in layers], [[5, 2, 4, 4]] * 3
        )
        np.testing.assert_array_equal(np.load(self.folder / "out/0-Conv/data/w.npy").ravel(), np.arange(36))
        self.call("export", "out/1-Mish", "--to", "onnx", "--dir", "mish", "--set", "gain=0.5")
        node = fields_of(fields_of(fields_of((self.folder / "mish/model.onnx").read_bytes())[7][0])[1][0])
        self.assertEqual(
            (node[3], node[4], node[7], fields_of(node[5][0])[2]), ([b"mish 1"], [b"Mish"], [b"com.acme"], [0.5])
        )

    def test_data_outside_the_models_directory_is_never_read(self) -> None:
        directory, private = self.folder / "model", self.folder / "model-private"
        (directory / "blobs").mkdir(parents=True)
        private.mkdir()
        for file in directory / "blobs/w.bin", private / "w.bin":
            file.write_bytes(np.float32([1, 2]).tobytes())
        (private / "input_0.pb").write_bytes(message((1, 2), (2, 1), (9, np.float32([3, 4]).tobytes())))
        for name, target in [("file", private / "w.bin"), ("directory", "../model-private"), ("chain", "file"),
                             ("test_data_set_0", private), ("inside", "blobs/w.bin"), ("../alias", directory)]:
            (directory / name).symlink_to(target)

        def import_with_location(location: str, status: int) -> Any:
            (directory / "model.pbtxt").write_text(model(
                'node { op_type: "Add" input: ["x", "w"] output: "y" }', {"x": [2]},
                f"""initializer {{ name: "w" dims: 2 data_type: 1 data_location: EXTERNAL
                                   external_data {{ key: "location" value: "{location}" }} }}"""))
            return self.report("import", "alias/model.pbtxt", "--dir", "out", status=status)

        for location in ("file", "chain", "directory/w.bin", "directory/../model-private/w.bin",
                         "../model-private/w.bin", f"{private}/w.bin", f"{directory}/blobs/w.bin"):
            with self.subTest(location):
                [error] = import_with_location(location, status=1)["diagnostics"]
                self.assertIn("outside the model's directory", error["message"])
                self.assertFalse((self.folder / "out").exists())
        import_with_location("inside", status=0)
        self.assertEqual([file.name for file in (self.folder / "out/0-Add/data").iterdir()], ["b.npy"])

    def test_inference_goes_on_past_what_it_does_not_know(self) -> None:
        text = model("""node { op_type: "Gelu" input: "x" output: "a" }
                        node { op_type: "ReduceMean" input: ["a", "axes"] output: "b" }
                        node { op_type: "Flatten" input: "b" output: "y" }""", {"x": [2, 3, 5]},
                     'initializer { name: "axes" dims: 1 data_type: 7 int64_data: -1 }', opset=20)
        self.import_text(text)
        self.assertEqual(self.report("check", "out/2-Flatten")["outputs"][0]["shape"], [2, 3])

    def test_what_the_library_cannot_compute_is_a_new_layer(self) -> None:
        for name in (
            "resize_upsample_scales_cubic",
            "resize_downsample_scales_linear_align_corners",
            "conv_with_autopad_same",
            "layer_normalization_4d_axis1",
        ):
            report = self.report("import", DATA / f"node/test_{name}/model.onnx", "--dir", name)
            self.assertEqual(report["layers"][0]["known"], name.startswith("conv"), name)  # one channel is depthwise
            self.call("check", report["layers"][0]["file"])

    def result_of(self, node: str, x: Any, rest: str = "", opset: int = 13) -> Any:
        np.save(self.folder / "x.npy", x)
        text = model(f'node {{ output: "y" {node} }}', {"x": list(x.shape)}, rest, opset)
        [layer] = self.import_text(text, "--input", "x=x.npy")["layers"]
        self.assertTrue(layer["known"])
        self.call("run", layer["file"], "--output", "0=y.npy")
        return np.load(self.folder / "y.npy")

    def test_cast_wraps_integers(self) -> None:
        node = 'op_type: "Cast" input: "x" attribute { name: "to" type: INT i: 2 }'
        self.assertEqual(self.result_of(node, np.array([300, -1, 200], "i4")).tolist(), [44, 255, 200])

    def test_clip_keeps_a_large_integer_bound(self) -> None:
        bound = 'initializer { name: "high" data_type: 6 int32_data: 123456789 }'
        clipped = self.result_of('op_type: "Clip" input: ["x", "", "high"]', np.array([5, 2**30], "i4"), bound)
        self.assertEqual(clipped.tolist(), [5, 123456789])

    def test_resize_takes_axes(self) -> None:
        node = """op_type: "Resize" input: ["x", "", "", "sizes"] attribute { name: "mode" type: STRING s: "linear" }
                  attribute { name: "axes" type: INTS ints: [3, 2] }"""
        sizes = 'initializer { name: "sizes" dims: 2 data_type: 7 int64_data: [9, 4] }'
        self.assertEqual(self.result_of(node, np.ones((1, 2, 5, 7), "f4"), sizes, 21).shape, (1, 2, 4, 9))

    def test_mistakes_are_named(self) -> None:
        x: dict[str, list[int | str]] = {"x": [1, 2, 4, 4]}
        outside = ('initializer { name: "w" data_type: 1 data_location: EXTERNAL '
                   'external_data { key: "location" value: "../w" } }')
        for node, rest, words in [
            ('op_type: "Concat" input: "x" attribute { name: "axis" type: FLOAT f: 1 }', "", "must be an integer"),
            ('op_type: "Concat" input: "x"', "", "needs 'axis'"),
            ('op_type: "Add" input: ["x", "nowhere"]', "", "gives 'nowhere'"),
            ('op_type: "Cast" input: "x" attribute { name: "to" type: INT i: 8 }', "", "strings"),
            ('op_type: "Add" input: ["x", "w"]', outside, "outside the model's directory"),
            (
                'op_type: "Add" input: ["x", "w"]',
                'initializer { name: "w" dims: 4 data_type: 1 float_data: 1 }',
                "needs 16",
            ),
            # The ONNX library's own shape inference divides by this stride.
            (
                'op_type: "Conv" input: ["x", "w"] attribute { name: "group" type: INT i: 2 } '
                'attribute { name: "strides" type: INTS ints: [0, 0] }',
                'initializer { name: "w" dims: [2, 1, 1, 1] data_type: 1 float_data: [1, 2] }',
                "1 or more",
            ),
        ]:
            with self.subTest(node):
                report = self.import_text(model(f'node {{ {node} output: "y" }}', x, rest), status=1)
                self.assertIn(words, report["diagnostics"][-1]["message"])
        (self.folder / "cut.onnx").write_bytes((DATA / "node/test_add/model.onnx").read_bytes()[:40])
        self.assertEqual(self.codes("import", "cut.onnx", "--dir", "out", status=1), ["bad-file"])
        self.assertFalse((self.folder / "out").exists())
