"""Builds a program from a generated iOS SDK's sources: natively on a Mac, else on GNUstep."""

import re
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from sdkgen.cache import cached_folder, digest
from sdkgen.errors import MissingToolError
from sdkgen.resources import ROOT
from sdkgen.toolchain.compiler import Compiler, installed_clang, sdk_flags, system_includes
from sdkgen.toolchain.conda import conda_environment
from sdkgen.toolchain.machine import host_machine
from sdkgen.toolchain.process import run_tool
from sdkgen.toolchain.sources import write_sources
from sdkgen.toolchain.xcode import apple_clang

_GNUSTEP_HEADERS = Path("/usr/include/GNUstep")
_INSTALL = "On Debian 12: apt-get install clang-19 libgnustep-base-dev libobjc-12-dev"


@dataclass(frozen=True)
class ObjcToolchain:
    compiler: Compiler
    header_flags: tuple[str, ...] = ()
    """What it takes to see Foundation."""
    runtime_flags: tuple[str, ...] = ()
    link_flags: tuple[str, ...] = ("-framework", "Foundation")
    support_objects: tuple[Path, ...] = ()

    def compile(self, sources: Mapping[str, str], extra_flags: Sequence[str] = ()) -> list[Path]:
        flags = [*sdk_flags(), *extra_flags]
        objc_flags = [*flags, "-fobjc-arc", "-fblocks", *self.runtime_flags, *self.header_flags]
        objects = self.compiler.compile(sources, ".cpp", flags)
        return objects + self.compiler.compile(sources, ".mm", objc_flags)

    def link(self, name: str, objects: Sequence[Path], extra_flags: Sequence[str] = ()) -> Path:
        """The program finds ONNX Runtime through the loader's search path."""
        return self.compiler.link(
            name, [*objects, *self.support_objects], [*extra_flags, *self.link_flags]
        )


@cache
def find_objc_toolchain() -> ObjcToolchain:
    compiler = objc_compiler()
    return ObjcToolchain(compiler) if host_machine().system == "darwin" else _gnustep(compiler)


def objc_compiler() -> Compiler:
    """One that has a Foundation. It fetches nothing."""
    if host_machine().system == "darwin":
        return Compiler(apple_clang())
    clang = installed_clang()
    if not clang or not (_GNUSTEP_HEADERS / "Foundation").is_dir():
        raise MissingToolError(f"--binding objc needs clang and GNUstep Base. {_INSTALL}")
    return clang


def _gnustep(compiler: Compiler) -> ObjcToolchain:
    dispatch = conda_environment("libdispatch 6.*", instead="Try again when online.")
    shim_root = ROOT / "runners/objc/gnustep"
    shim = {
        path.relative_to(shim_root).as_posix(): path.read_text(encoding="utf-8")
        for path in sorted(shim_root.rglob("*.[hm]"))
    }
    headers = _compatibility_headers({p: text for p, text in shim.items() if p.endswith(".h")})
    includes = system_includes([headers, _GNUSTEP_HEADERS, dispatch / "include"])
    strings = "-fconstant-string-class=NSConstantString"
    shim_flags = ["-fPIC", "-fblocks", "-fobjc-runtime=gcc", strings, *includes]
    libraries = dispatch / "lib"
    return ObjcToolchain(
        compiler,
        header_flags=(*includes, "-include", str(headers / "AppleCompat.h")),
        runtime_flags=("-fobjc-runtime=gnustep-1.6", "-fobjc-legacy-dispatch", strings),
        # The blocks runtime must come before GNUstep, which has a broken one of its own.
        link_flags=(
            "-Wl,--wrap=__objc_exec_class",
            f"-Wl,-rpath,{libraries}",
            str(libraries / "libBlocksRuntime.so"),
            str(libraries / "libdispatch.so"),
            *("-lgnustep-base", "-lobjc", "-ldl", "-pthread"),
        ),
        support_objects=tuple(compiler.compile(shim, ".m", shim_flags)),
    )


def _compatibility_headers(own: Mapping[str, str]) -> Path:
    """Our headers, and GCC's for its runtime with the one cast that ARC forbids made legal."""
    gcc = shutil.which("gcc")
    runtime = Path(run_tool([gcc, "-print-file-name=include"]).strip(), "objc") if gcc else None
    if runtime is None or not runtime.is_dir():
        raise MissingToolError(f"GCC's Objective-C runtime headers are missing. {_INSTALL}")
    headers = {f"objc/{path.name}": path.read_text() for path in sorted(runtime.glob("*.h"))}
    headers["objc/runtime.h"] = re.sub(
        r"return object->class_pointer;",
        "return (__bridge Class) * (void **)(__bridge void *)object;",
        headers["objc/runtime.h"],
    )
    headers |= own
    return cached_folder(
        f"gnustep/{digest(*headers.values())}", lambda f: write_sources(f, headers)
    )
