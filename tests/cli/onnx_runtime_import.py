"""Imported nodes against ONNX Runtime, on sizes other than the example's. test_onnx_runtime.py runs this module."""
import numpy as np
import onnx
from numpy.typing import NDArray

from onnx_node_generators import GENERATORS, INT64_MAX, RandomNode, generate_floats
from onnx_runtime_harness import DATA_DIRECTORY, ROUND_COUNT, SEED, OnnxRuntimeCase, assert_outputs_match, run_model


class ImportTest(OnnxRuntimeCase):
    def setUp(self) -> None:
        super().setUp()
        self.random = np.random.default_rng(SEED)

    def check_random_node(self, operator: str, index: int) -> None:
        node = GENERATORS[operator](np.random.default_rng([SEED, index, *operator.encode()]))
        model, example = node.make_model(operator), node.generate_inputs()
        if operator == "Resize":
            example = [np.zeros((2, 3, 32, 32), np.float32)]
        layer = self.import_model(model, *self.save_inputs(example))
        for _ in range(3):
            inputs = node.generate_inputs()
            flags, expected = self.save_inputs(inputs), run_model(model, inputs)
            description = f"{node}, shapes {[x.shape for x in inputs]}"
            assert_outputs_match(self.run_layer(layer, *flags), expected, description)
        exported = self.export_layer(layer, *flags)
        self.assertEqual([(each.op_type, each.domain) for each in exported.graph.node], [(operator, "")], description)
        assert_outputs_match(run_model(exported, inputs), expected, "exported " + description)

    def test_random_nodes_match_at_other_sizes_and_after_export(self) -> None:
        counts = dict.fromkeys(GENERATORS, 3) | {"Slice": 12, "Resize": 10, "Conv": 5, "Expand": 5, "Clip": 5}
        self.check_in_parallel(self.check_random_node, [(operator, index) for operator, count in counts.items()
                                                        for index in range(count * ROUND_COUNT)])

    def test_bounds_padding_and_scales_are_not_fixed_at_the_example(self) -> None:
        for name, input_shape, output_shape in [
            ("slice-first-row", (8, 4), (1, 4)), ("slice-drop-first-row", (8, 4), (7, 4)),
            ("slice-truncate", (1, 600), (1, 512)), ("conv-same-open", (1, 2, 33, 33), (1, 2, 17, 17)),
            ("resize-ratio", (1, 1, 480, 600), (1, 1, 224, 224)),
        ]:
            with self.subTest(name):
                model, x = onnx.load(DATA_DIRECTORY / f"onnx/{name}.onnx"), generate_floats(self.random, input_shape)
                actual = self.run_layer(self.import_model(model), *self.save_inputs([x]))
                self.assertEqual(actual.shape, output_shape)
                assert_outputs_match(actual, run_model(model, [x]))

    def import_node(self, operator: str, opset: int, example: list[NDArray], *constants: NDArray | None,
                    **attributes: object) -> tuple:
        model = RandomNode(opset, lambda: example, list(constants), attributes).make_model(operator)
        return model, self.import_model(model, *self.save_inputs(example))

    def test_resize_rounds_sizes_as_onnx_runtime_does(self) -> None:
        for _ in range(20 * ROUND_COUNT):
            input_size, output_size = self.random.integers(2, 3000, 2)
            x = np.zeros((1, 1, 1, input_size), np.float32)
            model, layer = self.import_node("Resize", 17, [x], None, np.float32([1, 1, 1, output_size / input_size]),
                                            mode="linear")
            self.assertEqual(self.report("check", layer)["outputs"][0]["shape"], list(run_model(model, [x]).shape))

    def test_inputs_that_the_layer_cannot_compute_are_refused(self) -> None:
        ones = np.ones((1, 3, 1, 1), np.float32)
        for operator, (_, layer), shapes in [
            ("Softmax", self.import_node("Softmax", 11, [ones]), ["1,3,2,2"]),
            ("LayerNormalization",
             self.import_node("LayerNormalization", 17, [ones], np.ones(3, np.float32), axis=1), ["1,3,2,2"]),
            ("Resize", self.import_node("Resize", 17, [ones], None, None, np.int64([1, 3, 4, 4]), mode="linear"),
             ["2,3,2,2"]),
            ("MatMul", self.import_node("MatMul", 17, [ones, ones]), ["4", "4"]),
        ]:
            with self.subTest(operator):
                flags = [f"--shape={index}={shape}" for index, shape in enumerate(shapes)]
                [error] = self.report("check", layer, *flags, status=1)["diagnostics"]
                self.assertEqual(error["code"], "requirement")
                self.assertIn(f"The imported {operator}", error["message"])

    def test_an_omitted_bias_is_zero_at_any_width(self) -> None:
        model, layer = self.import_node("LayerNormalization", 17, [generate_floats(self.random, 4)] * 2)
        inputs = [generate_floats(self.random, 9) for _ in range(2)]
        assert_outputs_match(self.run_layer(layer, *self.save_inputs(inputs, [0, "weight"])), run_model(model, inputs))

    def test_the_definition_holds_where_onnx_runtime_departs_from_it(self) -> None:
        """The exported node must still give the layer's values in ONNX Runtime."""
        x, tap = np.arange(10, dtype=np.float32).reshape(1, 1, 1, 10), np.ones((1, 1, 1, 1), np.float32)
        for (_, layer), expected in [
            (self.import_node("Conv", 17, [x], tap, auto_pad="SAME_UPPER", strides=[1, 5]), [0, 5]),
            (self.import_node("Conv", 17, [x], tap.repeat(2, 3), auto_pad="SAME_LOWER", dilations=[1, 3]),
             [1, 2, 3, 5, 7, 9, 11, 13, 15, 7]),
            (self.import_node("Slice", 17, [x], *np.int64([[5], [INT64_MAX], [3], [-1]])), []),
        ]:
            self.assertEqual(self.run_layer(layer).ravel().tolist(), expected)
            self.assertEqual(run_model(self.export_layer(layer), [x]).ravel().tolist(), expected)
