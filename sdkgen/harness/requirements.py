"""What each kind of verification needs, and whether this computer has it. It fetches nothing."""

import os
import shlex
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Literal

from sdkgen.cache import cache_root
from sdkgen.codegen.sdk import DEFAULT_RUNTIME
from sdkgen.devices import DeviceNotFoundError, connect, list_devices
from sdkgen.devices.discovery import NO_DEVICES
from sdkgen.errors import MissingToolError, SdkgenError
from sdkgen.harness.sites.android_shell import android_machine
from sdkgen.toolchain.android_runtime import local_aar
from sdkgen.toolchain.android_sdk import (
    find_android_jar,
    find_build_tools,
    find_ndk_compiler,
    find_sdk,
)
from sdkgen.toolchain.compiler import installed_compiler
from sdkgen.toolchain.jdk import installed_jdk
from sdkgen.toolchain.machine import Machine, buildable_host, linux_board
from sdkgen.toolchain.objc_program import objc_compiler
from sdkgen.toolchain.onnx_runtime import HEADERS_VARIABLE, installed_package, ort_headers
from sdkgen.toolchain.xcode import find_xcodebuild, find_xcodegen, signing_team

_Check = Callable[[], object]
"""Returns what it found, or None for what sdkgen fetches when it is needed. Raises otherwise."""


@dataclass(frozen=True)
class Finding:
    need: str
    state: Literal["found", "on demand", "missing"]
    detail: str


def examine(target: str) -> list[Finding]:
    return [_finding(need, check) for need, check in NEEDS[target].items()]


def _finding(need: str, check: _Check) -> Finding:
    try:
        found = check()
    except SdkgenError as error:
        return Finding(need, "missing", str(error))
    if found is None:
        return Finding(need, "on demand", f"Fetched into {cache_root()} at first use.")
    return Finding(need, "found", str(found))


def _fetched(package: str) -> Path | None:
    markers = cache_root().glob(f"conda/{package}-*.done")
    return next((marker.with_suffix("") for marker in markers), None)


def _jdk() -> Path | None:
    jdk = installed_jdk()
    return jdk.home if jdk else _fetched("openjdk")


def _compiler(board_processor: str | None = None) -> str | None:
    machine = Machine("linux", board_processor) if board_processor else buildable_host()
    compiler = installed_compiler(machine)
    return shlex.join(compiler.command) if compiler else None


def _headers() -> Path | None:
    return ort_headers() if os.environ.get(HEADERS_VARIABLE) else _fetched("onnxruntime-cpp")


def _devices(*, android: bool) -> str:
    """Those that can be used. If there is none, the first one's problem says why."""
    usable, problems = [], []
    for listing in list_devices():
        try:
            if problem := listing.problem:
                raise problem
            with connect(listing.serial) as device:
                info = device.info()
                if info.is_android != android:
                    continue
                machine = android_machine(info) if android else linux_board(info.abi)
                has_java = ["sh", "-c", "command -v java"]
                if not android and device.shell(has_java, timeout=60).exit_code:
                    raise MissingToolError(f"{info.serial} has no java. Install a JRE there.")
            usable.append(f"{info.serial} ({info.model}, {machine.processor})")
        except SdkgenError as error:
            problems.append(error)
    if not usable:
        raise problems[0] if problems else DeviceNotFoundError(NO_DEVICES.replace("No", "No such"))
    return ", ".join(usable)


_RUNTIME: dict[str, _Check] = {
    "ONNX Runtime": lambda: installed_package().version,
    "Its headers": _headers,
}
_XCODE: dict[str, _Check] = {
    "Xcode": find_xcodebuild,
    "XcodeGen": find_xcodegen,
}
NEEDS: dict[str, dict[str, _Check]] = {
    "host": {"JDK": _jdk, "C++ compiler": _compiler, **_RUNTIME},
    "objc": {"Objective-C": lambda: shlex.join(objc_compiler().command), **_RUNTIME},
    "board": {
        "JDK": _jdk,
        "x86_64 compiler": partial(_compiler, "x86_64"),
        "arm64 compiler": partial(_compiler, "aarch64"),
        **_RUNTIME,
        "Device": partial(_devices, android=False),
    },
    "android": {
        "JDK": _jdk,
        "Android SDK": find_sdk,
        "Platform": find_android_jar,
        "Build tools": find_build_tools,
        "NDK": find_ndk_compiler,
        "ONNX Runtime AAR": partial(local_aar, DEFAULT_RUNTIME),
        "Device": partial(_devices, android=True),
    },
    "simulator": _XCODE,
    "iphone": {**_XCODE, "Signing team": signing_team},
}
