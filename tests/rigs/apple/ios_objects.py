"""Compiles for an iPhone with zig: Darwin's own C headers, and GNUstep's for Foundation."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

import ziglang

from sdkgen.toolchain.compiler import Compiler, system_includes
from sdkgen.toolchain.objc_program import find_objc_toolchain
from sdkgen.toolchain.onnx_runtime import ort_headers

_ZIG = Path(ziglang.__file__).parent
DARWIN_HEADERS = _ZIG / "lib/libc/include/any-darwin-any"
_MACH_O_ARM64 = bytes.fromhex("cffaedfe0c000001")


def ios_objects(sources: Mapping[str, str], extra_flags: Sequence[str] = ()) -> list[Path]:
    # The long tests compile each unit as an app does, so that a missing #include fails.
    is_long = bool(os.environ.get("SDKGEN_LONG_TESTS"))
    zig = Compiler((str(_ZIG / "zig"), "c++"), precompiles_headers=not is_long)
    flags = ["-target", "aarch64-ios.15.1", "-idirafter", str(DARWIN_HEADERS)]
    flags += ["-std=c++17", "-O0", "-g0"]
    flags += ["-Wall", "-Wextra", "-Werror", *system_includes([ort_headers()]), *extra_flags]
    foundation = ["-fobjc-arc", "-DOS_OBJECT_USE_OBJC=0", *find_objc_toolchain().header_flags]
    # Apple's Foundation brings in these global names, such as Size and Handle.
    foundation += ["-include", "MacTypes.h"]
    objects = zig.compile(sources, ".cpp", flags) + zig.compile(sources, ".mm", flags + foundation)
    assert {path.read_bytes()[:8] for path in objects} == {_MACH_O_ARM64}
    return objects
