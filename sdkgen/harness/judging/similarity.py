"""How alike two tensors are as a whole, for results that rounding moves too far."""

from dataclasses import dataclass

import numpy as np

from sdkgen.harness.protocol.value_file import Array, Value

_MASK = 1e4


@dataclass(frozen=True)
class Similarity:
    cosine: float
    agreeing_rows: int
    """Along the last axis, those whose largest element is where the reference's is."""
    rows: int
    """Zero if the last axis has one element."""


def similarity_of(actual: Value, expected: Value) -> Similarity | None:
    """None unless both are several numbers of one form, with the same NaNs and infinities."""
    if not (isinstance(actual, np.ndarray) and isinstance(expected, np.ndarray)):
        return None
    is_alike = (actual.shape, actual.dtype) == (expected.shape, expected.dtype)
    if not is_alike or actual.size < 2 or actual.dtype.kind in "OUbc":
        return None
    got, wanted = actual.astype(np.float64), expected.astype(np.float64)
    finite = np.isfinite(got) & np.isfinite(wanted)
    if not np.array_equal(got[~finite], wanted[~finite], equal_nan=True):
        return None
    choices = (got.argmax(-1, keepdims=True), wanted.argmax(-1, keepdims=True))
    chosen, best = (np.take_along_axis(wanted, choice, -1) for choice in choices)
    agreeing = np.count_nonzero((chosen == best) | (choices[0] == choices[1]))
    rows = chosen.size if actual.shape[-1] > 1 else 0
    # Equal mask values, such as the lowest float, would outweigh all the rest.
    counts = finite & ((got != wanted) | (np.abs(wanted) < _MASK))
    return Similarity(_cosine(got[counts], wanted[counts]), min(int(agreeing), rows), rows)


def _cosine(got: Array, wanted: Array) -> float:
    sizes = [np.abs(vector).max(initial=0.0) for vector in (got, wanted)]
    if not all(sizes):
        return float(not any(sizes))
    got, wanted = got / sizes[0], wanted / sizes[1]
    return float(np.clip(got @ wanted / np.sqrt((got @ got) * (wanted @ wanted)), -1, 1))
