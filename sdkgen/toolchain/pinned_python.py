"""Runs Python with one version of onnxruntime, whichever is installed."""

import pickle
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from sdkgen.errors import SdkgenError
from sdkgen.toolchain.machine import host_machine
from sdkgen.toolchain.onnx_runtime import installed_package, runtime_wheel
from sdkgen.toolchain.process import run_tool

_Result = TypeVar("_Result")


def run_with_runtime(version: str, script: Path, *arguments: str | Path) -> str:
    environment = {}
    if version != installed_package().version:
        environment["PYTHONPATH"] = str(runtime_wheel(version, host_machine()))
    # -P keeps the script's neighbours from hiding modules of the same names.
    return run_tool([sys.executable, "-P", script, *arguments], env=environment)


def call_with_runtime(version: str, call: Callable[[], _Result]) -> _Result:
    """`call` and its result are pickled, unless that version is the installed one."""
    if version == installed_package().version:
        return call()
    with tempfile.TemporaryDirectory(prefix="sdkgen-") as folder:
        exchange = Path(folder, "call")
        exchange.write_bytes(pickle.dumps(call))
        run_with_runtime(version, Path(__file__), exchange)
        result: _Result | SdkgenError = pickle.loads(exchange.read_bytes())
    if isinstance(result, SdkgenError):
        raise result
    return result


def _answer(exchange: Path) -> None:
    try:
        result = pickle.loads(exchange.read_bytes())()
    except SdkgenError as error:
        result = error
    exchange.write_bytes(pickle.dumps(result))


if __name__ == "__main__":
    _answer(Path(sys.argv[1]))
