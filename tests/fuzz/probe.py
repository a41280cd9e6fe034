"""Asks the native core what it makes of a model file or a manifest."""

import subprocess
from dataclasses import dataclass
from pathlib import Path

from sdkgen.schema.error_codes import ERROR_CODES
from sdkgen.sizes import MIB
from tests.fuzz.building import build_probe

_NAMES = {code.number: code.name for code in ERROR_CODES}
MEMORY_CAP, CPU_SECONDS_CAP = 32 * MIB, 120


@dataclass(frozen=True)
class Answer:
    code: str | None
    """None if the core takes the model."""
    message: str
    skeleton: Path


class Probe:
    """`command` runs programs/probe.cpp."""

    def __init__(self, command, folder: Path) -> None:
        self._folder = folder
        self._process = subprocess.Popen(
            command, cwd=folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )

    @property
    def pid(self) -> int:
        return self._process.pid

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._process.communicate()

    def prepare(self, path: Path) -> Answer:
        self._process.stdin.write(bytes(path) + b"\n")
        self._process.stdin.flush()
        line = self._process.stdout.readline().decode(errors="replace")
        assert line, f"the probe ended with {self._process.wait()}"
        number, message = line.removesuffix("\n").split(" ", 1)
        return Answer(_NAMES.get(int(number)), message, self._folder / "skeleton")


def natively_under_caps(path: Path) -> Answer:
    caps = [f"--as={MEMORY_CAP}", f"--cpu={CPU_SECONDS_CAP}"]
    with Probe(["prlimit", *caps, build_probe()], path.parent) as capped:
        return capped.prepare(path)
