"""The shared libraries that a fresh machine has once scripts/install-system-packages has run."""

import re
from functools import cache
from pathlib import Path

from sdkgen.resources import ROOT
from tests.rigs.native.programs import run

_LOADER_FOLDERS = ("/lib/x86_64-linux-gnu", "/usr/lib/x86_64-linux-gnu", "/lib64", "/usr/lib")


@cache
def promised_libraries() -> frozenset[str]:
    """By file name. What this machine has for any other reason does not count."""
    files = map(Path, run(["dpkg-query", "--listfiles", *_promised_packages()]).splitlines())
    return frozenset(path.name for path in files if str(path.parent) in _LOADER_FOLDERS)


def _promised_packages() -> list[str]:
    fields = "${db:Status-Status}\t${Package}\t${Essential}\t${Pre-Depends},${Depends}\n"
    rows = [line.split("\t") for line in run(["dpkg-query", "-W", "-f", fields]).splitlines()]
    needs = {name: _certain(depends) for status, name, _, depends in rows if status == "installed"}
    promised = run([ROOT / "scripts/install-system-packages", "--list"]).split()
    promised += [name for _, name, is_essential, _ in rows if is_essential == "yes"]
    for name in promised:
        promised += [other for other in needs[name] if other in needs and other not in promised]
    return promised


def _certain(depends: str) -> list[str]:
    """Leaves out `a | b`, since another machine may have the other one."""
    entries = (entry for entry in depends.split(",") if entry and "|" not in entry)
    return list(dict.fromkeys(re.match(r"\s*([^\s:]+)", entry)[1] for entry in entries))
