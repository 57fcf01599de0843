"""A small layer file cannot take unbounded memory."""
import resource
import subprocess

from harness import PROGRAM, Case

KERNEL_ELEMENT = '<Kernel source="k.cl"><Launch call="run(out)" global="1"/></Kernel>'


class LimitsTest(Case):
    def write_layer(self, name, body):
        (self.folder / "k.cl").write_text("kernel void run(global float* out) { *out = 1; }")
        (self.folder / name).write_text(f'<Layer><Input shape="1"/>{body}<Output dim="1"/>{KERNEL_ELEMENT}</Layer>')

    def test_many_long_lists_are_refused_within_1_gib(self):
        self.write_layer("layer.xml", "".join(f'<Let name="v{i}" value="range(4096) * in.n"/>\n' for i in range(2000)))
        result = subprocess.run([PROGRAM, "check", self.folder], env=self.environment, capture_output=True, text=True,
                                preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30)))
        self.assertEqual(result.returncode, 1)
        self.assertIn("[too-large]", result.stderr)

    def test_fused_chain_has_a_total_limit(self):
        copies = "".join(f'<Let name="copy{i}" value="text"/>' for i in range(15))
        self.write_layer("step.xml", f'<Parameter name="text" value="{"a" * 100_000}"/>{copies}')
        self.write_layer("layer.xml", '<Fuses source="step.xml" each="256" outputs="unused"/>'
                                      '<Fuses source="step.xml" inputs="in"/>')
        self.call("check", ".")
        diagnostic, = self.report("verify", ".", "--cases", 1, status=1)["diagnostics"]
        self.assertEqual(diagnostic["code"], "too-large")
        self.assertIn("fused chain", diagnostic["message"])
