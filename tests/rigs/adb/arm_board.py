"""An arm64 Linux board: the real adbd, with Debian's arm64 JVM under qemu."""

from functools import cache
from pathlib import Path

from sdkgen.codegen.sdk import DEFAULT_RUNTIME
from sdkgen.toolchain.compiler import find_compiler
from sdkgen.toolchain.machine import linux_board
from sdkgen.toolchain.onnx_runtime import ort_libraries
from tests.rigs.debian.packages import ARM64_JVM, QEMU

_JVM = "/vendor/arm64/usr/lib/jvm/java-17-openjdk-arm64"
COMMANDS = {
    "uname": '[ "$1" = -m ] && echo aarch64 || exec /system/bin/uname "$@"',
    "java": "exec /vendor/qemu/usr/bin/qemu-aarch64 -L /vendor/arm64 "
    f'-E LD_LIBRARY_PATH={_JVM}/lib/server:{_JVM}/lib {_JVM}/bin/java "$@"',
}
"""Shell scripts that come first on its PATH."""


@cache
def arm_binds() -> dict[str, Path]:
    """Needs the network on first use, so it is called before entering the namespace."""
    board = linux_board("arm64-v8a")
    find_compiler(board)
    ort_libraries(board, DEFAULT_RUNTIME)
    return {"/vendor/qemu": QEMU.root, "/vendor/arm64": ARM64_JVM.root}
