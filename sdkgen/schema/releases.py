"""Which packages each release of ONNX Runtime has, and its known faults."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from sdkgen.schema.tables import read_table

_TABLE = read_table("releases")


def version_numbers(version: str) -> tuple[int, ...]:
    return tuple(map(int, version.split(".")))


@dataclass(frozen=True, kw_only=True)
class Releases:
    first: str = "0"
    until: str | None = None
    sources: Sequence[str] = ()

    def __contains__(self, version: str) -> bool:
        numbers = version_numbers(version)
        is_before_end = self.until is None or numbers < version_numbers(self.until)
        return version_numbers(self.first) <= numbers and is_before_end


@dataclass(frozen=True, kw_only=True)
class Fault(Releases):
    phones: Sequence[str]
    effect: str
    operators: Sequence[str] = ()


SWIFT_PACKAGE_TAGS: Sequence[str] = _TABLE["swift_package_tags"]
POD_CHECKSUMS: Mapping[str, str] = _TABLE["pod_checksums"]
SWIFT_PACKAGE_RUNTIMES = (*SWIFT_PACKAGE_TAGS, *POD_CHECKSUMS)
"""Those that the generated Swift package is known to reach."""
FAULTS = tuple(Fault(**row) for row in _TABLE["faults"])
XNNPACK_GEMM = Releases(**_TABLE["xnnpack_gemm"])
EXTENSIONS_AAR: Mapping[str, str] = _TABLE["extensions_aar"]


def has_pod(version: str) -> bool:
    return not any(version in Releases(**gap) for gap in _TABLE["without_pod"])
