"""Runs layers and ONNX models on the same inputs. Needs the packages of tests/requirements.txt."""
import os
import tempfile
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnxruntime
from numpy.typing import NDArray

from harness import Case

SEED = int(os.environ.get("LAYERSMITH_TEST_SEED", 0))
# Multiplies the number of random cases.
ROUND_COUNT = int(os.environ.get("LAYERSMITH_TEST_ROUNDS", 1))
DATA_DIRECTORY = Path(__file__).resolve().parent / "data"


def run_model(model: onnx.ModelProto, inputs: Sequence[NDArray]) -> NDArray:
    options = onnxruntime.SessionOptions()
    options.log_severity_level, options.intra_op_num_threads = 4, 1
    session = onnxruntime.InferenceSession(model.SerializeToString(), options)
    return session.run(None, {info.name: x for info, x in zip(session.get_inputs(), inputs, strict=True)})[0]


def assert_outputs_match(actual: NDArray, expected: NDArray, message: str = "") -> None:
    np.testing.assert_equal((actual.shape, actual.dtype), (expected.shape, expected.dtype), message)
    if expected.dtype.kind == "f":
        tolerance = 4e-3 if expected.dtype == np.float16 else 1e-4
        np.testing.assert_allclose(actual, expected, rtol=tolerance, atol=tolerance, err_msg=message)
    else:
        np.testing.assert_array_equal(actual, expected, message)


class OnnxRuntimeCase(Case):
    def setUp(self) -> None:
        super().setUp()
        self.environment["POCL_WORK_GROUP_SPECIALIZATION"] = "0"

    def make_directory(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.folder))

    def save_inputs(self, inputs: Sequence[NDArray], names: Iterable[int | str] | None = None) -> list[str]:
        """Returns the --input flags."""
        directory, flags = self.make_directory(), []
        for name, array in zip(names or range(len(inputs)), inputs):
            np.save(directory / f"{name}.npy", array)
            flags.append(f"--input={name}={directory}/{name}.npy")
        return flags

    def import_model(self, model: onnx.ModelProto, *flags: str) -> Path:
        directory = self.make_directory()
        onnx.save(model, directory / "model.onnx")
        report = self.report("import", directory / "model.onnx", "--dir", directory, *flags)
        [layer] = report["layers"]
        self.assertTrue(layer["known"], report["diagnostics"])
        return Path(layer["file"])

    def run_layer(self, layer: Path, *flags: str) -> NDArray:
        output = self.make_directory() / "output.npy"
        self.call("run", layer, *flags, f"--output=0={output}")
        return np.load(output)

    def export_layer(self, layer: Path, *flags: str) -> onnx.ModelProto:
        """The model has passed the checker."""
        directory = self.make_directory()
        self.call("export", layer, "--to", "onnx", "--dir", directory, *flags)
        model = onnx.load(directory / "model.onnx")
        onnx.checker.check_model(model, full_check=True)
        return model

    def check_in_parallel(self, check: Callable[..., None], argument_lists: Iterable[tuple[Any, ...]]) -> None:
        with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
            for arguments, future in [(arguments, pool.submit(check, *arguments)) for arguments in argument_lists]:
                with self.subTest(arguments):
                    future.result()
