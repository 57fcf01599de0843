"""Turns probes into one kernel, and runs it on a device or, translated, on the host."""
import functools
import json
import os
import re
import subprocess
import tempfile
from pathlib import Path

import numpy as np

from language_probes import VARIABLE_MACROS
from operands import DTYPES, GROUP_SIZE, INTEGERS, ITEM_COUNT, format_load, pack_rows, split_type

HERE = Path(__file__).parent
PROGRAM = Path(os.environ.get("LAYERSMITH", HERE.parents[1] / "build/bin/layersmith")).resolve()
HEAD = """#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#endif
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
"""


class CompileError(Exception):
    def __init__(self, log, messages):
        super().__init__(" ".join(log.split())[:300])
        self.messages = messages  # by the index of the probe


class Kernel:
    """Each probe's result has a slot in the output for each work-item."""

    def __init__(self, probes):
        self.probes, self.byte_count, self.regions = probes, 0, []
        definitions, blocks = [], []
        for index, probe in enumerate(probes):
            definitions.append((index, probe.definitions))
            blocks.append((index, self.format_probe(probe)))
        start = ("kernel void probe(global const uchar* rows, global uchar* out) {\n"
                 "const int i = get_global_id(0), lane = get_local_id(0); global uchar* slot;")
        pieces = [(None, HEAD), *definitions, (None, start), *blocks, (None, "}")]
        self.text = "".join(text.replace("@", f"_{index}") + "\n" for index, text in pieces)
        self.probe_by_line = [None] + [index for index, text in pieces for _ in range(text.count("\n") + 1)]

    def format_probe(self, probe):
        element, lanes = split_type(probe.result)
        # A scalar integer is stored as a long, which shows its signedness; as_ checks the size of the others.
        is_widened = element in INTEGERS and lanes == 1
        stored = "long" if is_widened else probe.result
        dtype = np.dtype(DTYPES[split_type(stored)[0]])
        slot_bytes = max(8, dtype.itemsize * (4 if lanes == 3 else lanes))
        self.regions.append((self.byte_count, slot_bytes, dtype, lanes))
        value = f"(long)({probe.expression})" if is_widened else f"as_{stored}(({probe.expression}))"
        if is_widened and not probe.statements:
            value += f" ^ ((long)sizeof({probe.expression}) - (long)sizeof({probe.result}))"
        # Local memory must be declared in the kernel's outermost scope, so the operands are renamed instead.
        loads = "".join(f"const {type_name} {name}@ = {format_load(name, type_name)}; "
                        for name, type_name in probe.operands.items())
        text = f"slot = out + {self.byte_count} + i * {slot_bytes}; {probe.statements}"
        text += f" *(global {stored}*)slot = {value};"
        self.byte_count += ITEM_COUNT * slot_bytes
        aliases = "".join(f"#define {name} {name}@\n" for name in probe.operands)
        return f"{loads}\n{aliases}{text}\n" + "\n".join(f"#undef {name}" for name in probe.operands)

    def split_results(self, output):
        return [np.ndarray((ITEM_COUNT, lanes), dtype, output, offset, (slot_bytes, dtype.itemsize))
                for offset, slot_bytes, dtype, lanes in self.regions]

    def make_error(self, log, messages_by_line):
        messages = {self.probe_by_line[line]: message for line, message in reversed(messages_by_line)}
        messages.pop(None, None)
        return CompileError(log, messages)


