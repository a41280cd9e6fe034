"""Runs Python with the sdkgen of this checkout, or with that of the release."""

import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from sdkgen.cache import cached_folder
from sdkgen.resources import ROOT
from tests.rigs.native.programs import run

RELEASE = "6bb4bfd"


@dataclass(frozen=True)
class Version:
    root: Path

    def python(self, *arguments, cwd, exit_code=0, **env) -> str:
        result = subprocess.run(
            [sys.executable, *map(str, arguments)],
            cwd=cwd,
            env={**os.environ, "PYTHONPATH": str(self.root), **env},
            capture_output=True,
            text=True,
            check=False,
        )
        assert result.returncode == exit_code, result.stdout + result.stderr
        return result.stdout

    def sdkgen(self, command_line: str, **where) -> str:
        return self.python("-m", "sdkgen", *command_line.split(), **where)


CURRENT = Version(ROOT)


def released() -> Version:
    """From Git's history, so a shallow clone needs `git fetch --unshallow` first."""

    def fill(folder: Path) -> None:
        archive = folder / "release.tar"
        run(["git", "archive", "--output", archive, RELEASE], cwd=ROOT)
        run(["tar", "--extract", "--file", archive], cwd=folder)
        archive.unlink()

    return Version(cached_folder(f"releases/{RELEASE}", fill))
