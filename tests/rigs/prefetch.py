"""Fetches what the adb tests need, because their network namespace reaches nothing."""

import os

from sdkgen.codegen.sdk import DEFAULT_RUNTIME
from sdkgen.toolchain.compiler import find_compiler
from sdkgen.toolchain.extensions import extensions_library
from sdkgen.toolchain.jdk import find_jdk
from sdkgen.toolchain.machine import host_machine
from sdkgen.toolchain.onnx_runtime import ort_headers, ort_libraries
from tests.rigs.adb.arm_board import arm_binds
from tests.rigs.android.phone import phone_binds
from tests.rigs.downloads import minilm


def prefetch_for_verify() -> None:
    ort_headers()
    find_jdk()
    find_compiler(host_machine())
    ort_libraries(host_machine(), DEFAULT_RUNTIME)


def prefetch_for_device_tests() -> None:
    prefetch_for_verify()
    minilm()


def prefetch() -> None:
    prefetch_for_device_tests()
    phone_binds()
    extensions_library(host_machine())
    ort_libraries(host_machine(), "1.24.2")
    if os.environ.get("SDKGEN_LONG_TESTS"):
        arm_binds()


if __name__ == "__main__":
    prefetch()
