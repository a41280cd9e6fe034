from pathlib import Path

import pytest

from sdkgen.toolchain.compiler import Compiler
from sdkgen.toolchain.machine import Machine
from sdkgen.toolchain.objc_program import find_objc_toolchain
from sdkgen.toolchain.onnx_runtime import ort_libraries
from tests.rigs.debian.packages import ARM32_RUNTIME, QEMU
from tests.rigs.faults import sanitizers
from tests.rigs.pictures.preparer import build_program, started


def sanitized():
    program = build_program(find_objc_toolchain().compiler, sanitizers.FLAGS)
    assert b"__asan_report_load1" in program.read_bytes()
    return started(program, env=sanitizers.ENV)


def under_qemu(processor):
    if processor == "aarch64":
        compiler, root = Compiler(("aarch64-linux-gnu-g++",)), Path("/usr/aarch64-linux-gnu")
        library = ort_libraries(Machine("linux", processor))["libonnxruntime.so"]
    else:
        compiler, root = Compiler(("arm-linux-gnueabihf-g++",)), ARM32_RUNTIME.root
        library = next(root.rglob("libonnxruntime.so"))
        if not (root / "lib").exists():
            (root / "lib").symlink_to("usr/lib")
    emulator = [QEMU.root / f"usr/bin/qemu-{processor}", "-L", root]
    return started(build_program(compiler, ["-Wno-psabi"]), library, emulator=emulator)


LONG_BUILDS = {
    "sanitized": sanitized,
    "qemu-arm64": lambda: under_qemu("aarch64"),
    "qemu-arm32": lambda: under_qemu("arm"),
}


@pytest.fixture(scope="session")
def host_preparer():
    with started(build_program()) as preparer:
        yield preparer


@pytest.fixture(
    scope="session",
    params=["host", *(pytest.param(name, marks=pytest.mark.long) for name in LONG_BUILDS)],
)
def preparer(request, host_preparer):
    if request.param == "host":
        yield host_preparer
    else:
        with LONG_BUILDS[request.param]() as other:
            yield other
