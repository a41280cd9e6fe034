"""The C++ core on its own, for programs that call it directly."""

from dataclasses import replace
from functools import cache
from pathlib import Path

from sdkgen.codegen.notices import with_banner
from sdkgen.codegen.sdk import Sdk
from sdkgen.codegen.targets import renderer_for
from sdkgen.codegen.targets.cpp.files import core_files
from sdkgen.harness.launcher import harness_sdk
from sdkgen.toolchain.compiler import find_compiler, sdk_flags, system_includes
from sdkgen.toolchain.jdk import find_jdk
from sdkgen.toolchain.machine import host_machine
from sdkgen.toolchain.sources import under, with_includes
from tests.rigs.native.programs import read_sources


@cache
def core_sources(features: frozenset[str] = frozenset()) -> dict[str, str]:
    """With the generated headers, under the checkout's names. Never change the result."""
    sdk = Sdk("Sdkgen", "sdkgen.runtime", (), features=features)
    return under("sdk", core_files(renderer_for(sdk), "sdk"))


def with_shared_core(programs: dict[str, str], features: frozenset[str]) -> dict[str, str]:
    """The programs, and the core of the JNI library that `verify` builds.

    With `shared_flags`, its objects are that library's, and are not compiled again.
    """
    sdk = replace(harness_sdk({}), features=features)
    files = under("sdk", core_files(renderer_for(sdk), "sdk"))
    core = {path: with_banner(path, text) for path, text in files.items()}
    return core | {p: text.replace("sdkgen_core", sdk.namespace) for p, text in programs.items()}


def reached_from(units, sources: dict[str, str], left_out=()) -> dict[str, str]:
    """The units, the headers that they include, and in turn the .cpp file beside each header."""
    units, needed = list(units), {}
    for unit in units:
        needed |= {path: sources[path] for path in with_includes(unit, sources)}
        beside = (path.removesuffix(".h") + ".cpp" for path in needed)
        units += [path for path in beside if path in sources and path not in (*units, *left_out)]
    return needed


def shared_flags() -> list[str]:
    return [*sdk_flags(), *system_includes(find_jdk().include_folders)]


def build_on_core(main: Path, *headers: Path, features: frozenset[str] = frozenset()) -> Path:
    compiler = find_compiler(host_machine())
    sources = with_shared_core(read_sources(main, *headers), features)
    objects = compiler.compile(sources, ".cpp", shared_flags())
    return compiler.link(main.stem, objects, ["-pthread", "-ldl"])
