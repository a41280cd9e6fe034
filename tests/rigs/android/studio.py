"""A stand-in for the SDK that Android Studio installs, on which the real Gradle plugin can build.

The plugin brings its own aapt2, R8, manifest merger and lint. It needs little else but the layout.
"""

import json
import shutil
import zipfile
from pathlib import Path

from sdkgen.cache import cached_folder, digest
from sdkgen.toolchain.jdk import find_jdk
from sdkgen.toolchain.machine import host_machine
from sdkgen.toolchain.onnx_runtime import ort_headers, ort_libraries
from sdkgen.toolchain.sources import write_sources
from tests.rigs.android.tools import android_jar, robolectric_framework

TOOLCHAIN = Path(__file__).parent / "stand_ins/android.toolchain.cmake"

# What versions 8.13 and 9.1 of the plugin ask for by default.
_LEVELS = (35, 36)
_NDKS = ("27.0.12077973", "28.2.13676358")
_CMAKE = "3.22.1"
_UNUSED_BUILD_TOOLS = "aapt aapt2 aidl dexdump llvm-rs-cc split-select zipalign"

_TELEMETRY = """
<uses-permission android:name="android.permission.INTERNET"/>
<uses-permission android:name="android.permission.ACCESS_NETWORK_STATE"/>
<application>
  <provider android:name="ai.onnxruntime.TelemetryInitializer" android:exported="false"
      android:authorities="${applicationId}.telemetry"/>
</application>
"""


def aar_manifest(package: str, content: str = "") -> dict[str, str]:
    namespace = 'xmlns:android="http://schemas.android.com/apk/res/android"'
    start = f'<manifest {namespace} package="{package}"><uses-sdk android:minSdkVersion="24"/>'
    return {"AndroidManifest.xml": f"{start}{content}</manifest>"}


def stand_in_runtime(*, telemetry: bool = False) -> dict[str, str | bytes]:
    """The entries of ONNX Runtime's AAR, around the Linux library of Python's onnxruntime."""
    library = ort_libraries(host_machine())["libonnxruntime.so"]
    return {
        **aar_manifest("ai.onnxruntime", _TELEMETRY if telemetry else ""),
        **{f"headers/{path.name}": path.read_bytes() for path in ort_headers().glob("*.h")},
        "jni/x86_64/libonnxruntime.so": library.read_bytes(),
    }


def stand_in_sdk() -> Path:
    def fill(sdk: Path) -> None:
        _write_platform_jar(sdk / "android.jar")
        for level in _LEVELS:
            _add_platform(sdk, level)
        for version in _NDKS:
            _add_ndk(sdk / "ndk" / version)
        cmake = _package(sdk / "cmake" / _CMAKE, _CMAKE, f"Pkg.Path=cmake;{_CMAKE}")
        _link_tools(cmake / "bin", cmake="cmake", ninja="ninja")
        _package(sdk / "platform-tools", "36.0.0")

    key = digest(Path(__file__).read_bytes(), TOOLCHAIN.read_bytes(), str(find_jdk().home))
    return cached_folder(f"stand-in-studio-sdk-{key}", fill)


def _write_platform_jar(path: Path) -> None:
    """API 23's android.*, Java 8's java.* and API 34's resources."""
    with zipfile.ZipFile(path, "w") as jar:
        with zipfile.ZipFile(android_jar()) as source:
            for name in source.namelist():
                if name.endswith(".class") and not name.startswith(("java/", "javax/")):
                    jar.writestr(name, source.read(name))
        with zipfile.ZipFile(find_jdk().home / "lib/ct.sym") as source:
            for name in source.namelist():
                releases, _, inside = name.partition("/java.base/")
                if "8" in releases and inside.startswith("java") and inside.endswith(".sig"):
                    jar.writestr(f"{inside.removesuffix('.sig')}.class", source.read(name))
        with zipfile.ZipFile(robolectric_framework()) as source:
            for name in ("AndroidManifest.xml", "resources.arsc"):
                jar.writestr(name, source.read(name))


def _add_platform(sdk: Path, level: int) -> None:
    platform = _package(sdk / f"platforms/android-{level}", "1", f"AndroidVersion.ApiLevel={level}")
    properties = f"ro.build.version.sdk={level}\nro.build.version.release={level - 20}\n"
    write_sources(platform, {"build.prop": properties, "framework.aidl": ""})
    (platform / "android.jar").symlink_to(sdk / "android.jar")
    with (
        zipfile.ZipFile(sdk / "android.jar") as source,
        zipfile.ZipFile(platform / "core-for-system-modules.jar", "w") as core,
    ):
        for name in source.namelist():
            if name.startswith("java"):
                core.writestr(name, source.read(name))
    tools = _package(sdk / f"build-tools/{level}.0.0", f"{level}.0.0")
    write_sources(tools, dict.fromkeys(_UNUSED_BUILD_TOOLS.split(), ""))
    zipfile.ZipFile(tools / "core-lambda-stubs.jar", "w").close()


def _add_ndk(ndk: Path) -> None:
    abi = {"bitness": 64, "default": True, "deprecated": False, "min_os_version": 21}
    abi |= {"proc": "x86_64", "arch": "x86_64", "triple": "x86_64-linux-android"}
    files = {
        "meta/abis.json": json.dumps({"x86_64": {**abi, "llvm_triple": abi["triple"]}}),
        "meta/platforms.json": json.dumps({"min": 21, "max": 35, "aliases": {}}),
        "build/cmake/android.toolchain.cmake": TOOLCHAIN.read_text(),
    }
    write_sources(_package(ndk, ndk.name), files)
    tools = {"llvm-strip": "strip", "llvm-objcopy": "objcopy"}
    _link_tools(ndk / "toolchains/llvm/prebuilt/linux-x86_64/bin", **tools)


def _package(folder: Path, revision: str, more: str = "") -> Path:
    return write_sources(folder, {"source.properties": f"Pkg.Revision={revision}\n{more}\n"})


def _link_tools(folder: Path, **tools: str) -> None:
    folder.mkdir(parents=True)
    for name, real in tools.items():
        found = shutil.which(real)
        assert found, f"{real} is not installed"
        (folder / name).symlink_to(found)
