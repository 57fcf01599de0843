import json
import re
import shutil
from pathlib import Path

import numpy as np

import simplegpu_layers
from harness import Case

CASES = Path(__file__).with_name("simplegpu")


class SimpleGpu(Case):
    def setUp(self):
        super().setUp()
        self.environment["POCL_WORK_GROUP_SPECIALIZATION"] = "0"

    def flags(self, folder):
        case = json.loads((folder / "case.json").read_text())
        flags = ["--layer", case["layer"], "--type", case["type"],
                 "--output-shape", "0=" + ",".join(map(str, case["output_shape"]))]
        for name, value in case["parameters"].items():
            flags += ["--set", f"{name}={value}"]
        for index, path in enumerate(sorted(folder.glob("in*.npy"))):
            flags += ["--input", f"{index}={path}"]
        return flags

    def agrees(self, layer, flags, expected, launch, tolerance=1e-6):
        report = self.report("run", layer, *flags, "--output", "0=y.npy")
        np.testing.assert_allclose(np.load(self.folder / "y.npy"), expected, tolerance, tolerance)
        ran, = report["launches"]
        self.assertEqual(["LAUNCH", ran["entry"], "global", *map(str, ran["global"]), "local", *map(str, ran["local"])],
                         launch.split())
        return report

    def recorded(self, name):
        return np.load(CASES / name / "expected.npy"), (CASES / name / "openvino.txt").read_text().splitlines()[-1]

    def copy(self, name, *, xml=None, kernel=None):
        folder = shutil.copytree(CASES / name, self.folder / "copy", dirs_exist_ok=True)
        for file, change in ("layer.xml", xml), ("kernel.cl", kernel):
            if change:
                (folder / file).write_text(change((folder / file).read_text()))
        return folder

    def test_recorded_cases_give_openvinos_numbers_and_sizes(self):
        names = [case.parent.name for case in sorted(CASES.glob("*/case.json")) if case.parent.name != "half"]
        self.assertEqual(len(names), 14)
        for name in names:
            with self.subTest(name):
                self.agrees(CASES / name, self.flags(CASES / name), *self.recorded(name))

    def test_further_layers_give_openvinos_numbers_and_sizes(self):
        recorded = np.load(simplegpu_layers.RECORDED)
        for name in simplegpu_layers.LAYERS:
            with self.subTest(name):
                folder = simplegpu_layers.write(name, self.folder / name)
                report = self.agrees(folder, self.flags(folder), recorded[name], str(recorded[name + " launch"]))
                warnings = " ".join(each["message"] for each in report["diagnostics"])
                self.assertEqual("ran as in OpenVINO 2025.2" in warnings, name == "int-arrays")
                self.assertNotIn("redefined", warnings)

    def devices_with_half(self, has):
        return [device["id"] for device in self.report("devices")["devices"]
                if device["id"].startswith("opencl") and device["f16_arithmetic"] == has]

    def test_half_gives_openvinos_numbers(self):
        devices = self.devices_with_half(True)
        if not devices:
            self.skipTest("no OpenCL device has cl_khr_fp16")
        for device in devices:
            self.agrees(CASES / "half", self.flags(CASES / "half") + ["--device", device], *self.recorded("half"))

    def test_half_without_the_extension_names_it_and_offers_f32(self):
        devices = self.devices_with_half(False)
        if not devices:
            self.skipTest("every OpenCL device has cl_khr_fp16")
        error, = self.report("run", CASES / "half", *self.flags(CASES / "half"), "--device", devices[0],
                             status=1)["diagnostics"]
        self.assertEqual(error["code"], "unsupported-type")
        self.assertRegex(error["message"], "cl_khr_fp16.*--type f32")

    def test_converted_layers_give_the_same_numbers(self):
        recorded = np.load(simplegpu_layers.RECORDED)
        jobs = [(CASES / name, *self.recorded(name))
                for name in ("defines", "internal-buffer", "layouts", "local-memory", "rank-2", "tiny-attribute")]
        jobs += [(simplegpu_layers.write(name, self.folder / name), recorded[name], str(recorded[name + " launch"]))
                 for name in ("pooling-lists", "concat-mixed-formats", "vector-helpers")]
        for folder, expected, launch in jobs:
            with self.subTest(folder.name):
                native = self.folder / "native" / folder.name
                self.call("convert", folder, *self.flags(folder), "--dir", native)
                found = self.agrees(native, ["--device", "opencl"], expected, launch)["diagnostics"]
            # That layer's <Define> pastes 0.5.
            self.assertEqual([each["code"] for each in found], ["double-literal"] * (folder.name == "defines"))
        self.assertIn("exists already", self.call("convert", CASES / "layouts", "--dir", native, status=1).stderr)

    def test_a_converted_layer_follows_new_shapes_and_attributes(self):
        self.call("convert", CASES / "attribute", "--set", "alpha=0.25", "--dir", "native")
        x = np.random.default_rng(0).standard_normal((2, 3, 5, 7)).astype("f4")
        np.save(self.folder / "x.npy", x)
        self.call("run", "native", "--input", "0=x.npy", "--set", "alpha=3", "--output", "0=y.npy")
        np.testing.assert_allclose(np.load(self.folder / "y.npy"), np.where(x > 0, x, 3 * x), 1e-6)

    def test_padded_views_expose_a_kernel_that_ignores_pitches(self):
        padded = ["--set", "padded_inputs=true"]
        self.agrees(CASES / "two-inputs", self.flags(CASES / "two-inputs") + padded, *self.recorded("two-inputs"))
        self.assertEqual(self.codes("run", CASES / "helper-macros", status=0), [])
        self.assertEqual(self.codes("run", CASES / "helper-macros", *padded, status=1), ["out-of-bounds"])

    def test_blobs_follow_the_inputs_in_name_order_and_outputs_may_be_several(self):
        (self.folder / "k.cl").write_text("""
            kernel void run(global const INPUT0_TYPE* in, global OUTPUT0_TYPE* out, global const INPUT2_TYPE* weights,
                            global const INPUT1_TYPE* biases, global OUTPUT1_TYPE* second) {
                const int i = get_global_id(0);
                out[i] = in[i] * weights[min(i, INPUT2_DIMS[3] - 1)] + biases[INPUT1_DIMS[3] - 1];
                if (i < OUTPUT1_DIMS[0]) second[i] = NUM_INPUTS;
            }""")
        (self.folder / "layer.xml").write_text(f"""<CustomLayer name="A" type="SimpleGPU" version="1">
            <Kernel entry="run"><Source filename="k.cl"/></Kernel><Buffers>
            {simplegpu_layers.tensor(0, "input")}{simplegpu_layers.tensor(1, "output")}
            {simplegpu_layers.tensor(4, "output", 1)}<Data arg-index="2" name="weights"/>
            <Data arg-index="3" name="biases"/></Buffers></CustomLayer>""")
        for name, values in ("x", [1, 2, 3, 4]), ("w", [[2], [3], [4]]), ("b", [0, 10]):
            np.save(self.folder / name, np.array(values, "f4"))
        codes = self.codes("run", ".", "--input", "0=x.npy", "--input", "weights=w.npy", "--input", "biases=b.npy",
                           "--output-shape", "1=2", "--output", "0=y.npy", "--output", "1=z.npy", status=0)
        self.assertEqual(codes, ["openvino"] * 3)
        self.assertEqual(np.load(self.folder / "y.npy").tolist(), [12, 16, 22, 26])
        self.assertEqual(np.load(self.folder / "z.npy").tolist(), [3, 3])

    def test_a_compile_error_names_its_source_and_line(self):
        folder = self.copy("two-inputs")
        text = (folder / "index.cl").read_text()
        (folder / "index.cl").write_text(text + "\nint broken(void) { return nothing; }")
        error, = self.report("run", folder, *self.flags(folder), status=1)["diagnostics"]
        self.assertEqual((Path(error["file"]).name, error["line"]), ("index.cl", text.count("\n") + 2))

    def test_one_broken_layer_leaves_the_others_usable(self):
        folder = self.copy("many-layers", xml=lambda text: re.sub('(?s)(name="Other".*?)BFYX', r"\1NCHW", text, 1))
        self.assertEqual(self.codes("check", folder, status=1), ["duplicate", "unknown-name"])
        report = self.agrees(folder, self.flags(folder), *self.recorded("many-layers"))
        self.assertEqual([each["severity"] for each in report["diagnostics"]], ["warning"])
        self.assertIn("--layer: Other, Elu", self.call("run", folder, status=2).stderr)

    def test_what_was_entered_is_used_by_verify(self):
        setup = """<Layersmith version="1"><Input shape="1,2,3,4"/><Parameter name="alpha" value="0.5"/>
                   <Reference source="leaky.py"/></Layersmith></CustomLayer>"""
        folder = self.copy("attribute", xml=lambda text: text.replace("</CustomLayer>", setup))
        (folder / "leaky.py").write_text("def reference(x, alpha):\n    return x * (1 + (x < 0) * (alpha - 1))\n")
        self.assertEqual(self.report("verify", folder, "--cases", 4)["diagnostics"], [])
        (folder / "leaky.py").write_text("def reference(x):\n    return x\n")
        self.assertEqual(self.codes("verify", folder, "--cases", 1, "--output-shape", "0=1,2,3,4", status=1),
                         ["mismatch"])

    def test_xml_as_windows_saves_it_gives_the_same(self):
        folder = self.copy("attribute")
        text = (folder / "layer.xml").read_text().replace("\n", "\r\n")
        for encoding in "utf-8-sig", "utf-16":
            (folder / "layer.xml").write_bytes(text.encode(encoding))
            self.agrees(folder, self.flags(folder), *self.recorded("attribute"))
