"""Exports layers to every target that can take them, runs the results, and gives the counts.

With no layer it takes every sample and the layers beside this file. A result counts as passed only if it ran on a
device and gave the stored values. C++ needs CMake; PyTorch needs this Python to have it and a GPU; OpenVINO needs
OpenVINO_DIR and a device for its GPU plugin. CTEST may name a command to use for ctest.
What cannot run here is counted as not run.

To test on another device than the one that gave the stored values, run with --export-only --keep DIRECTORY, copy
that directory to the other machine, and run with --keep DIRECTORY there.
"""
import argparse
import collections
import importlib.util
import json
import os
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Callable, NamedTuple

PROGRAM = Path(os.environ.get("LAYERSMITH", Path(__file__).parents[2] / "build/bin/layersmith")).resolve()
PASSED, FAILED, REFUSED, NOT_RUN = VERDICTS = "passed", "failed", "refused", "not run"


class Result(NamedTuple):
    target: str
    verdict: str
    detail: str = ""


def run(*command: object) -> tuple[bool, str]:
    try:
        done = subprocess.run([str(word) for word in command], stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                              encoding="utf-8", errors="replace", timeout=900)
    except (subprocess.TimeoutExpired, OSError) as error:
        return False, str(error)
    return done.returncode == 0, done.stdout


def run_project(target: str, folder: Path) -> list[Result]:
    build = folder / "build"
    for step in ("-S", folder, "-B", build, "-GNinja"), ("--build", build, "-j1"):
        is_fine, log = run("cmake", *step)
        if not is_fine:
            return [Result(target, FAILED, log)]
    _, log = run(os.environ.get("CTEST", "ctest"), "--test-dir", build, "--output-on-failure")
    tests = re.findall(r"Test +#\d+: (\w+) \.+ *(?:\*\*\*)?(\w+)", log)
    verdicts = {"Passed": PASSED, "Skipped": NOT_RUN}
    return [Result(target if name == target else f"{target} on {name}", verdicts.get(word, FAILED), log)
            for name, word in tests] or [Result(target, FAILED, log)]


def run_openvino(target: str, folder: Path) -> list[Result]:
    return run_project(target, folder) if "OpenVINO_DIR" in os.environ else [Result(target, NOT_RUN)]


def run_pytorch(target: str, folder: Path, test_names: tuple[str, ...] = ()) -> list[Result]:
    if not importlib.util.find_spec("torch"):
        return [Result(target, NOT_RUN)]
    is_fine, log = run(sys.executable, folder / "tests/test_operator.py", "-v", *(f"-k{name}" for name in test_names))
    has_values = "there is no CUDA device" not in log
    return [Result(target, FAILED if not is_fine else PASSED if has_values else NOT_RUN, log)]


def run_node(target: str, folder: Path) -> list[Result]:
    """A node has no kernel, so it is imported again, and that layer is run."""
    model = next(path for path in sorted(folder.iterdir()) if path.suffix in (".onnx", ".pb", ".pbtxt"))
    is_fine, log = run(PROGRAM, "import", model, "--dir", folder / "back")
    for layer in sorted(folder.glob("back/*/layer.xml")) if is_fine else []:
        is_fine, log = run(PROGRAM, "run", layer)
    return [Result(target, PASSED if is_fine else FAILED, log)]


RUNNERS: dict[str, Callable[[str, Path], list[Result]]] = {
    "cpp": run_project, "pytorch": run_pytorch, "openvino": run_openvino, "caffe2": run_node, "onnx": run_node}


def export_layer(layer: Path, target: str, folder: Path, flags: list[str]) -> Result | None:
    """Gives a result only if the export is refused or fails."""
    done = subprocess.run([PROGRAM, "export", layer, "--to", target, "--dir", folder, "--json", *flags],
                          capture_output=True, encoding="utf-8")
    if done.returncode == 0:
        return None
    errors = [each for each in json.loads(done.stdout or "{}").get("diagnostics", []) if each["severity"] == "error"]
    is_refusal = bool(errors) and all(each["code"] == "portability" or "no CUDA device" in each["message"]
                                      for each in errors)
    return Result(target, REFUSED if is_refusal else FAILED, errors[0]["message"] if errors else done.stderr)


def export_and_run(layer: Path, target: str, folder: Path, options: argparse.Namespace) -> list[Result]:
    flags = [*(["--device", options.device] if options.device else []), *["--unverified"] * options.unverified]
    if not folder.exists() and (failure := export_layer(layer, target, folder, flags)):
        return [failure]
    if options.export_only:
        return [Result(target, NOT_RUN)]
    if target == "pytorch" and options.quick:
        return run_pytorch(target, folder, ("test_values", "derivative"))
    return RUNNERS[target](target, folder)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("layers", nargs="*", type=Path)
    parser.add_argument("--to", default=",".join(RUNNERS))
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--device", help="the one that gives the stored values")
    parser.add_argument("--keep", type=Path, help="export into this folder; what is there already is run as it is")
    parser.add_argument("--export-only", action="store_true", help="run no test; for use with --keep")
    parser.add_argument("--unverified", action="store_true", help="pass it to export, as for .cu with no CUDA device")
    parser.add_argument("--quick", action="store_true", help="of PyTorch's tests, only values and derivatives")
    options = parser.parse_args()
    # The jobs already use every core.
    os.environ.update(TORCHINDUCTOR_COMPILE_THREADS="1", OMP_NUM_THREADS="1", POCL_WORK_GROUP_SPECIALIZATION="0")
    found = [
        *PROGRAM.parents[1].glob("share/layersmith/samples/*/layer.xml"),
        *Path(__file__).parent.glob("*/layer.xml"),
    ]
    jobs = [(layer, target) for target in options.to.split(",")
            for layer in options.layers or sorted(path.parent for path in found)]
    counts: dict[str, collections.Counter[str]] = collections.defaultdict(collections.Counter)
    with tempfile.TemporaryDirectory() as temporary, ThreadPoolExecutor(options.jobs) as pool:
        def work(layer: Path, target: str) -> None:
            folder = (options.keep or Path(temporary)) / f"{layer.name}-{target}"
            for result in export_and_run(layer, target, folder, options):
                counts[result.target][result.verdict] += 1
                detail = {FAILED: "\n" + result.detail[-3000:], REFUSED: ": " + result.detail}.get(result.verdict, "")
                print(f"{layer.name}, {result.target}: {result.verdict}{detail}", flush=True)
        list(pool.map(lambda job: work(*job), jobs))
    print("\n| Target | " + " | ".join(verdict.capitalize() for verdict in VERDICTS) + " |\n" + "| --- " * 5 + "|")
    for target, count in sorted(counts.items()):
        print(f"| {target} | " + " | ".join(str(count[verdict]) for verdict in VERDICTS) + " |")
    return int(any(count[FAILED] for count in counts.values()))


if __name__ == "__main__":
    sys.exit(main())
