"""This computer as a site."""

import os
import subprocess
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from sdkgen.harness.failure import SIGNALLED, VMSTAT, Ended, memory_kills
from sdkgen.harness.sites.base import Site
from sdkgen.toolchain.jdk import find_jdk
from sdkgen.toolchain.machine import buildable_host


class HostSite(Site):
    def __init__(self, scratch: Path) -> None:
        self.machine = buildable_host()
        self.scratch = scratch
        self.path = str(scratch / "site")
        self.model = f"{self.machine.system} {self.machine.processor}"

    def put(self, local: Path, name: str) -> None:
        link = Path(self.path, name)
        link.parent.mkdir(parents=True, exist_ok=True)
        link.symlink_to(local.absolute())

    def read(self, name: str) -> bytes | None:
        path = Path(self.path, name)
        return path.read_bytes() if path.exists() else None

    def run(self, argv: Sequence[str], env: Mapping[str, str], timeout: float) -> Ended:
        kills = self._memory_kills()
        ended = run_locally(argv, Path(self.path), env, timeout)
        return replace(ended, out_of_memory=self._memory_kills() > kills)

    def _memory_kills(self) -> int:
        return memory_kills(Path(VMSTAT).read_text()) if os.access(VMSTAT, os.R_OK) else 0

    def java(self) -> list[str]:
        return [str(find_jdk().tool("java"))]


def run_locally(argv: Sequence[str], folder: Path, env: Mapping[str, str], timeout: float) -> Ended:
    try:
        result = subprocess.run(
            argv,
            cwd=folder,
            env={**os.environ, **env},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            timeout=timeout,
            check=False,
        )
    except subprocess.TimeoutExpired as expired:
        return Ended(None, (expired.output or b"").decode(errors="replace"))
    code = result.returncode
    return Ended(SIGNALLED - code if code < 0 else code, result.stdout.decode(errors="replace"))
