"""Builds a generated SDK's JNI library for Linux, macOS or Android."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from sdkgen.codegen.targets.java.files import NATIVE_ROOT
from sdkgen.toolchain.android_sdk import MIN_API_LEVEL, NDK_TARGETS, find_ndk_compiler
from sdkgen.toolchain.compiler import CXX_FLAGS, Compiler, find_compiler, sdk_flags, system_includes
from sdkgen.toolchain.jdk import find_jdk
from sdkgen.toolchain.machine import Machine
from sdkgen.toolchain.sources import under


def build_jni_library(
    files: Mapping[str, str], name: str, machine: Machine, extra_flags: Sequence[str] = ()
) -> Path:
    """`files` are those of the `android` or `jvm` target."""
    sources = under(NATIVE_ROOT, files)
    compiler = find_compiler(machine)
    flags = [*sdk_flags(), *system_includes(find_jdk().include_folders), *extra_flags]
    objects = compiler.compile(sources, ".cpp", flags)
    link_flags = ["-shared", "-pthread", *extra_flags]
    if machine.system == "linux":
        # As on Android, the C++ library is inside, so a device needs none of the right age.
        link_flags += ["-static-libstdc++", "-Wl,--version-script=exports.map", "-ldl", "-s"]
    scripts = {"exports.map": sources["exports.map"]}
    return compiler.link(machine.library_name(name), objects, link_flags, scripts)


def build_android_library(files: Mapping[str, str], name: str, abi: str, headers: Path) -> Path:
    """`files` are those of the `android` target."""
    sources = under(NATIVE_ROOT, files)
    compiler = Compiler((str(find_ndk_compiler()), f"--target={NDK_TARGETS[abi]}{MIN_API_LEVEL}"))
    flags = [*CXX_FLAGS, "-DORT_LOADED_AT_RUN_TIME", *system_includes([headers])]
    link_flags = [
        *("-shared", "-static-libstdc++", "-ldl", "-Wl,--no-undefined"),
        *("-Wl,--version-script=exports.map", "-Wl,-z,max-page-size=16384"),
        # Symbols stay, so that a tombstone names functions.
        *("-Wl,--strip-debug", f"-Wl,-soname,lib{name}.so"),
    ]
    objects = compiler.compile(sources, ".cpp", flags)
    scripts = {"exports.map": sources["exports.map"]}
    return compiler.link(f"lib{name}.so", objects, link_flags, scripts)
