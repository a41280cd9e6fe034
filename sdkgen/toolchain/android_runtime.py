"""The official ONNX Runtime for Android, unpacked from its AAR."""

import os
import shutil
import zipfile
from dataclasses import dataclass
from pathlib import Path

from sdkgen.cache import cached_folder, digest
from sdkgen.console import notice
from sdkgen.errors import MissingToolError
from sdkgen.toolchain.conda import conda_environment
from sdkgen.toolchain.jdk import find_jdk
from sdkgen.toolchain.machine import host_machine
from sdkgen.toolchain.process import run_tool

_AAR_VARIABLE = "SDKGEN_ORT_AAR"
_GROUP, _ARTIFACT = "com.microsoft.onnxruntime", "onnxruntime-android"
_COPY_GOAL = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy"
_ADVICE = f"Set {_AAR_VARIABLE} to an AAR of {_GROUP}:{_ARTIFACT}."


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
    archive = local_aar(version) or _download(version)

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
    maven = Path.home() / ".m2/repository" / _GROUP.replace(".", "/")
    found = [
        *gradle.glob(f"caches/modules-2/files-2.1/{_GROUP}/{_ARTIFACT}/{version}/*/*.aar"),
        *maven.glob(f"{_ARTIFACT}/{version}/*.aar"),
    ]
    return next(iter(found), None)


def _download(version: str) -> Path:
    """Through Maven, which knows the user's mirrors and proxies."""

    def fill(folder: Path) -> None:
        notice(f"Fetching {_ARTIFACT} {version}")
        mvn = host_machine().program_name("mvn", ".cmd")
        maven = shutil.which(mvn) or conda_environment("maven 3.*", instead=_ADVICE) / "bin" / mvn
        options = [f"-Dartifact={_GROUP}:{_ARTIFACT}:{version}:aar", f"-DoutputDirectory={folder}"]
        java = {"JAVA_HOME": str(find_jdk().home)}
        try:
            run_tool([maven, "-B", "-q", _COPY_GOAL, *options], cwd=folder, env=java)
        except MissingToolError as error:
            raise MissingToolError(
                f"Cannot fetch {_ARTIFACT} {version}. {_ADVICE}\n{error}"
            ) from None

    return cached_folder(f"aar/{_ARTIFACT}-{version}", fill) / f"{_ARTIFACT}-{version}.aar"
