"""What the tests of `export` share."""
import subprocess
from pathlib import Path

from harness import Case

CASES = Path(__file__).parent / "exports"
CODE_TARGETS = "cpp", "pytorch", "openvino"
COPY = "kernel void copy(global const float* in, global float* out) { out[get_global_id(0)] = in[get_global_id(0)]; }"


class ExportCase(Case):
    def setUp(self):
        super().setUp()
        self.environment["POCL_WORK_GROUP_SPECIALIZATION"] = "0"

    def export(self, layer, target, *flags, status=0):
        return self.report("export", layer, "--to", target, "--dir", self.folder / target, *flags, status=status)

    def write_layer(self, body, kernel=COPY, attributes=""):
        (self.folder / "layer.xml").write_text(f"<Layer{attributes}>\n{body}\n</Layer>")
        (self.folder / "kernel.cl").write_text(kernel)
        return self.folder / "layer.xml"

    def read_export(self, target):
        """The bytes of all its files."""
        return b"\n".join(path.read_bytes() for path in (self.folder / target).rglob("*") if path.is_file())

    def command(self, *words, status=0):
        done = subprocess.run(list(map(str, words)), env=self.environment, capture_output=True, encoding="utf-8")
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done.stdout

    def build_and_test(self, *cmake_flags):
        build = self.folder / "cpp/build"
        self.command("cmake", "-S", build.parent, "-B", build, "-GNinja", "-DCMAKE_CXX_FLAGS=-Wall -Wextra -Werror",
                     "-DCMAKE_DISABLE_FIND_PACKAGE_CUDAToolkit=ON", *cmake_flags)
        self.command("cmake", "--build", build)
        self.assertIn("cases passed", self.command("ctest", "--test-dir", build, "--verbose"))
        return build
