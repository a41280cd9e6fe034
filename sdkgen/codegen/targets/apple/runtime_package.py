"""The Swift package from which an SDK takes ONNX Runtime."""

from dataclasses import dataclass

from sdkgen.codegen.sdk import Sdk
from sdkgen.schema.releases import POD_CHECKSUMS

OWN_FOLDER = "onnxruntime-binary"
"""The same in every SDK, because Swift Package Manager takes one package for each folder name."""

_MICROSOFTS = "https://github.com/microsoft/onnxruntime-swift-package-manager"


@dataclass(frozen=True)
class RuntimePackage:
    location: str
    """A repository's URL, or a path from the SDK's package."""
    checksum: str | None = None
    """Of the pod's archive, if the SDK brings the package itself."""

    @property
    def is_remote(self) -> bool:
        return "://" in self.location or self.location.startswith("git@")

    @property
    def identity(self) -> str:
        return self.location.rstrip("/").rpartition("/")[2].removesuffix(".git")


def runtime_package(sdk: Sdk) -> RuntimePackage:
    if sdk.packaging.ios_package is not None:
        return RuntimePackage(sdk.packaging.ios_package)
    checksum = POD_CHECKSUMS.get(sdk.runtime_version)
    return RuntimePackage(OWN_FOLDER, checksum) if checksum else RuntimePackage(_MICROSOFTS)
