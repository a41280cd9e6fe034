"""A phone: the real adbd, mksh, toybox and ART, with the commands in stand_ins/bin."""

from functools import cache
from pathlib import Path

from tests.rigs.adb.board import Board
from tests.rigs.android.art.framework import framework
from tests.rigs.android.art.home import art_home
from tests.rigs.android.tools import BUILD_TOOLS, STAND_INS, android_tools
from tests.rigs.debian.packages import ANDROID_BUILD_TOOLS


def stand_in_phone(folder: Path, **env: str) -> Board:
    """`env` may set the API_LEVEL and ABI that it claims."""
    env["BUILD_TOOL_LIBRARIES"] = ANDROID_BUILD_TOOLS.library_path(Path("/vendor/tools"))
    return Board(folder, binds=phone_binds(), path=["/vendor/android/bin"], env=env)


@cache
def phone_binds() -> dict[str, Path]:
    """Needs the network on first use, so it is called before entering the namespace."""
    return {
        # ART looks its user up when it starts.
        "/etc/passwd": STAND_INS / "passwd",
        "/vendor/android": STAND_INS,
        "/vendor/art": art_home(),
        "/vendor/framework.jar": framework(),
        "/vendor/tools": ANDROID_BUILD_TOOLS.root,
        "/vendor/sdk-lib": android_tools().sdk / BUILD_TOOLS / "lib",
    }
