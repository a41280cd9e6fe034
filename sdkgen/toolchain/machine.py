"""What native code is built for."""

import platform
import sys
from dataclasses import dataclass

from sdkgen.errors import MissingToolError


@dataclass(frozen=True)
class Machine:
    system: str
    """As `sys.platform` spells it."""
    processor: str
    """x86_64 or aarch64, where sdkgen can build for it."""

    def __str__(self) -> str:
        return f"{self.system}-{self.processor}"

    def library_name(self, name: str) -> str:
        return f"lib{name}.{'dylib' if self.system == 'darwin' else 'so'}"

    def program_name(self, name: str, windows_suffix: str = ".exe") -> str:
        return name + windows_suffix if self.system == "win32" else name


def host_machine() -> Machine:
    processor = platform.machine().lower()
    return Machine(sys.platform, {"arm64": "aarch64", "amd64": "x86_64"}.get(processor, processor))


def buildable_host() -> Machine:
    machine = host_machine()
    if machine.system not in ("linux", "darwin"):
        raise MissingToolError("--device host needs Linux or macOS. Name a device, or use WSL.")
    return machine


def linux_board(abi: str) -> Machine:
    """`abi` is in Android's spelling."""
    processors = {"x86_64": "x86_64", "arm64-v8a": "aarch64"}
    if abi not in processors:
        raise MissingToolError(
            f"ONNX Runtime has no Linux build for {abi}. Use an x86_64 or arm64 board."
        )
    return Machine("linux", processors[abi])
