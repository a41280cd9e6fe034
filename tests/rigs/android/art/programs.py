"""Starts Java programs on ART, as dex, against the `android` target of a generated SDK."""

from collections.abc import Sequence
from pathlib import Path

from sdkgen.codegen.targets import TARGETS, renderer_for
from tests.rigs.android.art.framework import framework
from tests.rigs.android.art.home import art_home
from tests.rigs.android.dex import dexed
from tests.rigs.android.tools import android_jar
from tests.rigs.native.programs import classpath, compile_java


def android_sdk_jar(sdk) -> Path:
    return compile_java(TARGETS["android"].files(renderer_for(sdk)), android_jar())


def art_command(jars: Sequence[Path], folders: Sequence[Path], *options: str) -> list[str]:
    """Up to the main class. As in an app, the system's loader finds the libraries in `folders`."""
    libraries = ":".join(map(str, folders))
    return [
        *("env", f"LD_LIBRARY_PATH={libraries}", f"{art_home()}/bin/dalvikvm", "-Xcheck:jni"),
        *(f"-Djava.library.path={libraries}", *options),
        *("-cp", classpath(framework(), dexed(jars))),
    ]
