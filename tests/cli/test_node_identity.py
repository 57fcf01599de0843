"""A layer exports as a standard operator only if it computes that operator."""
import shutil
import subprocess
import tempfile
from pathlib import Path

import library
from harness import PROGRAM, SAMPLES, Case
from protobuf import fields_of

DATA_DIRECTORY = Path(__file__).resolve().parent / "data"


class NodeIdentityTest(Case):
    def export_node(self, layer: Path, target: str, *flags: str) -> str:
        """Returns the last node's type, after its domain if it has one."""
        directory = Path(tempfile.mkdtemp(dir=self.folder))
        self.call("export", layer, "--to", target, "--dir", directory, *flags)
        if target == "caffe2":
            return fields_of(fields_of((directory / "predict_net.pb").read_bytes())[2][-1])[4][0].decode()
        node = fields_of(fields_of(fields_of((directory / "model.onnx").read_bytes())[7][0])[1][-1])
        return b"::".join(node.get(7, []) + node[4]).decode()

    def copy_with_edit(self, name: str, file: str, old: str, new: str) -> Path:
        directory = Path(tempfile.mkdtemp(dir=self.folder))
        for each in name, "common", "landscape":
            shutil.copytree(SAMPLES / each, directory / each)
        path = directory / name / file
        self.assertIn(old, path.read_text())
        path.write_text(path.read_text().replace(old, new))
        return directory / name

    def test_an_edit_to_the_definition_gives_a_custom_node(self) -> None:
        norm, reference = "layer_norm.cl", "<Reference"
        for edit in [
            ("layer-norm", norm, "per_channel + eps", "per_channel + 2 * eps"),
            ("layer-norm", norm, "+ shift.at[i]", "+ (step == 70000 ? 0 : shift.at[i])"),
            ("layer-norm", norm, "#define STEP(k)", "#define STEP (k)"),
            ("layer-norm", norm, "++k", "+ +k"),
            ("layer-norm", "layer.xml", "max(channels, 1)", "max(channels - (channels > 5000), 1)"),
            ("layer-norm", "layer.xml", '<Kernel ', '<Kernel flags="-Drsqrt=sqrt" '),
            ("softmax", "../common/teams.h", "fmax(a.of[i], b.of[i])", "fmin(a.of[i], b.of[i])"),
            ("softmax", "layer.xml", "1 / @temperature", "(length > 999 ? 2 : 1) / @temperature"),
            ("softmax", "layer.xml", reference, '<Activation type="relu"/>' + reference),
            ("softmax", "layer.xml", 'value="1" min="0.1"', 'value="2" tune="1,2" min="0.1"'),
            ("softmax", "layer.xml", "<Kernel ", '<Kernel if="length == 7" source="../common/copy_view.cl">'
                                                 '<Launch call="copy_view()" global="1"/></Kernel><Kernel '),
            ("batch-matmul", "dots.cl", "+=", "-="),  # the example runs the other kernel
            ("grid-sample", "layer.xml", "bilinear,nearest", "nearest,bilinear"),
            ("add", "layer.xml", reference, '<Parameter name="false" value="1"/>' + reference),
        ]:
            with self.subTest(edit):
                self.assertRegex(self.export_node(self.copy_with_edit(*edit), "onnx"), "^layersmith::Custom")
        layer = self.copy_with_edit("add", "layer.xml", '"MULTIPLIES" value="false"', '"MULTIPLIES" value="true"')
        self.assertEqual(self.export_node(layer, "caffe2"), "CustomAdd")
        [warning] = self.report("export", layer, "--to", "onnx", "--dry-run")["diagnostics"]
        self.assertIn("differ from those of the library's Add", warning["message"])

    def test_an_edit_to_examples_comments_or_spacing_keeps_the_standard_operator(self) -> None:
        for operator, *edit in [
            ("Softmax", "softmax", "softmax.cl", ";\n", " ; /* a comment */\r\n"),
            ("Softmax", "softmax", "layer.xml", 'shape="36,64"', 'shape="2,3,5" fill="uniform(0, 1)"'),
            ("Softmax", "softmax", "layer.xml", 'value="128"', 'value="64"'),
            ("Softmax", "softmax", "layer.xml", "inner == 1", "inner==1"),
            ("Softmax", "softmax", "layer.xml", "<Scratch", '<Require test="length > 1"/><Scratch'),
            ("Cast", "cast", "layer.xml", 'value="FLOAT"', 'value="double"'),
        ]:
            with self.subTest(edit):
                self.assertEqual(self.export_node(self.copy_with_edit(*edit), "onnx"), operator)

    def test_an_edit_to_the_library_itself_gives_a_custom_node(self) -> None:
        edited = self.copy_with_edit("softmax", "layer.xml", "1 / @temperature", "2 / @temperature")
        (self.folder / "share/layersmith").mkdir(parents=True)
        (self.folder / "share/layersmith/samples").symlink_to(edited.parent)
        (self.folder / "bin").mkdir()
        program = shutil.copy(PROGRAM, self.folder / "bin")
        process = subprocess.run([program, "export", edited, "--to", "onnx", "--dry-run"], capture_output=True)
        self.assertIn(b"custom operator CustomSoftmax", process.stdout + process.stderr)

    def test_an_imported_copy_of_each_library_layer_exports_as_the_original_does(self) -> None:
        for layer in library.layers():
            with self.subTest(layer.name):
                report = self.report("export", layer, "--to", "onnx", "--dir", layer.name)
                self.assertNotIn("digest", str(report["diagnostics"]), "add it to resources/export/library-digests.txt")
                [imported] = self.report("import", f"{layer.name}/model.onnx", "--dir", layer.name)["layers"]
                operator = self.export_node(layer, "onnx")
                self.assertNotIn("Custom", operator)
                self.assertEqual(self.export_node(self.folder / imported["file"], "onnx"), operator)

    def test_a_name_alone_does_not_make_a_standard_operator(self) -> None:
        layer = Path(shutil.copytree(DATA_DIRECTORY / "add-scaled", self.folder / "layer")) / "layer.xml"
        text = layer.read_text()
        for name, onnx_type, caffe2_type in [("Add", "CustomAdd", "CustomAdd"), ("Sub", "Sub", "CustomSub"),
                                             ("LayersmithAdd", "LayersmithAdd", "CustomLayersmithAdd"),
                                             ("AddScaled", "AddScaled", "AddScaled")]:
            layer.write_text(text.replace('"Add"', f'"{name}"'))
            self.assertEqual([self.export_node(layer, target) for target in ("onnx", "caffe2")],
                             ["layersmith::" + onnx_type, caffe2_type])
        self.assertEqual(self.export_node(SAMPLES / "softmax", "caffe2"), "CustomSoftmax")

    def test_a_new_layer_does_not_export_as_the_standard_operator_that_it_came_from(self) -> None:
        node_tests = Path("/usr/share/libonnx-testdata/data/node")
        for name, expected in [("test_relu", "Relu"), ("test_layer_normalization_4d_axis1", "LayerNormalization"),
                               ("test_if", "If")]:
            [layer] = self.report("import", node_tests / name / "model.onnx", "--dir", name)["layers"]
            self.assertEqual(self.export_node(layer["file"], "onnx"), "layersmith::" + expected)
        (self.folder / "net.pbtxt").write_text('op { input: "x" output: "y" type: "Relu" }')
        self.call("import", "net.pbtxt", "--dir", "net")
        self.assertEqual(self.export_node(self.folder / "net/0-Relu", "caffe2"), "CustomRelu")

    def test_a_parameter_that_the_operator_lacks_gives_a_custom_node(self) -> None:
        for name, target, setting, expected in [
            ("softmax", "onnx", "temperature=1.5", "layersmith::CustomSoftmax"),
            ("layer-norm", "onnx", "axis=1", "layersmith::CustomLayerNorm"),
            ("bilinear-upsample", "onnx", "scale_factor=1.001,1.001", "layersmith::CustomBilinearUpsample"),
            ("slice", "caffe2", "steps=2", "LayersmithSlice"),
            ("slice", "caffe2", "steps=1,1", "Slice"),
            ("batch-gather", "caffe2", "axis=2", "LayersmithBatchGather"),
            ("batch-gather", "caffe2", "wrap_indices=1", "LayersmithBatchGather"),
            ("unsorted-segment-sum", "caffe2", "init_value=2", "LayersmithUnsortedSegmentSum"),
            ("unsorted-segment-sum", "caffe2", "init_value=0", "UnsortedSegmentSum"),
            ("broadcast", "caffe2", "bidirectional=0", "LayersmithBroadcast"),
            ("cast", "caffe2", "to=u32", "CustomCast"),
        ]:
            with self.subTest(name=name, setting=setting):
                self.assertEqual(self.export_node(SAMPLES / name, target, "--set", setting), expected)
