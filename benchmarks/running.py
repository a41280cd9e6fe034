"""The time of a run, and a long decoding loop, beside ONNX Runtime's Java package.

python -m benchmarks.running
"""

import time
from collections.abc import Iterator
from statistics import median

import click

from benchmarks.arena import Arena, Turn, hardware, print_table
from benchmarks.subjects import Verdict, arenas, exit_with, model_option, runtime_option
from sdkgen.sizes import MIB
from tests.rigs.models.exported import inputs_for

DECODERS = ("SmolLM2, float32", "SmolLM2, int4")
LAST_TOKEN, TOKENS_IN_A_TURN = 2000, 10
# Where its pages happen to lie makes a process faster or slower, so each round has new ones.
TURNS_IN_A_ROUND = 6
# After a run, ONNX Runtime's threads spin for a while on a core that the other contender needs.
SPINNING_SECONDS = 0.1


def turns(arena: Arena, threads: int, order: str, count: int) -> list[tuple[Turn, Turn]]:
    """Pairs of our turn and the peer's. Each of them goes first in every other pair."""
    pairs, is_watched = [], order.startswith("decode")
    with (
        arena.taking_turns("auto", threads, is_watched=is_watched) as ours,
        arena.taking_turns("ort-path", threads, is_watched=is_watched) as peer,
    ):
        for contender in (ours, peer):
            contender("run 0" if is_watched else "run 2")
        for index in range(count):
            taken = {}
            for contender in (ours, peer) if index % 2 else (peer, ours):
                time.sleep(SPINNING_SECONDS * (threads > 1))
                taken[contender] = contender(order)
            pairs.append((taken[ours], taken[peer]))
    return pairs


def run_verdicts(name: str, arena: Arena, rounds: int, table: list[list[str]]) -> Iterator[Verdict]:
    table.append([name])
    for threads in (1, 2):
        pairs = [
            pair for _ in range(rounds) for pair in turns(arena, threads, "run 2", TURNS_IN_A_ROUND)
        ]
        ratio = median(ours.milliseconds / peer.milliseconds for ours, peer in pairs)
        table[-1] += [f"{median(peer.milliseconds for _, peer in pairs) / 2:,.1f}", f"{ratio:.2f}×"]
        yield Verdict(f"{name}: run on {threads}", f"{ratio:.3f}×", "≤ 1.05×", ratio <= 1.05)


def decoding_verdicts(name: str, arena: Arena, table: list[list[str]]) -> Iterator[Verdict]:
    pairs = turns(arena, 1, f"decode {TOKENS_IN_A_TURN}", LAST_TOKEN // TOKENS_IN_A_TURN)
    ours, peer = (sum(turn.milliseconds for turn in side) for side in zip(*pairs, strict=True))
    peaks = [turn.private_bytes / MIB for turn in pairs[-1]]
    pasts = [value for port, value in inputs_for(arena.model).items() if port.startswith("past")]
    cache = sum(past.shape[1] * LAST_TOKEN * past.shape[3] * past.itemsize for past in pasts) / MIB
    speeds = [f"{1000 * LAST_TOKEN / milliseconds:.1f}" for milliseconds in (ours, peer)]
    table.append([name, f"{cache:.0f}", *speeds, *(f"{peak:,.0f}" for peak in peaks)])
    most = 2.5 * cache + 32
    yield Verdict(f"{name}: decoding speed", f"{peer / ours:.2f}×", "≥ 0.95×", peer / ours >= 0.95)
    yield Verdict(
        f"{name}: decoding peak", f"{peaks[0]:.0f} MiB", f"≤ {most:.0f} MiB", peaks[0] <= most
    )


@click.command()
@runtime_option
@model_option
@click.option("--rounds", default=5, show_default=True)
def main(runtime: str, names: list[str], rounds: int) -> None:
    """Prints the figures of docs/performance.md, and exits 1 if a target is missed."""
    runs: list[list[str]] = []
    loops: list[list[str]] = []
    verdicts: list[Verdict] = []
    for name, arena in arenas(names, runtime):
        arena.measure("auto", batches=0)
        verdicts += run_verdicts(name, arena, rounds, runs)
        if name in DECODERS:
            verdicts += decoding_verdicts(name, arena, loops)
    print(f"ONNX Runtime {runtime}, {hardware()}\n")
    print_table(["Model", "ORT on one thread, ms", "SDK", "ORT on two threads, ms", "SDK"], runs)
    print_table(
        ["Model", "Key-value cache, MiB", "Tokens a second", "ORT's", "Peak, MiB", "ORT's"], loops
    )
    exit_with(verdicts)


if __name__ == "__main__":
    main()
