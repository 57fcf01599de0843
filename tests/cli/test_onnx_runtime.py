"""Runs the tests that need ONNX Runtime, in the virtual environment that `./dev test` creates."""
import os
import subprocess
import unittest
from pathlib import Path

from harness import PROGRAM

TEST_PYTHON = Path(os.environ.get("LAYERSMITH_TEST_PYTHON", PROGRAM.parents[1] / "venv/bin/python"))


@unittest.skipUnless(TEST_PYTHON.exists(), f"{TEST_PYTHON} does not exist; ./dev test creates it")
class OnnxRuntimeTest(unittest.TestCase):
    def run_module(self, name: str) -> None:
        process = subprocess.run([TEST_PYTHON, "-B", "-m", "unittest", name], cwd=Path(__file__).parent,
                                 capture_output=True, encoding="utf-8")
        self.assertEqual(process.returncode, 0, process.stdout + process.stderr)

    def test_imported_nodes_match_onnx_runtime(self) -> None:
        self.run_module("onnx_runtime_import")

    def test_exported_nodes_pass_the_checker_and_match_onnx_runtime(self) -> None:
        self.run_module("onnx_runtime_export")
