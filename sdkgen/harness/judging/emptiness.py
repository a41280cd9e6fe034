"""Finds the comparisons that would pass with other weights too."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from sdkgen.harness.inputs.sample import Sample
from sdkgen.harness.judging.compare import compare_output, is_float
from sdkgen.harness.protocol.value_file import Array, Values, tensors_in

_MOST_NAMED = 5


def quoted(names: Iterable[str]) -> str:
    listed = [repr(name) for name in names]
    rest = len(listed) - _MOST_NAMED
    return ", ".join(listed[:_MOST_NAMED]) + (f" and {rest} more" if rest > 0 else "")


def _tensors(samples: Sequence[Sample], name: str) -> Iterator[Array]:
    for sample in samples:
        yield from (tensor for tensor in tensors_in(sample.outputs[name]) if tensor.size)


def never_finite(samples: Sequence[Sample], names: Iterable[str]) -> list[str]:
    def holds_a_number(tensor: Array) -> bool:
        return not is_float(tensor) or bool(np.isfinite(tensor).any())

    return [name for name in names if set(map(holds_a_number, _tensors(samples, name))) == {False}]


def holds_nan(samples: Sequence[Sample]) -> bool:
    tensors = (tensor for name in samples[0].outputs for tensor in _tensors(samples, name))
    return any(is_float(tensor) and np.isnan(tensor).any() for tensor in tensors)


def always_blank(samples: Sequence[Sample], names: Iterable[str]) -> list[str]:
    """Those without elements, or whose floats are all zero. An integer zero may be a class."""
    return [
        name
        for name in names
        if all(is_float(tensor) and not tensor.any() for tensor in _tensors(samples, name))
    ]


def always_zero(samples: Sequence[Sample], name: str) -> bool:
    return not any(tensor.astype(bool).any() for tensor in _tensors(samples, name))


def differ(values: Sequence[Values], names: Iterable[str]) -> bool:
    """Whether the first, given in place of the others, would be caught."""
    first, *others = values
    return any(
        not compare_output(name, first.get(name), other.get(name)).ok
        for name in names
        for other in others
    )
