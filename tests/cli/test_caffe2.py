"""Import and export of Caffe2's operators."""
import re
from pathlib import Path
from typing import Any

import numpy as np

from harness import SAMPLES, Case
from protobuf import fields_of, message, varint

HASHING: dict[str, Any] = {"max_lengths": [3, 5], "salts": [-7, 2**62], "max_values": [11, 1000], "hash_into_int32": 1}
SEGMENTS: dict[str, Any] = {"num_segments": 7, "init_value": 2.0}
# The type, how many inputs and outputs, and every argument away from its default.
OPERATORS: list[tuple[str, int, int, dict[str, Any]]] = [
    ("Add", 2, 1, {"broadcast": 1, "axis": 1}),
    ("Mul", 2, 1, {"broadcast": 1, "axis": 2}),
    ("BatchGather", 2, 1, {"axis": 2, "wrap_indices": 1}),
    ("BatchMatMul", 2, 1, {"trans_a": 1, "trans_b": 1, "broadcast": 1}),
    ("Broadcast", 1, 1, {"shape": [4, 5, 6]}),
    ("Cast", 1, 1, {"to": 10}),
    ("Cast", 1, 1, {"to": b"FLOAT16"}),
    ("Clip", 1, 1, {"min": -0.25, "max": 6.0}),
    ("ClipRanges", 1, 1, {"max_length": 3}),
    ("ClipRangesGatherSigridHash", 2, 2, {"feature_indices": [4, 1], **HASHING}),
    ("ClipRangesGatherSigridHashV2", 2, 2, HASHING),
    ("Concat", 5, 2, {"axis": -3}),
    ("Concat", 1, 1, {"axis": 0}),
    ("ConcatAddMulReplaceNaNClip", 4, 2, {"clip_min": -1.5, "clip_max": 2.5}),
    ("GatherRanges", 2, 2, {}),
    ("ReplaceNaN", 1, 1, {"value": 3.0}),
    ("SigridHash", 1, 1, {"salt": -2**63, "maxValue": 97, "hashIntoInt32": 1}),
    ("Slice", 1, 1, {"starts": [0, 1, 0], "ends": [-1, -3, -1]}),
    ("LayersmithSlice", 1, 1, {"starts": [0, 1, -4], "ends": [-1, 3, -2], "steps": [2, 1, -1], "axes": [0, 2, 1],
                               "onnx_bounds": 1}),
    *[(f"UnsortedSegment{kind}", 2, 1, SEGMENTS) for kind in ("Sum", "Prod", "Min", "Max", "Mean")],
    ("MyOwn", 2, 2, {"k": 3, "rate": 2.0, "mode": b'a "<b>" & 12', "digits": b"12", "in": [7], "gains": [1.0, 0.5],
                     "names": [b"x,y", b"z"], "none": [], "global": -1, "odd name": b"\xff\n"}),
]


def argument(name: str, value: Any) -> bytes:
    items = value if isinstance(value, list) else [value]
    numbers = {float: 5, int: 6, bytes: 7} if isinstance(value, list) else {float: 2, int: 3, bytes: 4}
    return message((1, name), *[(numbers[type(item)], item) for item in items])


def operator(kind: str, inputs: int, outputs: int, arguments: dict[str, Any], prefix: str = "") -> bytes:
    return message(*[(1, f"{prefix}x{i}") for i in range(inputs)], *[(2, f"{prefix}y{i}") for i in range(outputs)],
                   (3, "the name"), (4, kind), *[(5, argument(*each)) for each in arguments.items()],
                   (6, message((1, 1), (2, 3))), (7, "CUDNN"))


