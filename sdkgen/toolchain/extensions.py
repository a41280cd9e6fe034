"""The official builds of onnxruntime-extensions."""

import zipfile
from pathlib import Path

from sdkgen.cache import cached_folder
from sdkgen.errors import MissingToolError
from sdkgen.schema.releases import EXTENSIONS_AAR
from sdkgen.toolchain.machine import Machine
from sdkgen.toolchain.maven import download_artifact

_VERSION = EXTENSIONS_AAR["version"]
_ADVICE = "Pass a build of onnxruntime-extensions with --custom-op-library."


def extensions_library(machine: Machine) -> Path:
    """From Maven, since the library in Python's package loads only into Python."""
    if machine.system == "android":
        archive = download_artifact("onnxruntime-extensions-android", _VERSION, "aar", _ADVICE)
        member = f"jni/{machine.processor}/libortextensions.so"
    else:
        archive = download_artifact("onnxruntime-extensions", _VERSION, "jar", _ADVICE)
        folder = str(machine).replace("darwin", "osx").replace("x86_64", "x64")
        library = machine.library_name("onnxruntime_extensions4j_jni")
        member = f"ai/onnxruntime/extensions/native/{folder}/{library}"

    def unpack(folder: Path) -> None:
        with zipfile.ZipFile(archive) as files:
            if member not in files.namelist():
                raise MissingToolError(f"{archive.name} has no build for {machine}. {_ADVICE}")
            files.extract(member, folder)

    return cached_folder(f"extensions/{_VERSION}-{machine}", unpack) / member
