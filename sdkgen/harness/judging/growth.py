"""Tells memory that keeps growing from memory that settles."""

from collections.abc import Sequence
from itertools import pairwise

from sdkgen.sizes import KIB, MIB

_SUSPECT_PER_RUN = 16 * KIB
# A virtual machine that compiles the runner as it goes takes a few megabytes in all.
_LEAST_PER_QUARTER = MIB
_FEWEST_IN_A_THIRD = 2


def may_be_growing(after_runs: Sequence[float]) -> bool:
    """Whether a few runs' private bytes rise enough to be worth a longer look."""
    third = len(after_runs) // 3
    if third < _FEWEST_IN_A_THIRD:
        return False
    middle, last = after_runs[-2 * third : -third], after_runs[-third:]
    return min(last) - min(middle) >= third * _SUSPECT_PER_RUN


def growth_per_run(after_runs: Sequence[float]) -> int | None:
    """None unless each quarter of the runs holds more at its lowest than the one before."""
    quarter = len(after_runs) // 4
    lowest = [min(after_runs[start : start + quarter]) for start in range(0, 4 * quarter, quarter)]
    if any(after - before < _LEAST_PER_QUARTER for before, after in pairwise(lowest)):
        return None
    return round((lowest[3] - lowest[1]) / (2 * quarter))
