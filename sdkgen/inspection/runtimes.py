"""What each release of ONNX Runtime loads, and its CPU kernels. See scripts/list_kernels.py."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

TABLE = Path(__file__).with_name("runtimes.json")


@dataclass(frozen=True)
class Kernel:
    first: int
    last: int | None
    """The operator's versions. Without an end, it is for the first alone."""
    types: Mapping[str, frozenset[str]]
    """The element types of tensors, by the name of their constraint in the operator's schema."""


@dataclass(frozen=True)
class Runtime:
    release: str
    """Such as 1.24."""
    ir_version: int
    opsets: Mapping[str, int]
    kernels: Mapping[tuple[str, str], Sequence[Kernel]]
    """By domain and operator."""

    @property
    def numbers(self) -> tuple[int, ...]:
        return _numbers(self.release)


def _numbers(version: str) -> tuple[int, ...]:
    return tuple(map(int, version.split(".")[:2]))


@cache
def runtimes() -> tuple[Runtime, ...]:
    """From the oldest to the newest."""
    table = json.loads(TABLE.read_bytes())
    kernels: dict[str, dict[tuple[str, str], list[Kernel]]] = {name: {} for name in table["limits"]}
    releases = list(kernels)
    for row, span in table["kernels"].items():
        operator, kernel = _kernel(row)
        oldest, newest = map(releases.index, span.split("-"))
        for release in releases[oldest : newest + 1]:
            kernels[release].setdefault(operator, []).append(kernel)
    return tuple(
        Runtime(release, limits["ir_version"], limits["opsets"], kernels[release])
        for release, limits in table["limits"].items()
    )


def _kernel(row: str) -> tuple[tuple[str, str], Kernel]:
    domain, operator, versions, *constraints = row.split()
    first, last = versions.split("-")
    pairs = (constraint.split("=") for constraint in constraints)
    types = {name: frozenset(allowed.split(",")) for name, allowed in pairs}
    return (domain, operator), Kernel(int(first), int(last) if last else None, types)


def runtimes_from(version: str) -> list[Runtime]:
    """That release and the later ones. It is empty for a release that is newer than the table."""
    return [runtime for runtime in runtimes() if _numbers(runtime.release) >= _numbers(version)]
