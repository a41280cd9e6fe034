"""The official ONNX Runtime for Android, unpacked from its AAR."""

import os
import zipfile
from dataclasses import dataclass
from pathlib import Path

from sdkgen.cache import cached_folder, digest
from sdkgen.errors import MissingToolError
from sdkgen.toolchain.maven import ORT_GROUP, download_artifact

_AAR_VARIABLE = "SDKGEN_ORT_AAR"
_ARTIFACT = "onnxruntime-android"
_ADVICE = f"Set {_AAR_VARIABLE} to an AAR of {ORT_GROUP}:{_ARTIFACT}."


@dataclass(frozen=True)
class AndroidRuntime:
    archive: Path
    folder: Path

    @property
    def headers(self) -> Path:
        return self.folder / "headers"

    def library(self, abi: str) -> Path:
        path = self.folder / "jni" / abi / "libonnxruntime.so"
        if not path.is_file():
            raise MissingToolError(f"{self.archive} has no ONNX Runtime for {abi}. {_ADVICE}")
        return path


def android_runtime(version: str) -> AndroidRuntime:
    archive = local_aar(version) or download_artifact(_ARTIFACT, version, "aar", _ADVICE)

    def unpack(folder: Path) -> None:
        try:
            with zipfile.ZipFile(archive) as aar:
                aar.getinfo("headers/onnxruntime_c_api.h")
                aar.extractall(folder)
        except (zipfile.BadZipFile, KeyError):
            raise MissingToolError(f"{archive} is no AAR of ONNX Runtime. {_ADVICE}") from None

    status = archive.stat()
    key = digest(str(archive), str(status.st_size), str(status.st_mtime_ns))
    return AndroidRuntime(archive, cached_folder(f"aar/{key}", unpack))


def local_aar(version: str) -> Path | None:
    """The one that the user named, or that Gradle or Maven has already fetched."""
    if configured := os.environ.get(_AAR_VARIABLE):
        if not Path(configured).is_file():
            raise MissingToolError(f"{configured} does not exist. {_ADVICE}")
        return Path(configured).absolute()
    gradle = Path(os.environ.get("GRADLE_USER_HOME") or Path.home() / ".gradle")
    maven = Path.home() / ".m2/repository" / ORT_GROUP.replace(".", "/")
    found = [
        *gradle.glob(f"caches/modules-2/files-2.1/{ORT_GROUP}/{_ARTIFACT}/{version}/*/*.aar"),
        *maven.glob(f"{_ARTIFACT}/{version}/*.aar"),
    ]
    return next(iter(found), None)
