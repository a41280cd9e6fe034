"""Converts class files to dex with D8."""

from collections.abc import Sequence
from pathlib import Path

from sdkgen.cache import cached_folder, digest
from sdkgen.toolchain.android_sdk import MIN_API_LEVEL
from sdkgen.toolchain.jdk import find_jdk
from sdkgen.toolchain.process import run_tool
from tests.rigs.downloads import maven


def r8() -> Path:
    return maven("com.android.tools:r8:8.5.35")[0]


def run_d8(*arguments: str | Path) -> None:
    java = [find_jdk().tool("java"), "-Xmx1500m", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"]
    run_tool([*java, "-cp", r8(), "com.android.tools.r8.D8", "--release", *arguments])


def dexed(jars: Sequence[Path]) -> Path:
    """One archive, as an app for the SDK's oldest Android gets it. `jars` lie in the cache."""
    arguments = ["--min-api", str(MIN_API_LEVEL), "--lib", str(find_jdk().home), *map(str, jars)]

    def fill(folder: Path) -> None:
        run_d8("--output", folder / "dex.jar", *arguments)

    return cached_folder(f"dex/{digest(str(r8()), *arguments)}", fill) / "dex.jar"
