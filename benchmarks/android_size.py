"""What a generated Android SDK adds to an app: python -m benchmarks.android_size

Zig stands in for the NDK. It too has clang, LLD and a static libc++, but glibc for bionic.
"""

import tempfile
import zipfile
import zlib
from pathlib import Path

import ziglang

from sdkgen.codegen.sdk import DEFAULT_RUNTIME
from sdkgen.codegen.targets import TARGETS, renderer_for
from sdkgen.codegen.targets.java.files import NATIVE_ROOT
from sdkgen.harness.launcher import harness_sdk
from sdkgen.model.reader import read_model
from sdkgen.sizes import KIB
from sdkgen.toolchain.compiler import Compiler, sdk_flags, system_includes
from sdkgen.toolchain.jdk import find_jdk
from sdkgen.toolchain.sources import under
from tests.rigs.android.dex import r8
from tests.rigs.android.tools import android_jar
from tests.rigs.downloads import maven, minilm
from tests.rigs.native.programs import compile_java, run_java


def library(files: dict[str, str]) -> bytes:
    """With the flags of CMakeLists.txt and of the NDK's release build, and stripped."""
    zig = Path(ziglang.__file__).with_name("zig")
    compiler = Compiler((str(zig), "c++", "-target", "aarch64-linux-gnu"))
    sources = under(NATIVE_ROOT, files)
    flags = [
        *(*sdk_flags(), *system_includes(find_jdk().include_folders)),
        *("-DNDEBUG", "-g0", "-ffunction-sections", "-fdata-sections", "-fstack-protector-strong"),
    ]
    link_flags = [
        *("-shared", "-O2", "-s", "-Wl,--gc-sections"),
        *("-Wl,--version-script=exports.map", "-Wl,-z,max-page-size=16384"),
    ]
    objects = compiler.compile(sources, ".cpp", flags)
    scripts = {"exports.map": sources["exports.map"]}
    return compiler.link("libsdk.so", objects, link_flags, scripts).read_bytes()


def dex(files: dict[str, str]) -> bytes:
    """All of the SDK's classes, before R8 removes those that an app does not use."""
    options = ["--release", "--min-api", "24", "--lib", android_jar(), "--lib", find_jdk().home]
    classes = compile_java(files, android_jar())
    with tempfile.TemporaryDirectory() as folder:
        run_java([r8()], "com.android.tools.r8.D8", *options, "--output", folder, classes)
        return Path(folder, "classes.dex").read_bytes()


def linux_runtime() -> bytes:
    [jar] = maven(f"com.microsoft.onnxruntime:onnxruntime:{DEFAULT_RUNTIME}")
    return zipfile.Path(jar, "ai/onnxruntime/native/linux-aarch64/libonnxruntime.so").read_bytes()


def main() -> None:
    files = TARGETS["android"].files(renderer_for(harness_sdk({"MiniLm": read_model(minilm())})))
    parts = {
        "The SDK's arm64 library": library(files),
        "The SDK's dex": dex(files),
        f"ORT {DEFAULT_RUNTIME} for arm64 Linux": linux_runtime(),
    }
    print("| Part | Installed | Deflated |\n| --- | --- | --- |")
    for name, data in parts.items():
        sizes = (f"{len(part) / KIB:,.0f} KiB" for part in (data, zlib.compress(data, 9)))
        print(f"| {name} | {' | '.join(sizes)} |")


if __name__ == "__main__":
    main()
