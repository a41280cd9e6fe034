"""Load time and private memory, beside ONNX Runtime's Java package.

python -m benchmarks.loading [--chart docs/performance.svg]
"""

import shutil
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean, median

import click
import numpy as np

from benchmarks.arena import Arena, Sample, drop_from_page_cache, hardware, print_table
from benchmarks.chart import draw_chart
from benchmarks.subjects import (
    LARGE,
    Verdict,
    arenas,
    at_least,
    exit_with,
    model_option,
    runtime_option,
)
from sdkgen.sizes import MIB

PEER, FIRST, LATER, BACKGROUND = "ORT by path", "first load", "later load", "later, in background"
CONTENDERS = {
    PEER: "ort-path",
    "heap": "heap",
    "mapped": "mapped",
    FIRST: "auto",
    LATER: "auto",
    BACKGROUND: "background",
}
WATCHED_ROUNDS = 2


@dataclass(frozen=True)
class Row:
    load_ms: float
    cold_load_ms: float
    first_result_ms: float
    cold_result_ms: float
    load_peak_bytes: int
    private_bytes: int
    left_bytes: int
    disk_bytes: int


def measure(arena: Arena, rounds: int) -> dict[str, Row]:
    """Contenders take turns, so that a slow spell of the machine hits them all."""
    cache = arena.folder / "cache"
    timed: dict[str, list[Sample]] = defaultdict(list)
    watched: dict[str, list[Sample]] = defaultdict(list)
    cold, disk = {}, {}
    for kind in ("cold", *["watched"] * WATCHED_ROUNDS, *["timed"] * rounds):
        for name, contender in CONTENDERS.items():
            if name not in (LATER, BACKGROUND):
                shutil.rmtree(cache, ignore_errors=True)
            files = [*arena.model.parent.iterdir(), *cache.rglob("*")] if kind == "cold" else []
            drop_from_page_cache(path for path in files if path.is_file())
            sample = arena.measure(contender, batches=0, is_watched=kind == "watched")
            if kind == "cold":
                cold[name] = sample
            else:
                (watched if kind == "watched" else timed)[name].append(sample)
            disk[name] = sum(path.stat().st_size for path in cache.rglob("*") if path.is_file())
    for name, sample in cold.items():
        if not np.isclose(sample.first_element, cold[PEER].first_element, rtol=0.02, atol=1e-3):
            raise click.ClickException(f"{name} gives another result than the peer.")
    return {
        name: Row(
            load_ms=median(sample.load_ms for sample in samples),
            cold_load_ms=cold[name].load_ms,
            first_result_ms=median(sample.first_result_ms for sample in samples),
            cold_result_ms=cold[name].first_result_ms,
            load_peak_bytes=max(sample.load_peak_bytes for sample in watched[name]),
            private_bytes=max(sample.private_bytes for sample in watched[name]),
            left_bytes=max(sample.left_bytes for sample in watched[name]),
            disk_bytes=disk[name],
        )
        for name, samples in timed.items()
    }


def lead_of_background(arena: Arena, rival: str, pairs: int) -> float:
    """How many times as soon the first result comes. The lead may be less than a launch's noise."""
    ratios = []
    for index in range(pairs):
        times = {
            name: arena.measure(CONTENDERS[name], batches=0, is_watched=False).first_result_ms
            for name in ((rival, BACKGROUND) if index % 2 else (BACKGROUND, rival))
        }
        ratios.append(times[rival] / times[BACKGROUND])
    return median(ratios)


def verdicts_on_first_result(model: str, arena: Arena, pairs: int) -> Iterator[Verdict]:
    targets = {LATER: 1} | ({PEER: 8} if model in (LARGE, "Whisper decoder, merged") else {})
    for rival, least in targets.items():
        figure = f"{model}: first result in background, against {rival}"
        yield at_least(figure, lead_of_background(arena, rival, pairs), least)


def cells(row: Row) -> list[str]:
    sizes = (row.load_peak_bytes, row.private_bytes, row.left_bytes, row.disk_bytes)
    return [
        f"{row.load_ms:,.0f} ({row.cold_load_ms:,.0f})",
        f"{row.first_result_ms:,.0f} ({row.cold_result_ms:,.0f})",
        *(f"{size / MIB:,.0f}" for size in sizes),
    ]


def verdicts_on_model(model: str, rows: dict[str, Row]) -> Iterator[Verdict]:
    peer, later = rows[PEER], rows[LATER]

    def at_most(figure: str, size: int, most: float) -> Verdict:
        measured = f"{size / MIB:.1f} MiB, {size / peer.load_peak_bytes:.0%} of ORT's peak"
        return Verdict(f"{model}: {figure}", measured, f"≤ {most / MIB:.0f} MiB", size <= most)

    yield at_least(f"{model}: later load", peer.load_ms / later.load_ms, 1)
    most = max(0.1 * peer.load_peak_bytes, 16 * MIB)
    yield at_most("peak of a later load", later.load_peak_bytes, most)
    yield at_most("peak of the first", rows[FIRST].load_peak_bytes, 0.75 * peer.load_peak_bytes)
    left = max(row.left_bytes for name, row in rows.items() if name != PEER)
    yield at_most("left after closing", left, 8 * MIB)


def verdicts(results: dict[str, dict[str, Row]]) -> Iterator[Verdict]:
    for model, rows in results.items():
        yield from verdicts_on_model(model, rows)
    real = [rows for model, rows in results.items() if model != LARGE]
    for name, least in ((LATER, 3.5), (BACKGROUND, 10)) if real else ():
        mean = geometric_mean(rows[PEER].load_ms / rows[name].load_ms for rows in real)
        yield at_least(f"Geometric mean: {name}", mean, least)


@click.command()
@runtime_option
@model_option
@click.option("--rounds", default=7, show_default=True)
@click.option("--pairs", default=41, show_default=True, help="For comparing first results.")
@click.option("--chart", type=click.Path(path_type=Path))
def main(runtime: str, names: list[str], rounds: int, pairs: int, chart: Path | None) -> None:
    """Prints the figures of docs/performance.md, and exits 1 if a target is missed."""
    results: dict[str, dict[str, Row]] = {}
    first_results: list[Verdict] = []
    for name, arena in arenas(names, runtime):
        results[name] = measure(arena, rounds)
        first_results += verdicts_on_first_result(name, arena, pairs)
    print(f"ONNX Runtime {runtime}, {hardware()}\n")
    sizes = ["Peak of the load", "Peak with a run", "After closing", "Disk"]
    print_table(
        ["Model", "Loaded with", "Load, ms", "First result, ms", *sizes],
        (
            [model, name, *cells(row)]
            for model, rows in results.items()
            for name, row in rows.items()
        ),
    )
    if chart:
        shown = (PEER, LATER, BACKGROUND)
        bars = {
            model: {name: (rows[name].load_peak_bytes / MIB, rows[name].load_ms) for name in shown}
            for model, rows in results.items()
        }
        draw_chart(chart, bars, ("private memory, MiB", "load time, ms"))
    exit_with([*first_results, *verdicts(results)])


if __name__ == "__main__":
    main()
