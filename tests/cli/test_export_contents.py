"""The report lists each file of the user's that an export carries, and the export holds nothing else of theirs."""
from pathlib import Path

import numpy as np

from export_harness import CASES, CODE_TARGETS, COPY, ExportCase

ADD_BIAS = """#include <outer.h>
kernel void add_bias(global const float* in, global const float* bias, global float* out) {
    out[get_global_id(0)] = in[get_global_id(0)] + bias[0] + INNER;
}"""


class ExportContents(ExportCase):
    def write_layer_with_files(self):
        (self.folder / "headers").mkdir()
        (self.folder / "headers/outer.h").write_text('#include "link.h"')
        (self.folder / "headers/inner.h").write_text("#define INNER 1")
        (self.folder / "headers/link.h").symlink_to("inner.h")
        np.save(self.folder / "x.npy", np.arange(4, dtype="f4"))
        np.save(self.folder / "bias.npy", np.ones(1, dtype="f4"))
        return self.write_layer(f"""
            <Input file="x.npy"/><Weights name="bias" dim="1" file="bias.npy"/><Output dim="in.shape"/>
            <Kernel source="{self.folder}/kernel.cl" flags="-I {self.folder}/headers -I{self.folder}/more">
              <Launch call="add_bias(in, weights.bias, out)" global="in.size"/>
            </Kernel>""", ADD_BIAS, ' name="Bias"')

    def get_carried(self, report):
        for each in report["carried"]:
            self.assertLessEqual(set(each["exported_in"]), set(report["files"]))
        return [(each["kind"], Path(each["path"]).name) for each in report["carried"]]

    def test_code_targets_list_sources_and_data_and_hold_no_path(self):
        layer = self.write_layer_with_files()
        for target in CODE_TARGETS:
            self.assertEqual(self.get_carried(self.export(layer, target, "--cases", 1)),
                             [("kernel", "kernel.cl"), ("include", "inner.h"), ("include", "outer.h"),
                              ("weights", "bias.npy"), ("input", "x.npy")])
            self.assertNotIn(bytes(self.folder), self.read_export(target))

    def test_dry_run_lists_given_input_as_text(self):
        np.save(self.folder / "given.npy", np.ones(3, dtype="f4"))
        text = self.call("export", self.write_layer_with_files(), "--to", "cpp", "--dry-run", "--cases", 1,
                         "--input", "0=given.npy").stdout
        self.assertIn("  given.npy: input data, in test/vectors.bin\n", text)
        self.assertIn("  headers/outer.h: included file, in include/bias_layer_kernels.h\n", text)
        self.assertNotIn("x.npy", text)

    def test_nodes_list_constants_and_origin(self):
        layer = self.write_layer_with_files()
        for target in "onnx", "caffe2":
            self.assertEqual(self.get_carried(self.export(layer, target)), [("weights", "bias.npy")])
            self.assertNotIn(bytes(self.folder), self.read_export(target))
        self.call("import", "onnx/model.onnx", "--dir", "imported")
        report = self.export(next(self.folder.glob("imported/*/layer.xml")), "onnx", "--force")
        self.assertEqual([kind for kind, _ in self.get_carried(report)], ["weights", "origin"])

    def test_file_of_excluded_include_is_not_carried(self):
        for target in CODE_TARGETS:
            report = self.export(CASES / "private-file-in-export/layer", target, "--cases", 1)
            self.assertEqual(self.get_carried(report), [("kernel", "kernel.cl")])
            self.assertNotIn(b"MOCK_PRIVATE_TEXT", self.read_export(target))

    def test_source_of_kernel_that_is_never_chosen_is_not_carried(self):
        (self.folder / "unused.cl").write_text(COPY + "// MOCK_PRIVATE_TEXT")
        kernel = '<Kernel source="{}"><Launch call="copy(in, out)" global="in.size"/></Kernel>'
        layer = self.write_layer('<Input shape="4"/><Output dim="in.shape"/>'
                                 + kernel.format("kernel.cl") + kernel.format("unused.cl"))
        for target in CODE_TARGETS:
            self.assertEqual(self.get_carried(self.export(layer, target, "--cases", 1)), [("kernel", "kernel.cl")])
            self.assertNotIn(b"MOCK_PRIVATE_TEXT", self.read_export(target))

    def test_force_never_replaces_carried_data_file(self):
        layer = self.write_layer_with_files()
        (self.folder / "weights").mkdir()
        np.save(self.folder / "weights/bias.npy", np.full(1, 0.1, dtype="f8"))
        layer.write_text(layer.read_text().replace('"bias.npy"', '"weights/bias.npy"'))
        self.call("export", layer, "--to", "cpp", "--dir", self.folder, "--force", "--cases", 1, status=1)
        self.assertEqual(np.load(self.folder / "weights/bias.npy")[0], 0.1)
