"""Load time, run time and private memory, beside ONNX Runtime's Java package.

python -m benchmarks.loading [--chart docs/performance.svg]
"""

import shutil
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from statistics import median

import click
import numpy as np

from benchmarks.arena import (
    PEER_VERSION,
    Arena,
    Sample,
    drop_from_page_cache,
    hardware,
    print_table,
)
from benchmarks.chart import draw_chart
from sdkgen.harness.inputs.generated import generate_inputs
from sdkgen.harness.protocol.value_file import Value
from sdkgen.harness.sites.opening import scratch_folder
from sdkgen.model.reader import read_model
from sdkgen.sizes import MIB
from tests.rigs.downloads import hub_file, minilm, synthetic

PEER, MAPPED, FIRST, LATER = "ORT by path", "mapped", "cached, first load", "cached, later loads"
CONTENDERS = {
    "ORT by byte[]": "ort-bytes",
    PEER: "ort-path",
    "heap": "heap",
    MAPPED: "mapped",
    FIRST: "cached",
    LATER: "cached",
}
# Each is a figure of ours over the peer's, with the most that it may be for 1 GiB and for MiniLM.
TARGETS = [
    (MAPPED, "private_bytes", 0.02, 0.10),
    (MAPPED, "load_ms", 1 / 100, 1 / 4),
    (MAPPED, "first_result_ms", 1 / 5, 1 / 2.5),
    (FIRST, "private_bytes", 0.05, 0.15),
    (LATER, "private_bytes", 0.05, 0.15),
    (LATER, "load_ms", 1 / 2.5, 1 / 4),
    (LATER, "run_ms", 1.05, 1.05),
]


@dataclass(frozen=True)
class Row:
    load_ms: float
    cold_load_ms: float
    first_result_ms: float
    cold_result_ms: float
    run_ms: float
    private_bytes: int
    disk_bytes: int


def subjects() -> dict[str, tuple[Path, dict[str, Value]]]:
    large, text = synthetic("1G"), minilm()
    voice = hub_file("rhasspy/piper-voices", "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx")
    phonemes: dict[str, Value] = {
        "input": np.arange(10, 42)[None],
        "input_lengths": np.array([32]),
        # Without noise, so that every run has the same length and result.
        "scales": np.array([0, 1, 0], np.float32),
    }
    return {
        "1 GiB": (large, generate_inputs(read_model(large), {"batch": 16})),
        "MiniLM": (text, generate_inputs(read_model(text), {"sequence_length": 128})),
        "Piper": (voice, phonemes),
    }


def measure(arena: Arena, rounds: int, batches: int) -> dict[str, Row]:
    """Contenders take turns, so that a slow spell of the machine hits them all."""
    cache = arena.folder / "cache"
    warm: dict[str, list[Sample]] = defaultdict(list)
    cold, disk = {}, {}
    for round_index in range(rounds + 1):
        for name, contender in CONTENDERS.items():
            if name != LATER:
                shutil.rmtree(cache, ignore_errors=True)
            stored = [path for path in cache.rglob("*") if path.is_file()]
            if round_index == 0:
                drop_from_page_cache([arena.model, *stored])
                cold[name] = arena.measure(contender)
            else:
                drop_from_page_cache([])
                warm[name].append(arena.measure(contender, batches if name != FIRST else 2))
            disk[name] = sum(path.stat().st_size for path in cache.rglob("*") if path.is_file())
    for name, sample in cold.items():
        if not np.isclose(sample.first_element, cold[PEER].first_element, rtol=1e-3, atol=1e-4):
            raise click.ClickException(f"{name} gives another result than the peer.")
    return {
        name: Row(
            load_ms=median(sample.load_ms for sample in samples),
            cold_load_ms=cold[name].load_ms,
            first_result_ms=median(sample.first_result_ms for sample in samples),
            cold_result_ms=cold[name].first_result_ms,
            run_ms=min(sample.run_ms for sample in samples),
            private_bytes=max(sample.private_bytes for sample in samples),
            disk_bytes=disk[name],
        )
        for name, samples in warm.items()
    }


def cells(row: Row) -> list[str]:
    return [
        f"{row.load_ms:,.0f} ({row.cold_load_ms:,.0f})",
        f"{row.first_result_ms:,.0f} ({row.cold_result_ms:,.0f})",
        f"{row.run_ms:,.1f}",
        f"{row.private_bytes / MIB:,.0f}",
        f"{row.disk_bytes / MIB:,.0f}",
    ]


def ratio_text(figure: str, ratio: float) -> str:
    if figure == "private_bytes":
        return f"{ratio:.1%}"
    return f"{ratio:.2f}×" if figure == "run_ms" else f"{1 / ratio:.1f}× faster"


@click.command()
@click.option("--runtime", default=PEER_VERSION, show_default=True)
@click.option("--rounds", default=5, show_default=True)
@click.option("--chart", type=click.Path(path_type=Path))
def main(runtime: str, rounds: int, chart: Path | None) -> None:
    """Prints the figures of docs/performance.md, and exits 1 if a target is missed."""
    results = {}
    for name, (model, inputs) in subjects().items():
        with scratch_folder() as folder:
            arena = Arena(folder, model, inputs, runtime)
            results[name] = measure(arena, rounds, batches=20 if name == "MiniLM" else 5)
    print(f"ONNX Runtime {runtime}, {hardware()}\n")
    print_table(
        ["Model", "Route", "Load, ms", "First result, ms", "Run, ms", "Private, MiB", "Disk, MiB"],
        (
            [model, name, *cells(row)]
            for model, rows in results.items()
            for name, row in rows.items()
        ),
    )
    lines, missed = [], False
    for name, figure, *limits in TARGETS:
        lines.append(
            [f"{name}: {figure.removesuffix('_ms').removesuffix('_bytes').replace('_', ' ')}"]
        )
        for rows, limit in zip(results.values(), limits, strict=False):
            ratio = getattr(rows[name], figure) / getattr(rows[PEER], figure)
            missed |= ratio > limit
            lines[-1] += [
                ratio_text(figure, ratio) + " MISSED" * (ratio > limit),
                ratio_text(figure, limit),
            ]
    print_table(["Against ORT by path", "1 GiB", "Target", "MiniLM", "Target"], lines)
    if chart:
        bars = {
            m: {n: (r.private_bytes / MIB, r.load_ms) for n, r in rows.items()}
            for m, rows in results.items()
        }
        draw_chart(chart, bars, ("Peak private memory, MiB", "Load time, ms"))
    raise SystemExit(missed)


if __name__ == "__main__":
    main()
