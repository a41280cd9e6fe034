"""Whether an output equals its reference, and if not, how it differs."""

import math
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any

import numpy as np

from sdkgen.cases import Tolerance
from sdkgen.harness.protocol.value_file import Array, Value
from sdkgen.harness.results import OutputVerdict

# Kernels differ between processors, and between packed and unpacked weights, in the order in which
# they add. The absolute part is multiplied by the output's scale. Every other type must be exact.
TOLERANCES = {
    "float64": Tolerance(1e-7, 1e-6),
    "float32": Tolerance(1e-4, 1e-3),
    "float16": Tolerance(5e-3, 1e-2),
    "bfloat16": Tolerance(3e-2, 5e-2),
}
FEWEST_FOR_A_SCALE = 16
_MOST_FOR_A_SCALE = 1 << 14

_ToleranceOf = Callable[[Array], Tolerance | None]


def is_float(tensor: Array) -> bool:
    return tensor.dtype.name in TOLERANCES


def scale_of(tensor: Array) -> float:
    """The size of its larger values, but above 1 only as far as its smaller ones are.

    One output may hold pixel coordinates beside scores. Only distinct magnitudes count, so that a
    mask value is one among many.
    """
    values = tensor[tensor != 0]
    # A stride would miss whole columns.
    if values.size > _MOST_FOR_A_SCALE:
        values = np.random.default_rng(0).choice(values, _MOST_FOR_A_SCALE)
    magnitudes = np.unique(np.abs(values[np.isfinite(values)].astype(np.float64)))
    if not magnitudes.size:
        return 0.0
    smaller, larger = np.percentile(magnitudes, [1, 90], method="lower")
    return float(min(larger, max(1, smaller)))


def compare_output(
    name: str,
    actual: Value,
    expected: Value,
    tolerances: Mapping[str, Tolerance] | None = None,
    usual_scale: float | None = None,
) -> OutputVerdict:
    """`tolerances` replace the usual ones, by an output's name or else by an element type's.

    `usual_scale` is for a tensor with too few elements to have a scale of its own.
    """
    tolerance_of = partial(tolerance_for, name, chosen=tolerances or {}, usual_scale=usual_scale)
    parts = list(_compare("", actual, expected, tolerance_of))
    reason = next((problem for _, problem in parts if problem), None)
    worst = max((error for error, _ in parts), default=0.0)
    return OutputVerdict(name, reason is None, worst if math.isfinite(worst) else None, reason)


def tolerance_for(
    name: str, wanted: Array, chosen: Mapping[str, Tolerance], usual_scale: float | None
) -> Tolerance | None:
    """None if the tensor must be exact."""
    own = chosen.get(name) or chosen.get(wanted.dtype.name)
    if own or not is_float(wanted):
        return own
    is_small = wanted.size < FEWEST_FOR_A_SCALE
    scale = usual_scale if is_small and usual_scale is not None else scale_of(wanted)
    usual = TOLERANCES[wanted.dtype.name]
    least = float(np.nextafter(*np.array([0, 1], wanted.dtype)))
    return Tolerance(max(usual.absolute * scale, least), usual.relative)


def _compare(
    where: str, actual: Any, expected: Any, tolerance_of: _ToleranceOf
) -> Iterator[tuple[float, str | None]]:
    """For each tensor inside, its largest error and any problem."""
    if actual is None or expected is None:
        if actual is not expected:
            yield math.inf, f"{where}it has {'no' if actual is None else 'an unexpected'} value"
    elif isinstance(actual, list):
        if len(actual) != len(expected):
            yield math.inf, f"{where}it has {len(actual)} elements, expected {len(expected)}"
        for index, pair in enumerate(zip(actual, expected, strict=False)):
            yield from _compare(f"{where}in element {index}, ", *pair, tolerance_of)
    elif isinstance(actual, dict):
        if actual.keys() != expected.keys():
            yield math.inf, f"{where}its keys are {list(actual)}, expected {list(expected)}"
        else:
            values = np.array(list(actual.values()))
            wanted = np.array(
                [expected[key] for key in actual],
                values.dtype if values.dtype.kind == "f" else None,
            )
            yield _compare_tensors(where, values, wanted, tolerance_of)
    else:
        yield _compare_tensors(where, actual, np.asarray(expected), tolerance_of)


def _compare_tensors(
    where: str, actual: Array, expected: Array, tolerance_of: _ToleranceOf
) -> tuple[float, str | None]:
    if actual.shape != expected.shape:
        return (
            math.inf,
            f"{where}its shape is {list(actual.shape)}, expected {list(expected.shape)}",
        )
    if actual.dtype.kind in "OU":
        wrong = np.asarray(actual != expected)
        errors = np.where(wrong, math.inf, 0.0)
    elif actual.dtype != expected.dtype:
        return math.inf, f"{where}its type is {actual.dtype}, expected {expected.dtype}"
    elif np.array_equal(actual, expected):
        return 0.0, None
    else:
        wrong, errors = _compare_numbers(actual, expected, tolerance_of(expected))
    if not wrong.any():
        return float(errors.max(initial=0.0)), None
    index = np.unravel_index(np.argmax(np.where(wrong, errors, -1.0)), wrong.shape)
    return float(errors.max()), (
        f"{where}{np.count_nonzero(wrong)} of {wrong.size} elements differ; the worst, at "
        f"{[int(i) for i in index]}, is {actual[index]!s} and should be {expected[index]!s}"
    )


def _compare_numbers(
    actual: Array, expected: Array, tolerance: Tolerance | None
) -> tuple[Array, Array]:
    with np.errstate(invalid="ignore", over="ignore"):
        got, wanted = actual.astype(np.float64), expected.astype(np.float64)
        same = (actual == expected) | (np.isnan(got) & np.isnan(wanted))
        difference = np.abs(got - wanted)
        errors = np.where(same, 0.0, np.where(np.isfinite(difference), difference, math.inf))
        if tolerance is None:
            return np.asarray(~same), errors
        allowed = tolerance.absolute + tolerance.relative * np.abs(wanted)
        return np.asarray(~same & ~(np.isfinite(errors) & (errors <= allowed))), errors
