"""The real adbd, adb, toybox, mksh, bubblewrap and a JVM, from Debian's packages."""

import platform
import subprocess
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from sdkgen.cache import cached_folder, digest
from sdkgen.errors import MissingToolError
from tests.rigs.debian.packages import ADB, BOARD_SYSTEM

# Where a board sees the two roots.
ADB_ROOT = Path("/opt/adb")
SYSTEM_ROOT = Path("/opt/system")


@dataclass(frozen=True)
class AdbTools:
    adb_root: Path
    system_root: Path
    system_bin: Path

    @property
    def bwrap(self) -> Path:
        return self.system_root / "usr/bin/bwrap"

    @property
    def adb_command(self) -> list[str]:
        return platform_tool("adb", self.adb_root, self.system_root)


@cache
def adb_tools() -> AdbTools:
    """Needs the network on first use, so it is called before entering the namespace."""
    if (platform.system(), platform.machine()) != ("Linux", "x86_64"):
        raise MissingToolError("The adbd rig runs only on x86_64 Linux.")
    adb_root, system_root = ADB.root, BOARD_SYSTEM.root
    system_bin = cached_folder(
        f"board-bin-{digest(system_root.name)}", lambda folder: _link_commands(folder, system_root)
    )
    return AdbTools(adb_root, system_root, system_bin)


def platform_tool(name: str, adb_root: Path, system_root: Path) -> list[str]:
    """Starts through the loader, since children would inherit an LD_LIBRARY_PATH."""
    return [
        "/lib64/ld-linux-x86-64.so.2",
        "--library-path",
        f"{ADB.library_path(adb_root)}:{BOARD_SYSTEM.library_path(system_root)}",
        f"{adb_root}/usr/lib/android-sdk/platform-tools/{name}",
    ]


def _link_commands(folder: Path, system_root: Path) -> None:
    applets = subprocess.check_output([system_root / "bin/toybox"], text=True).split()
    commands = dict.fromkeys([*applets, "toybox"], "bin/toybox")
    commands |= {"sh": "bin/mksh", "java": "usr/lib/jvm/java-17-openjdk-amd64/bin/java"}
    for name, program in commands.items():
        (folder / name).symlink_to(SYSTEM_ROOT / program)
