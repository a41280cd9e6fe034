"""Runs Python with one version of onnxruntime, whichever is installed."""

import sys
from pathlib import Path

from sdkgen.toolchain.machine import host_machine
from sdkgen.toolchain.onnx_runtime import installed_package, runtime_wheel
from sdkgen.toolchain.process import run_tool


def run_with_runtime(version: str, script: Path, *arguments: str | Path) -> str:
    environment = {}
    if version != installed_package().version:
        environment["PYTHONPATH"] = str(runtime_wheel(version, host_machine()))
    # -P keeps the script's neighbours from hiding modules of the same names.
    return run_tool([sys.executable, "-P", script, *arguments], env=environment)
