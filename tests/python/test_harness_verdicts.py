import ml_dtypes
import numpy as np
import pytest

from sdkgen.cases import Case, Limits, Tolerance
from sdkgen.harness.failure import Ended, death
from sdkgen.harness.judging.compare import compare_output
from sdkgen.harness.protocol.job import parse_records
from sdkgen.sizes import MIB
from tests.rigs.verdicts import judge

NAN, INF = float("nan"), float("inf")


def floats(*values):
    return np.array(values, np.float32)


def test_a_mismatch_shows_the_count_the_worst_element_and_both_values():
    verdict = compare_output("y", floats([1, 2.5], [9, 4]), floats([1, 2], [3, 4]))

    assert (verdict.ok, verdict.max_abs_error) == (False, 6)
    assert (
        verdict.reason == "2 of 4 elements differ; the worst, at [1, 0], is 9.0 and should be 3.0"
    )


@pytest.mark.parametrize(
    ("dtype", "near", "far"),
    [
        (np.float64, 1 + 1e-7, 1 + 1e-5),
        (np.float32, 1.001, 1.002),
        (np.float16, 1.01, 1.02),
        (ml_dtypes.bfloat16, 1.06, 1.1),
        (np.int8, 1, 2),
        (np.bool_, True, False),
    ],
)
def test_the_tolerance_depends_on_the_element_type(dtype, near, far):
    one = np.array(1, dtype)

    assert compare_output("y", np.array(near, dtype), one).ok
    assert not compare_output("y", np.array(far, dtype), one).ok


@pytest.mark.parametrize(
    ("scale", "near", "far"), [(1e-20, 5e-25, 2e-24), (1e-5, 5e-10, 2e-9), (1e6, 1, 3)]
)
def test_the_usual_tolerance_follows_the_outputs_scale(scale, near, far):
    expected = np.float32(np.arange(-50, 51) / 50 * scale)

    assert compare_output("y", expected + np.float32(near), expected).ok
    assert not compare_output("y", expected + np.float32(far), expected).ok


def test_mask_values_do_not_widen_the_tolerance():
    expected = np.float32(np.where(np.arange(100) < 20, np.linspace(1e-6, 2e-6, 100), -3e38))

    assert not compare_output("y", expected + np.float32(1e-7), expected).ok


@pytest.mark.parametrize("dtype", [np.float32, np.float16])
def test_coordinates_do_not_widen_the_tolerance_of_the_scores_beside_them(dtype):
    boxes = np.random.default_rng(0).random((20_000, 5)) * [640, 640, 640, 640, 1]

    other = boxes + np.array([0, 0, 0, 0, 0.02])

    assert not compare_output("y", other.astype(dtype), boxes.astype(dtype)).ok


def test_integers_that_doubles_cannot_tell_apart_differ():
    assert not compare_output("y", np.array([2**62 + 1]), np.array([2**62])).ok


@pytest.mark.parametrize("actual", [NAN, INF, -INF, 1.0])
@pytest.mark.parametrize("expected", [NAN, INF, -INF, 1.0])
def test_nan_and_infinity_match_only_themselves(actual, expected):
    verdict = compare_output("y", floats(actual), floats(expected), {"y": Tolerance(1e9, 1e9)})

    assert verdict.ok == (repr(actual) == repr(expected))
    assert verdict.max_abs_error == (0 if verdict.ok else None)


def test_an_outputs_own_tolerance_beats_its_types():
    tolerances = {"float32": Tolerance(1), "exact": Tolerance(0), "counts": Tolerance(1)}

    assert compare_output("y", floats(1.5), floats(1), tolerances).ok
    assert not compare_output("exact", floats(1.00001), floats(1), tolerances).ok
    assert compare_output("counts", np.uint8([4]), np.uint8([5]), tolerances).ok
    assert not compare_output("y", np.uint8([4]), np.uint8([5]), tolerances).ok


@pytest.mark.parametrize(
    ("actual", "expected", "words"),
    [
        (floats(1, 1), floats(1), "its shape is [2], expected [1]"),
        (floats(1), np.float64([1]), "its type is float32, expected float64"),
        (np.array(["a"], object), np.array(["b"], object), "is a and should be b"),
        ([floats(1), floats(2)], [floats(1), floats(3)], "in element 1, 1 of 1"),
        ([floats(1)], [], "it has 1 elements, expected 0"),
        ({"a": 1.0}, {"b": 1.0}, "its keys are ['a']"),
        ({"a": 1.0}, {"a": 2.0}, "should be 2.0"),
        (None, floats(1), "it has no value"),
    ],
)
def test_other_differences_are_described(actual, expected, words):
    assert words in compare_output("y", actual, expected).reason


def measured():
    runs = "".join(f"run_ms={time}\n" for time in range(1, 102))
    [outcome] = parse_records(
        f"load_ms=40\nwarm_load_ms=4\n{runs}private_peak_bytes={10 * MIB}\n"
        f"java_heap_peak_bytes={5 * MIB}\nmemory=0 1\nmemory=8 2\n\nunfinished=1\n"
    )
    return outcome


def test_a_case_on_its_budgets_passes_with_its_figures():
    limits = Limits(5 * MIB, 10 * MIB, max_load_ms=40, max_latency_ms=96)

    result = judge(Case(), measured(), {}, limits)

    assert (result.status, result.failure) == ("passed", None)
    assert (result.load_ms, result.warm_load_ms, result.run_ms, result.run_p95_ms) == (
        40,
        4,
        51,
        96,
    )
    assert result.memory == ((0, 1), (8, 2))


@pytest.mark.parametrize(
    ("limit", "words"),
    [
        ({"max_heap": 4 * MIB}, "The Java heap held 5.0 MiB, more than 4.0 MiB."),
        ({"max_private": 9 * MIB}, "Private memory rose by 10.0 MiB"),
        ({"max_load_ms": 39}, "Loading took 40 ms, more than 39 ms."),
        ({"max_latency_ms": 95}, "percentile of runs took 96 ms"),
    ],
)
def test_each_budget_fails_a_case(limit, words):
    result = judge(Case(), measured(), {}, Limits(**limit))

    assert (result.status, result.failure) == ("failed", "budget")
    assert words in result.reason


@pytest.mark.parametrize("limit", ["max_private", "max_latency_ms"])
def test_a_budget_that_was_not_measured_is_not_met(limit):
    [outcome] = parse_records("load_ms=1\n\n")

    assert "not proved" in judge(Case(), outcome, {}, Limits(**{limit: MIB})).reason


@pytest.mark.parametrize(
    ("ended", "kind"),
    [
        (Ended(None, ""), "timeout"),
        (Ended(139, ""), "native-crash"),
        (Ended(134, "", out_of_memory=True), "native-crash"),
        (Ended(137, "", out_of_memory=True), "memory-kill"),
        (Ended(137, ""), "killed"),
        (Ended(1, ""), "exit"),
    ],
)
def test_deaths_are_told_apart(ended, kind):
    assert death(ended, 1)[0] == kind
