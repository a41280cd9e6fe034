"""Places every case's memory samples on one pair of axes. Coordinates are percentages."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count, pairwise

from sdkgen.harness.results import CaseResult
from sdkgen.sizes import GIB, MIB

_MOST_STEPS = 5

Samples = Sequence[tuple[int, int]]


@dataclass(frozen=True)
class Axis:
    end: float
    ticks: tuple[tuple[float, str], ...]
    """Each one's percentage of the axis, and its label."""

    def percent(self, value: float) -> float:
        # Memory can fall below its level before the load.
        return round(max(value, 0) / self.end * 100, 2)


@dataclass(frozen=True)
class Curve:
    relaunch: bool
    points: str
    loaded: tuple[float, float] | None
    """The point at which the load ended."""


@dataclass(frozen=True)
class Chart:
    time: Axis
    memory: Axis
    curves: dict[int, list[Curve]]
    """By the case's number, from 1."""


def memory_chart(cases: Sequence[CaseResult]) -> Chart | None:
    samples = [sample for case in cases for sample in (*case.memory, *case.relaunch_memory)]
    if not samples:
        return None
    end, top = max(1, *(t for t, _ in samples)), max(MIB, *(size for _, size in samples))
    time = _axis(end, 1000, "s") if end >= 2000 else _axis(end, 1, "ms")
    memory = _axis(top, GIB, "GiB") if top >= GIB else _axis(top, MIB, "MiB")

    def curve(relaunch: bool, samples: Samples, load_ms: float | None) -> Curve:
        def place(sample: tuple[float, float]) -> tuple[float, float]:
            return time.percent(sample[0]), round(100 - memory.percent(sample[1]), 2)

        points = " ".join(f"{x:g},{y:g}" for x, y in map(place, samples))
        loaded = None if load_ms is None else place(_sample_at(load_ms, samples))
        return Curve(relaunch, points, loaded)

    curves = {}
    for number, case in enumerate(cases, start=1):
        launches = (
            (False, case.memory, case.load_ms),
            (True, case.relaunch_memory, case.relaunch_load_ms),
        )
        if drawn := [curve(*launch) for launch in launches if launch[1]]:
            curves[number] = drawn
    return Chart(time, memory, curves)


def _axis(largest: float, unit: int, unit_name: str) -> Axis:
    """From 0 to at least `largest`, in round steps."""
    round_steps = (digit * 10.0**power for power in count(-1) for digit in (1, 2, 5))
    step = next(step for step in round_steps if step * unit * _MOST_STEPS >= largest)
    steps = math.ceil(largest / (step * unit))
    ticks = [(round(i / steps * 100, 2), f"{i * step:g} {unit_name}") for i in range(1, steps + 1)]
    return Axis(steps * step * unit, ((0.0, "0"), *ticks))


def _sample_at(time: float, samples: Samples) -> tuple[float, float]:
    for (start, before), (end, after) in pairwise(samples):
        if start <= time < end:
            return time, before + (after - before) * (time - start) / (end - start)
    return samples[0] if time < samples[0][0] else samples[-1]
