"""Runs a program in rounds, and measures between them what it holds.

The program takes a cache folder, a named pipe, and the numbers of rounds, and of runs and loads in
each. After a round it prints `round` and any counts of its own as `name=number`, and then opens the
pipe for writing, which blocks until it has been measured.
"""

import os
import re
import subprocess
import threading
from dataclasses import dataclass
from pathlib import Path

from sdkgen.harness.bindings.java.binding import JNI_WARNING

_LONGEST_SECONDS = 1800


@dataclass(frozen=True)
class Size:
    rounds: int
    runs: int
    """In each round, as are the loads."""
    loads: int
    settling_kib: int
    """How far private memory may still move."""


SHORT = Size(rounds=9, runs=300, loads=12, settling_kib=8192)
FULL = Size(rounds=12, runs=10_000, loads=100, settling_kib=2048)
GENERATING = Size(rounds=9, runs=300, loads=10, settling_kib=2048)
"""Each of its runs is a conversation and a completion, of about 25 tokens together."""
# Allocators and thread pools move these a little. Any other count must not rise at all.
_ALLOWED_RISE = {"mappings": 24, "threads": 2, "java_heap_kib": 128}


def _held_by(pid: int) -> dict[str, int]:
    process = Path(f"/proc/{pid}")
    status = dict(re.findall(r"^(\w+):\s+(\d+)", (process / "status").read_text(), re.M))
    return {
        "private_kib": sum(int(status[part]) for part in ("RssAnon", "RssShmem", "VmSwap")),
        "mappings": (process / "maps").read_bytes().count(b"\n"),
        "descriptors": len(list((process / "fd").iterdir())),
        "threads": int(status["Threads"]),
    }


def soak(argv, size: Size, scratch: Path, *, cwd: Path, env=None) -> set[str]:
    """Prints each count after each round, and returns the names of those that keep rising."""
    os.mkfifo(pause := scratch / "pause")
    arguments = [*argv, scratch / "cache", pause, size.rounds, size.runs, size.loads]
    counts, said = {}, []
    with subprocess.Popen(
        list(map(str, arguments)),
        cwd=cwd,
        env={**os.environ, **(env or {})},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        errors="replace",
    ) as process:
        watchdog = threading.Timer(_LONGEST_SECONDS, process.kill)
        watchdog.start()
        try:
            for line in process.stdout:
                if not line.startswith("round"):
                    said.append(line)
                    continue
                own = {name: int(count) for name, count in re.findall(r"(\w+)=(\d+)", line)}
                for name, count in (_held_by(process.pid) | own).items():
                    counts.setdefault(name, []).append(count)
                pause.read_bytes()
            assert process.wait() == 0, "".join(said[-40:])
        finally:
            watchdog.cancel()
            process.kill()
    assert not JNI_WARNING.search("".join(said)), "".join(said[-40:])
    assert len(counts["threads"]) == size.rounds
    print(f"{size.rounds * size.runs} runs and {size.rounds * size.loads} loads, by round:")
    print("\n".join(f"  {name}: {' '.join(map(str, row))}" for name, row in counts.items()))
    return _rising(counts, size)


def _rising(counts: dict[str, list[int]], size: Size) -> set[str]:
    """Those that stay higher in the last third than they ever were in the first."""
    third = size.rounds // 3
    allowed = {**_ALLOWED_RISE, "private_kib": size.settling_kib}
    return {
        name
        for name, row in counts.items()
        if min(row[-third:]) > max(row[:third]) + allowed.get(name, 0)
    }
