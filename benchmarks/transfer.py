"""Pushing a model, beside `adb push -Z`, and skipping one that the device already has.

scripts/with-device python -m benchmarks.transfer [--size 1G] [--rounds 5]
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click
from rich.table import Table

from sdkgen.cache import cache_root
from sdkgen.console import err, out
from sdkgen.devices import Store, Workspace, connect
from sdkgen.errors import SdkgenError
from sdkgen.sizes import MIB, format_size, parse_size
from tests.rigs.adb.board import Board
from tests.rigs.adb.server import AdbServer

BACKENDS = ("direct", "server")
PEER = "adb push -Z"
TARGET_RATIO = 0.8
TARGET_SKIP_SECONDS = 1.0

# A new interpreter, so that imports, connecting and finding the checksum all count.
SKIP = """
import sys
from pathlib import Path
from sdkgen.devices import Workspace, connect
with connect(sys.argv[1], backend=sys.argv[2]) as device, Workspace(device) as workspace:
    assert workspace.transfers[workspace.put(Path(sys.argv[3]), "model")].sent_bytes == 0
"""

Samples = dict[tuple[str, str], list[float]]


@click.command(help=__doc__)
@click.option("--size", default="1G", show_default=True)
@click.option("--rounds", default=5, show_default=True, type=click.IntRange(1))
def main(size: str, rounds: int) -> None:
    byte_count = parse_size(size)
    if byte_count < 16 * MIB:
        raise click.BadParameter("a transfer below 16M is too short to time", param_hint="--size")
    samples: Samples = defaultdict(list)
    cache_root().mkdir(parents=True, exist_ok=True)
    with (
        tempfile.TemporaryDirectory(dir=cache_root()) as folder,
        Board(Path(folder, "board")) as board,
        AdbServer(Path(folder, "server")) as server,
    ):
        os.environ.update(server.env, SDKGEN_CACHE=str(Path(folder, "cache")))
        model = Path(folder, "model.onnx")
        write_noise(model, byte_count)
        server.adb("connect", board.serial)
        for _ in range(rounds):
            push_with_adb(server, board, model, samples)
            for backend in BACKENDS:
                push_with_sdkgen(backend, board, model, samples)
    sys.exit(0 if report(samples, byte_count) else 1)


def write_noise(path: Path, size: int) -> None:
    with path.open("wb") as file:
        for start in range(0, size, MIB):
            file.write(os.urandom(min(MIB, size - start)))
        os.fsync(file.fileno())


def push_with_adb(server: AdbServer, board: Board, model: Path, samples: Samples) -> None:
    remote = "/data/local/tmp/peer"
    with timed(samples[PEER, "transfer"]):
        server.adb("push", "-Z", model, remote, timeout=3600)
    board.host_path(remote).unlink()


def push_with_sdkgen(backend: str, board: Board, model: Path, samples: Samples) -> None:
    with connect(board.serial, backend=backend) as device:
        with Workspace(device) as workspace, timed(samples[backend, "whole push"]):
            transfer = workspace.transfers[workspace.put(model, "model")]
        samples[backend, "transfer"].append(transfer.send_seconds)
        samples[backend, "checksum"].append(transfer.checksum_seconds)
        with timed(samples[backend, "skip"]):
            subprocess.run([sys.executable, "-c", SKIP, board.serial, backend, model], check=True)
        Store(device).clean()


@contextmanager
def timed(seconds: list[float]) -> Iterator[None]:
    started = time.perf_counter()
    yield
    seconds.append(time.perf_counter() - started)


def report(samples: Samples, size: int) -> bool:
    """Prints medians, and returns whether both targets are met."""
    median = {key: statistics.median(seconds) for key, seconds in samples.items()}
    ratio = {way: median[PEER, "transfer"] / median[way, "transfer"] for way in (PEER, *BACKENDS)}
    extras = ("checksum", "whole push", "skip")
    table = Table(format_size(size), "MiB/s (range)", "ratio", *extras, box=None)
    for way in ratio:
        speeds = sorted(size / MIB / seconds for seconds in samples[way, "transfer"])
        table.add_row(
            way,
            f"{statistics.median(speeds):.0f} ({speeds[0]:.0f}-{speeds[-1]:.0f})",
            f"{ratio[way]:.2f}",
            *(f"{median[way, extra]:.2f} s" if way != PEER else "" for extra in extras),
        )
    out.print(table)
    fast = max(ratio[backend] for backend in BACKENDS) >= TARGET_RATIO
    skips = max(median[backend, "skip"] for backend in BACKENDS) < TARGET_SKIP_SECONDS
    out.print(f"The faster backend reaches {TARGET_RATIO} of {PEER}: {'yes' if fast else 'NO'}")
    out.print(f"A skip takes under {TARGET_SKIP_SECONDS:g} s: {'yes' if skips else 'NO'}")
    return fast and skips


if __name__ == "__main__":
    try:
        main()
    except SdkgenError as error:
        err.print(str(error))
        sys.exit(error.exit_code)