class Caffe2Test(Case):
    def import_file(self, content: str | bytes, *flags: str, status: int = 0, name: str = "net.pb") -> Any:
        (self.folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return self.report("import", name, "--dir", "out", *flags, status=status)

    def exported(self, layer: str | Path, *flags: str) -> bytes:
        folder = self.folder / f"exported{len(list(self.folder.iterdir()))}"
        self.call("export", layer, "--to", "caffe2", "--dir", folder, *flags)
        return bytes(fields_of((folder / "predict_net.pb").read_bytes())[2][0])

    def test_every_argument_survives_a_round_trip(self) -> None:
        nodes = [operator(*each, prefix=f"n{i}/") for i, each in enumerate(OPERATORS)]
        layers = self.import_file(message(*[(2, node) for node in nodes]))["layers"]
        self.assertEqual([layer["known"] for layer in layers], [each[0] != "MyOwn" for each in OPERATORS])
        for node, layer in zip(nodes, layers):
            with self.subTest(layer["file"]):
                self.assertEqual(self.codes("check", layer["file"], status=0), [])
                self.assertEqual(self.exported(layer["file"]), node)
                # Without the node's own text, the arguments can only come from the parameters.
                if layer["known"] and b"FLOAT16" not in node:
                    xml = self.folder / layer["file"]
                    xml.write_text(re.sub("<Origin.*", "", xml.read_text()))
                    self.assertCountEqual(fields_of(self.exported(xml)).get(5, []), fields_of(node).get(5, []))

    def test_cast_wraps_integers_and_a_saturating_one_is_no_cast(self) -> None:
        np.save(self.folder / "x.npy", np.int32([300, -1, 200]))
        self.import_file(operator("Cast", 1, 1, {"to": 6}), "--input", "0=x.npy")
        self.call("export", "out/0-Cast", "--to", "caffe2", "--dir", "saturating", "--set", "wrap_integers=0")
        self.call("import", "saturating/predict_net.pb", "--dir", "again", "--input", "0=x.npy")
        for layer, expected in ("out/0-Cast", [44, 255, 200]), ("again/0-LayersmithCast", [255, 0, 200]):
            self.call("run", layer, "--output", "0=y.npy")
            self.assertEqual(np.load(self.folder / "y.npy").tolist(), expected)

    def test_export_writes_only_what_caffe2_accepts(self) -> None:
        def export_nodes(layer: str | Path, *settings: str) -> list[dict[int, list[Any]]]:
            self.call("export", layer, "--to", "caffe2", "--dir", "net", "--force", *(f"--set={s}" for s in settings))
            return [fields_of(node) for node in fields_of((self.folder / "net/predict_net.pb").read_bytes())[2]]

        # One sliced axis in each node, and as many starts as ends.
        first, second = export_nodes(SAMPLES / "slice", "starts=2,-5", "ends=9")
        self.assertEqual((first[5], second[5], second[1]),
                         ([argument("starts", [2, 0]), argument("ends", [9, -1])],
                          [argument("starts", [0, -5]), argument("ends", [-1, -1])], first[2]))
        [node] = export_nodes(SAMPLES / "slice", "starts=-5", "ends=-1", "axes=-1", "onnx_bounds=1")
        self.assertEqual(node[5], [argument("starts", [0, -6]), argument("ends", [-1, -2])])
        [node] = export_nodes(SAMPLES / "batch-gather", "axis=-2")
        self.assertEqual((node[4], node.get(5)), ([b"BatchGather"], None))
        self.import_file(operator("Concat", 2, 2, {"order": b"NCHW"}))
        [node] = export_nodes("out/0-Concat", "axis=0")
        self.assertEqual(node[5], [argument("axis", 0)])
        self.call("import", "/usr/share/libonnx-testdata/data/node/test_concat_1d_axis_0/model.onnx", "--dir", "onnx")
        [node] = export_nodes("onnx/0-Concat")
        self.assertEqual(len(node[2]), 2)

    def test_an_init_net_is_not_read_through_a_link_out_of_the_directory(self) -> None:
        (self.folder / "private.pb").write_bytes(message((2, operator("ConstantFill", 0, 1, {"value": 7.0}))))
        (self.folder / "model").mkdir()
        (self.folder / "model/init_net.pb").symlink_to("../private.pb")
        report = self.import_file(operator("Clip", 1, 1, {}), name="model/predict_net.pb", status=1)
        self.assertIn("outside the model's directory", report["diagnostics"][0]["message"])

    def test_export_writes_what_was_changed(self) -> None:
        self.import_file(message((2, operator("ConcatAddMulReplaceNaNClip", 3, 2, {"clip_min": 0.0})),
                                 (2, operator("Mine", 1, 1, {"k": 1, "names": [b"a"]}, "m"))))
        fused = self.exported("out/0-ConcatAddMulReplaceNaNClip", "--set", "clip_max=4")
        self.assertEqual(fields_of(fused)[5], [argument("clip_min", 0.0), argument("clip_max", 4.0)])
        mine = self.exported("out/1-Mine", "--set", "names=b,c")
        self.assertEqual(fields_of(mine)[5], [argument("k", 1), argument("names", [b"b", b"c"])])

    def test_a_text_net_gives_layers_that_run_anywhere(self) -> None:
        net = """op { output: "w" type: "GivenTensorFill" arg { name: "shape" ints: 3 }
                      arg { name: "values" floats: [1, 2, 3] } }
                 op { input: "x" input: "w" output: "x" type: "Mul" debug_info: "skipped"
                      arg { name: "broadcast" i: 1 } }
                 op { input: "x" output: "y" type: "Swish" arg { name: "beta" f: 0.1 } }"""
        report = self.import_file(net.replace("\n", "\r\n").encode("utf-16"), "--shape", "x=2,3", name="my nét.txt")
        self.assertEqual(
            [layer["file"] for layer in report["layers"]], ["out/1-Mul/layer.xml", "out/2-Swish/layer.xml"]
        )
        (self.folder / "out/1-Mul").rename(self.folder / "moved")
        np.save(self.folder / "x.npy", np.full((2, 3), 2, "f4"))
        self.call("run", "moved", "--input", "0=x.npy", "--output", "0=y.npy")
        np.testing.assert_array_equal(np.load(self.folder / "y.npy"), [[2, 4, 6]] * 2)
        self.assertEqual(self.report("run", "out/2-Swish")["outputs"][0]["shape"], [2, 3])
        self.assertIn('name="beta" value="0.1"', (self.folder / "out/2-Swish/layer.xml").read_text())
        self.assertIn("TODO", (self.folder / "out/2-Swish/kernel.cl").read_text())
        # The constant goes to an init net, and comes back from it.
        self.call("export", "moved", "--to", "caffe2", "--dir", "net")
        self.call("import", "net/predict_net.pbtxt", "--dir", "again")
        np.testing.assert_array_equal(np.load(self.folder / "again/0-Mul/data/b.npy"), [1, 2, 3])

    def test_a_new_layer_runs_whatever_its_names(self) -> None:
        self.import_file(operator(*OPERATORS[-1], prefix="gpu_0/*/"))
        self.assertEqual(len(self.report("run", "out/0-MyOwn")["outputs"]), 2)

    def test_a_fused_layer_brings_its_chain(self) -> None:
        self.import_file(operator("ClipRangesGatherSigridHashV2", 2, 2, HASHING))
        layer = self.folder / "out/0-ClipRangesGatherSigridHashV2"
        self.assertTrue((layer / "fused/sigrid-hash/layer.xml").exists())
        for xml in layer.glob("fused/*/layer.xml"):
            self.assertEqual(self.codes("check", xml, status=0), [])
        for file in layer.rglob("*.[chx]*"):
            self.assertNotIn('"../', file.read_text(), file)

    def test_packed_lists_and_unknown_fields(self) -> None:
        starts = message((1, "starts"), (6, varint(0) + varint(1)))
        self.import_file(message((1, "x"), (2, "y"), (4, "Slice"), (5, starts), (5, argument("ends", [-1, 3])),
                                 (99, "unknown")), "--shape", "0=2,4")
        self.assertEqual(self.report("check", "out/0-Slice")["outputs"][0]["shape"], [2, 2])

    def test_mistakes_are_named_and_placed(self) -> None:
        head = 'input: "a" output: "c"\n'
        for text, code, words in [
            (
                'input: "b" type: "BatchMatMul"\narg { name: "trans_a" f: 1 }',
                "argument-type",
                "'trans_a' must be an int",
            ),
            ('type: "ReplaceNaN"\narg { name: "value" i: 1 }', "argument-type", "'value' must be a float"),
            ('type: "Clip" arg { name: "min" f: 1 }\narg { name: "min" f: 2 }', "duplicate", "twice"),
            ('\ntype: "Add"', "argument-count", "2 inputs, not 1"),
            ('\ntype: "SigridHash"', "requirement", "positive"),
            ('\ntype: "Cast" arg { name: "to" i: 4 }', "unsupported-type", "'4'"),
            ('type: "Clip"\narg { name: "min" f: one }', "syntax", "one"),
        ]:
            with self.subTest(text):
                [error] = self.import_file(head + text, status=1)["diagnostics"]
                self.assertEqual((error["code"], error["line"]), (code, 3))
                self.assertIn(words, error["message"])
        for content in (b"", b"\x00\x01\x02", operator("Add", 2, 1, {})[:-3]):
            self.assertEqual(self.import_file(content, status=1)["diagnostics"][0]["code"], "bad-file")
        self.assertFalse((self.folder / "out").exists())

    def test_nodes_are_picked_and_nothing_is_overwritten(self) -> None:
        net = message((2, operator("Clip", 1, 1, {"mim": 1.0})), (2, operator("../Up", 1, 1, {})))
        self.assertEqual(self.import_file(net, "--node", "1")["layers"][0]["file"], "out/1-___Up/layer.xml")
        (self.folder / "out/1-___Up/kernel.cl").write_text("mine")
        self.assertEqual(self.import_file(net, status=1)["layers"], [])
        self.assertEqual((self.folder / "out/1-___Up/kernel.cl").read_text(), "mine")
        self.assertIn("did you mean 'min'", self.import_file(net, "--node", "Clip")["diagnostics"][0]["message"])
        self.import_file(net, "--node", "Conv", status=2)