class DeviceRunner:
    def __init__(self, device):
        self.device = device
        listing = subprocess.run([PROGRAM, "devices", "--json"], capture_output=True, check=True).stdout
        self.driver = next(each["driver"] for each in json.loads(listing)["devices"] if each["id"].startswith(device))
        self.has_half = True
        if device.startswith("opencl"):
            self.has_half = not self.run_layer(Kernel([]).text + "half twice(half x) { return x + x; }", 1)[0]

    def supports(self, probe):
        types = f"{probe.result} {probe.operands} {probe.definitions} {probe.statements} {probe.expression}"
        return self.has_half or not re.search(r"\bhalf\d*\b(?!\*\)array)|convert_half|HALF_|_H\b", types)

    def run_layer(self, text, byte_count):
        flags = " ".join(f"-D{name}={value}" for name, value in VARIABLE_MACROS.items())
        with tempfile.TemporaryDirectory() as name:
            directory = Path(name)
            np.save(directory / "rows.npy", pack_rows())
            (directory / "kernel.cl").write_text(text)
            (directory / "layer.xml").write_text(
                f'<Layer name="Probe" types="u8"><Input file="rows.npy"/><Output dim="{byte_count}" fill="0"/>'
                f'<Kernel source="kernel.cl" flags="{flags}">'
                f'<Launch call="probe(in, out)" global="{ITEM_COUNT}" local="{GROUP_SIZE}"/></Kernel></Layer>')
            done = subprocess.run([PROGRAM, "run", directory, "--device", self.device, "--timeout", "300", "--json",
                                   "--output", f"0={directory}/out.npy"], capture_output=True, text=True)
            errors = [found for found in json.loads(done.stdout)["diagnostics"] if found["severity"] == "error"]
            return errors, None if errors else np.load(directory / "out.npy")

    def run(self, probes):
        kernel = Kernel(probes)
        errors, output = self.run_layer(kernel.text, kernel.byte_count)
        if errors:
            raise kernel.make_error(errors[0]["message"], [(error["line"], error["message"]) for error in errors
                                                           if str(error.get("file")).endswith("kernel.cl")])
        return kernel.split_results(output)


class HostRunner:
    """With plain char unsigned, as NVRTC has it on ARM, and with the macros variable, as exported code has them."""

    driver = "host"
    MAIN = """
int main() {
    static unsigned char rows[%d] __align__(128), out[%d] __align__(128);
    fread(rows, 1, sizeof rows, stdin);
    ls_builtin::ls_launch = {{%d, 1, 1}, {%d, 1, 1}, 1};
    launchOnHost([] { ls_builtin::user::probe(rows, out); }, ls_builtin::ls_launch.groups[0], %d);
    fwrite(out, 1, sizeof out, stdout);
}
"""
    PTX = {r'asm\("cvt\.rn\.f16\.f\d\d.*?\)\);': "h = __builtin_bit_cast(ushort, _Float16(v));",
           r'asm\("cvt\.f32\.f16.*?\)\);': "v = __builtin_bit_cast(_Float16, h);",
           r'asm\("sqrt\.approx.*?\)\);': "v = sqrtf(v);"}

    def supports(self, probe):
        return True

    def run(self, probes):
        kernel = Kernel(probes)
        translated = subprocess.run([PROGRAM.with_name("translate-to-cuda"),
                                     *(f"{name}={value}" for name, value in VARIABLE_MACROS.items())],
                                    input='#line 1 "kernel"\n' + kernel.text, capture_output=True, text=True)
        self.check(kernel, translated)
        source = translated.stdout
        for instruction, equivalent in self.PTX.items():
            source = re.sub(instruction, equivalent, source)
        rows = pack_rows().tobytes()
        source += self.MAIN % (len(rows), kernel.byte_count, ITEM_COUNT, ITEM_COUNT // GROUP_SIZE,
                               "barrier(" in kernel.text)
        with tempfile.TemporaryDirectory() as directory:
            self.check(kernel, subprocess.run(
                [os.environ.get("CXX", "g++"), "-std=c++20", "-w", "-Wno-narrowing", "-funsigned-char", "-fwrapv",
                 "-pthread", "-include", HERE / "host_cuda.inc", "-x", "c++", "-", "-o", f"{directory}/probe"],
                input=source, capture_output=True, text=True))
            done = subprocess.run([f"{directory}/probe"], input=rows, capture_output=True, check=True, timeout=300)
        return kernel.split_results(done.stdout)

    @staticmethod
    def check(kernel, done):
        if done.returncode:
            log = done.stderr
            found = re.findall(r"(?m)^kernel:(\d+):\d+: +(?:required from here\n(?:.*\n)*?.*?)?error: (.*)", log)
            raise kernel.make_error(log[log.find("error"):], [(int(line), text) for line, text in found])


@functools.cache
def make_runner(name):
    return HostRunner() if name == "host" else DeviceRunner(name)
