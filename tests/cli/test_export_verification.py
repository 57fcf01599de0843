"""Each kernel that an export carries passes the `verify` that its layer asks for, or the export is refused."""
import shutil

from export_harness import CASES, CODE_TARGETS, COPY, ExportCase

TYPED_COPY = """kernel void copy(global const INPUT0_TYPE* in, global OUTPUT_TYPE* out) {
    OUTPUT_STORE(out, get_global_id(0), INPUT0_LOAD(in, get_global_id(0)));
}"""
LAUNCH = '<Launch call="copy(in, out)" global="in.size"/>'
KERNEL = f'<Kernel source="kernel.cl">{LAUNCH}</Kernel>'


class ExportVerification(ExportCase):
    def write_copy_layer(self, kernels, source=COPY, attributes="", reference="def reference(x):\n    return x"):
        (self.folder / "reference.py").write_text(reference)
        (self.folder / "wrong.cl").write_text(COPY.replace("= in", "= -in"))
        return self.write_layer(f'<Input shape="6"/><Output dim="in.shape"/>{kernels}'
                                '<Reference source="reference.py"/>', source, attributes)

    def assert_refused(self, layer, code, *flags, target="cpp"):
        report = self.export(layer, target, *flags, status=1)
        errors = [each for each in report["diagnostics"] if each["severity"] == "error"]
        self.assertEqual((report["verification"], errors[0]["code"]), ("unverified", code), errors)
        self.assertIn("--unverified", errors[0]["notes"][-1])
        self.assertFalse((self.folder / target).exists())
        return errors[0]["message"]

    def test_reference_that_cannot_be_imported_refuses_each_target(self):
        layer = shutil.copytree(CASES / "reference-import-error", self.folder / "layer")
        reference = layer / "reference.py"
        reference.write_text(reference.read_text().replace("torch", "missing_module"))
        for target in CODE_TARGETS:
            self.assert_refused(layer, "reference", target=target)
        self.assert_refused(layer, "reference", "--dry-run")

    def test_missing_python_refuses_export(self):
        self.environment["LAYERSMITH_PYTHON"] = str(self.folder / "missing")
        self.assert_refused(self.write_copy_layer(KERNEL), "reference")

    def test_unverified_export_says_so_in_readme_without_paths(self):
        layer = self.write_copy_layer(KERNEL, reference="open(__file__ + '.missing')")
        for target in CODE_TARGETS:
            report = self.export(layer, target, "--unverified", "--cases", 1)
            self.assertEqual(report["verification"], "unverified")
            self.assertIn("reference", [each["code"] for each in report["diagnostics"]])
            self.assertIn("This export is unverified", (self.folder / target / "README.md").read_text())
            self.assertNotIn(bytes(self.folder), self.read_export(target))

    def test_unverified_flag_leaves_verified_export_verified(self):
        report = self.export(self.write_copy_layer(KERNEL), "pytorch", "--unverified", "--cases", 1)
        self.assertEqual(report["verification"], "passed")
        self.assertNotIn("unverified", (self.folder / "pytorch/README.md").read_text())

    def test_wrong_cuda_twin_is_refused_where_it_is_carried(self):
        has_cuda = any(device["id"].startswith("cuda") for device in self.report("devices")["devices"])
        for target in "cpp", "pytorch":
            self.assert_refused(CASES / "cuda-twin-wrong", "mismatch" if has_cuda else "unverified",
                                "--device", "opencl", target=target)
        self.assertEqual(self.export(CASES / "cuda-twin-wrong", "openvino", "--cases", 1)["verification"], "passed")

    def test_wrong_conditional_kernel_is_refused(self):
        kernels = f'<Kernel source="wrong.cl" if="in.size == 2049">{LAUNCH}</Kernel>{KERNEL}'
        self.assert_refused(self.write_copy_layer(kernels), "mismatch")

    def test_kernel_that_no_case_selects_is_refused_until_a_case_does(self):
        kernels = f'<Kernel source="kernel.cl" if="in.size > 100000">{LAUNCH}</Kernel>{KERNEL}'
        self.assertIn("<Case>", self.assert_refused(self.write_copy_layer(kernels), "unverified"))
        layer = self.write_copy_layer('<Case inputs="100001"/>' + kernels)
        self.assertEqual(self.export(layer, "cpp", "--cases", 1)["verification"], "passed")

    def test_launch_that_no_case_runs_is_refused(self):
        launch = LAUNCH.replace("/>", ' if="in.size > 100000"/>')
        layer = self.write_copy_layer(f'<Kernel source="kernel.cl">{LAUNCH}{launch}</Kernel>')
        self.assertIn("launch", self.assert_refused(layer, "unverified"))

    def test_kernel_is_left_out_for_types_that_its_condition_excludes(self):
        kernels = f'<Kernel source="kernel.cl" if="in.itemsize == 2">{LAUNCH}</Kernel>{KERNEL}'
        report = self.export(self.write_copy_layer(kernels, TYPED_COPY, ' types="f32,f16"'), "pytorch", "--cases", 1)
        self.assertEqual([name.rsplit("/")[-1] for name in report["files"] if name.endswith(".cu")],
                         ["f16-kernel1.cu", "f16.cu", "f32-kernel1.cu"])

    def test_type_on_which_the_reference_raises_is_refused(self):
        layer = self.write_copy_layer(KERNEL, TYPED_COPY, ' types="f32,f16"',
                                      "def reference(x, layer_type):\n    assert layer_type == 'f32'\n    return x")
        self.assertIn("f16", self.assert_refused(layer, "unverified"))
        self.assertEqual(self.export(layer, "cpp", "--type", "f32", "--cases", 1)["verification"], "passed")

    def test_set_does_not_hide_a_wrong_value_of_an_argument(self):
        kernels = f"""<Option name="fast" type="bool" value="true"/>
            <Kernel source="wrong.cl" if="@fast">{LAUNCH}</Kernel>{KERNEL}"""
        self.assert_refused(self.write_copy_layer(kernels), "mismatch", "--set", "fast=false")

    def test_failing_kept_case_refuses_layer_without_reference(self):
        layer = self.write_copy_layer(KERNEL.replace("kernel.cl", "wrong.cl"))
        self.call("verify", layer, "--keep", status=1)
        layer.write_text(layer.read_text().replace('<Reference source="reference.py"/>', ""))
        self.assert_refused(layer, "mismatch")
        layer.write_text(layer.read_text().replace("wrong.cl", "kernel.cl"))
        self.assertEqual(self.export(layer, "cpp", "--cases", 1)["verification"], "passed")

    def test_node_has_no_kernel_to_verify(self):
        for target in "onnx", "caffe2":
            self.assertEqual(self.export(CASES / "cuda-twin-wrong", target)["verification"], "none")
