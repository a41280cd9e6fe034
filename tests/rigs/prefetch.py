"""Fetches what the adb tests need, because their network namespace reaches nothing."""

import os

from sdkgen.toolchain.compiler import find_compiler
from sdkgen.toolchain.jdk import find_jdk
from sdkgen.toolchain.machine import host_machine
from sdkgen.toolchain.onnx_runtime import ort_headers
from tests.rigs.adb.arm_board import arm_binds
from tests.rigs.android.phone import phone_binds
from tests.rigs.downloads import minilm


def prefetch_for_verify() -> None:
    ort_headers()
    find_jdk()
    find_compiler(host_machine())


def prefetch_for_device_tests() -> None:
    prefetch_for_verify()
    minilm()


def prefetch() -> None:
    prefetch_for_device_tests()
    phone_binds()
    if os.environ.get("SDKGEN_LONG_TESTS"):
        arm_binds()


if __name__ == "__main__":
    prefetch()
