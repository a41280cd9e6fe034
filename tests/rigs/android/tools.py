"""An Android SDK, made of real tools where they exist here and stand-ins elsewhere.

Real: android.jar (API 23), D8, aapt2, zipalign and apksigner. Stand-ins: the NDK and ONNX Runtime's
AAR.
"""

import shlex
import shutil
import zipfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from sdkgen.cache import cached_folder, digest
from sdkgen.toolchain.jdk import find_jdk
from sdkgen.toolchain.machine import host_machine
from sdkgen.toolchain.onnx_runtime import ort_headers, ort_libraries
from tests.rigs.android.dex import r8
from tests.rigs.debian.packages import ANDROID_BUILD_TOOLS, ANDROID_PLATFORM
from tests.rigs.downloads import maven

STAND_INS = Path(__file__).with_name("stand_ins")
BUILD_TOOLS = "build-tools/35.0.0"


@dataclass(frozen=True)
class AndroidTools:
    sdk: Path
    aar: Path

    @property
    def env(self) -> dict[str, str]:
        """With these variables, sdkgen builds with this SDK and no other."""
        unset = ("ANDROID_NDK_HOME", "ANDROID_NDK_ROOT", "ANDROID_NDK")
        chosen = {"ANDROID_HOME": str(self.sdk), "SDKGEN_ORT_AAR": str(self.aar)}
        return dict.fromkeys(unset, "") | chosen


@cache
def android_tools() -> AndroidTools:
    """Needs the network on first use, so it is called before entering the namespace."""
    return AndroidTools(_sdk(ANDROID_BUILD_TOOLS.root), _aar())


def android_jar() -> Path:
    """API 23, one below the SDK's minimum, is the newest that Debian has."""
    return next(_platforms().glob("*/android.jar"))


def robolectric_framework() -> Path:
    return maven("org.robolectric:android-all-instrumented:14-robolectric-10818077-i7")[0]


def _platforms() -> Path:
    return ANDROID_PLATFORM.root / "usr/lib/android-sdk/platforms"


def _sdk(tools: Path) -> Path:
    platform = _platforms()
    compiler = STAND_INS / "ndk-clang"

    def fill(sdk: Path) -> None:
        (sdk / "platforms").symlink_to(platform)
        (libraries := sdk / BUILD_TOOLS / "lib").mkdir(parents=True)
        (libraries / "d8.jar").symlink_to(r8())
        # Debian's apksigner.jar looks for its library in /usr/share/java.
        with zipfile.ZipFile(libraries / "apksigner.jar", "w") as merged:
            for name in ("apksigner.jar", "apksig.jar"):
                with zipfile.ZipFile(tools / "usr/share/java" / name) as jar:
                    for entry in sorted({*jar.namelist()} - {*merged.namelist()}):
                        merged.writestr(entry, jar.read(entry))
        for name in ("aapt2", "zipalign"):
            folders = ANDROID_BUILD_TOOLS.library_path(tools)
            loader = ["/lib64/ld-linux-x86-64.so.2", "--library-path", folders]
            command = shlex.join([*loader, str(tools / "usr/bin" / name)])
            (libraries.parent / name).write_text(f'#!/bin/sh\nexec {command} "$@"\n')
            (libraries.parent / name).chmod(0o755)
        programs = sdk / "ndk/27.2.12479018/toolchains/llvm/prebuilt/linux-x86_64/bin"
        programs.mkdir(parents=True)
        shutil.copy(compiler, programs / "clang++")
        (programs / "jdk").symlink_to(find_jdk().home)

    key = digest(*map(str, (tools, platform, r8(), find_jdk().home)), compiler.read_bytes())
    return cached_folder(f"stand-in-android-sdk-{key}", fill)


def _aar() -> Path:
    """The official AAR's layout, around the Linux library of Python's onnxruntime."""
    library = ort_libraries(host_machine())["libonnxruntime.so"]

    def fill(folder: Path) -> None:
        with zipfile.ZipFile(folder / "onnxruntime.aar", "w", strict_timestamps=False) as aar:
            aar.write(library, "jni/x86_64/libonnxruntime.so")
            for header in ort_headers().glob("*.h"):
                aar.write(header, f"headers/{header.name}")

    key = digest(library.name, str(ort_headers()))
    return cached_folder(f"stand-in-aar-{key}", fill) / "onnxruntime.aar"
