"""The `android.*` classes that programs get on ART.

Those that need neither Binder nor the framework's native code are Android 10's own. The others are
the stand-ins with which `sdkgen verify` runs the Android SDK on a desktop VM.
"""

import shutil
import zipfile
from functools import cache
from pathlib import Path

from sdkgen.cache import cached_folder, digest
from sdkgen.resources import ROOT
from tests.rigs.android.art.upstream import STAND_INS, platform_files, recipe_key
from tests.rigs.android.dex import dexed
from tests.rigs.android.tools import android_jar
from tests.rigs.native.programs import compile_java, read_sources

_REAL = (
    "android/content/res/AssetFileDescriptor",
    "android/graphics/Rect",
    "android/media/Image",
    "android/net/Uri",
    "android/net/UriCodec",
    "android/os/FileUtils",
    "android/os/ParcelFileDescriptor",
    "android/os/Parcelable",
)


@cache
def framework() -> Path:
    """A jar of dex, and of the classes with which a desktop VM decodes pictures for it."""
    real, folder = _real_classes(), ROOT / "runners/java/stand_ins"
    replaced = {folder / f"{name}.java" for name in _REAL}
    decoder = folder / "android/graphics/StandInDecoder.java"
    stand_ins = sorted(set(folder.glob("android/**/*.java")) - replaced - {decoder})
    sources = read_sources(*stand_ins, STAND_INS / "AppThread.java", STAND_INS / decoder.name)
    dex = dexed([real, compile_java(sources, android_jar())])
    return _joined(dex, compile_java(read_sources(decoder, STAND_INS / "DecodingProcess.java")))


def _joined(dex: Path, classes: Path) -> Path:
    def fill(folder: Path) -> None:
        shutil.copyfile(dex, folder / "framework.jar")
        with zipfile.ZipFile(folder / "framework.jar", "a") as jar, zipfile.ZipFile(classes) as own:
            for name in own.namelist():
                jar.writestr(name, own.read(name))

    return cached_folder(f"art/joined-{digest(str(dex), str(classes))}", fill) / "framework.jar"


def _real_classes() -> Path:
    def fill(folder: Path) -> None:
        with zipfile.ZipFile(folder / "classes.jar", "w") as jar:
            for name, data in platform_files(*(name + end for name in _REAL for end in ".$")):
                jar.writestr(name, data)

    return cached_folder(f"art/framework-{recipe_key(Path(__file__))}", fill) / "classes.jar"
