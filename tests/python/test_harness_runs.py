"""Verdicts over several runs and launches."""

import numpy as np
import pytest

from sdkgen.cases import Case, Limits, Tolerance
from sdkgen.harness.inputs.sample import Sample
from sdkgen.harness.judging.expectation import Expectation
from sdkgen.harness.judging.growth import growth_per_run, may_be_growing
from sdkgen.harness.judging.verdict import judge
from sdkgen.harness.protocol.job import Run, parse_records
from sdkgen.sizes import KIB, MIB

INF = float("inf")


def launch(*outputs, facts="load_ms=1"):
    [outcome] = parse_records(f"{facts}\n\n")
    outcome.runs = [Run(f"run {n + 1}", n, {"y": np.float32(y)}) for n, y in enumerate(outputs)]
    return outcome


def judged(expected, *launches, **limits):
    samples = [Sample(f"sample {n}", {}, {"y": np.float32(y)}) for n, y in enumerate(expected)]
    return judge(Case(), launches, Expectation(samples), Limits(**limits))


def test_a_small_output_has_the_scale_of_all_samples():
    expected = [1e-9, 1, 2]

    assert judged(expected, launch(2e-9, 1, 2)).status == "passed"
    assert judged(expected[:1], launch(2e-9)).status == "failed"


@pytest.mark.parametrize(
    ("actual", "expected", "cosine", "top1"),
    [
        ([[1, 0], [0, 1]], [[1, 0], [1, 0]], 0.5, 0.5),
        ([2e-30, 4e-30], [1, 2], 1, 1),
        ([0, 0], [1, 2], 0, 0),
        ([0, 0], [0, 0], 1, 1),
        ([1, 2], [2, 2], 0.94868, 1),
        ([1, 0, -INF, -3e38], [0, 1, -INF, -3e38], 0, 0),
        ([[1], [2]], [[1], [2]], 1, None),
        ([1, np.nan], [1, 2], None, None),
    ],
)
def test_similarity_is_reported(actual, expected, cosine, top1):
    [output] = judged([expected], launch(actual)).outputs

    assert (output.cosine, output.top1_agreement) == (cosine and pytest.approx(cosine, 1e-5), top1)


@pytest.mark.parametrize(
    ("limits", "words"),
    [
        ({"min_cosine": {"*": 0.9}}, None),
        ({"min_cosine": {"*": 0.9, "y": 0.99}}, "its cosine similarity is 0.98"),
        ({"min_top1": {"y": 0.5}}, None),
        ({"min_top1": {"y": 0.6}}, "its top-1 agreement is 0.5, below 0.6"),
        ({"min_cosine": {"*": 0.9}, "tolerances": {"y": Tolerance(0.1)}}, "elements differ"),
        ({"min_cosine": {"*": 0.9}, "tolerances": {"float32": Tolerance(0.1)}}, "elements differ"),
    ],
)
def test_similarity_can_be_the_criterion(limits, words):
    expected = [[5, 6], [1, 9]]
    launches = launch(*expected), launch([6, 5], [1, 9])

    result = judged(expected, *launches, **limits)

    assert words in result.reason if words else result.status == "passed"


def test_no_similarity_admits_a_nan():
    assert judged([[1, 2]], launch([np.nan, 2]), min_cosine={"*": 0.1}).failure == "mismatch"


def test_a_criterion_that_fits_no_output_is_said_and_the_tolerance_stays():
    result = judged([1], launch(2), min_top1={"*": 0.5})

    assert result.failure == "mismatch"
    assert "--min-top1 was not applied" in result.notes[0]


@pytest.mark.parametrize(
    ("limit", "words"),
    [({"max_private": MIB}, "in the second launch"), ({"max_load_ms": 5}, "Loading took 9 ms")],
)
def test_budgets_hold_for_the_second_launch_too(limit, words):
    first = launch(facts="load_ms=1\nprivate_peak_bytes=1")
    second = launch(facts=f"load_ms=9\nprivate_peak_bytes={2 * MIB}")

    assert words in judged([1], first, second, **limit).reason


def test_a_failure_of_the_second_launch_says_so_and_keeps_the_firsts_figures():
    second = launch(facts="error_code=42")
    second.failure = "No."

    result = judged([1], launch(1), second)

    assert (result.reason, result.error_code) == ("In the second launch: No.", "LOAD_FAILED")
    assert result.load_ms == 1


@pytest.mark.parametrize(
    ("level", "is_suspect", "growth"),
    [
        (lambda run: 64 * KIB * run, True, 64 * KIB),
        (lambda run: 64 * KIB * run + MIB * (run % 6 == 1), True, 64 * KIB),
        (lambda run: MIB * min(run, 40), True, None),
        (lambda run: MIB * (run % 11), True, None),
        (lambda run: MIB * min(run, 2), False, None),
        (lambda run: KIB * run, False, None),
    ],
    ids=["leak", "leak under noise", "settles late", "collected", "settles", "bookkeeping"],
)
def test_growth_is_told_from_memory_that_settles(level, is_suspect, growth):
    levels = list(map(level, range(96)))

    assert may_be_growing(levels[:11]) == is_suspect
    assert growth_per_run(levels) == growth
