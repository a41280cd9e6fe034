"""The inputs of a verification, and the outputs that they should give."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from sdkgen.cases import Limits
from sdkgen.errors import BadInputError
from sdkgen.harness.inputs.generated import generate_inputs
from sdkgen.harness.inputs.given import checked_inputs, read_data
from sdkgen.harness.inputs.sizes import OTHER_SIZE, InputSizes
from sdkgen.harness.judging.compare import Noise, compare_output
from sdkgen.harness.judging.reference import Reference
from sdkgen.harness.protocol.value_file import Value
from sdkgen.harness.subject import Subject
from sdkgen.model.spec import ModelSpec

# Vision models want a multiple of their stride, and audio models a whole frame.
_LARGER_SIZES = (224, 256, 512, 1024)
_MOST_ELEMENTS = 1 << 24


@dataclass(frozen=True)
class Expectation:
    inputs: Mapping[str, Value]
    outputs: Mapping[str, Value | Noise]
    is_given: bool = False
    """Whether the outputs are the user's, and not onnxruntime's."""
    notes: tuple[str, ...] = ()


def expectation_of(
    subject: Subject,
    data: Path | Mapping[str, Any] | None,
    dims: Mapping[str, int],
    limits: Limits,
) -> Expectation:
    model, spec = subject.path, subject.spec
    if data is None:
        return _for_generated_inputs(subject, dims, limits)
    if dims:
        raise BadInputError("--dim sizes generated inputs, and --data replaces them. Give one.")
    if isinstance(data, Path):
        inputs, outputs = read_data(data, spec)
    else:
        inputs, outputs = checked_inputs(dict(data), spec, "the given inputs"), None
    if outputs:
        return Expectation(inputs, outputs, is_given=True)
    return _computed(Reference(model, spec), inputs, limits)


def _for_generated_inputs(subject: Subject, dims: Mapping[str, int], limits: Limits) -> Expectation:
    spec, ranges = subject.spec, subject.index_ranges
    sizes = list(_sizes_to_try(spec, dims))
    reference = Reference(subject.path, spec)
    refusals: list[BadInputError] = []
    for size in sizes:
        inputs = generate_inputs(spec, dims, index_ranges=ranges, other_size=size)
        note = f"Open dimensions are {size}, since the model refuses {OTHER_SIZE}."
        try:
            return _computed(reference, inputs, limits, *([note] if refusals else []))
        except BadInputError as refusal:
            refusals.append(refusal)
    raise refusals[0]


def _sizes_to_try(spec: ModelSpec, dims: Mapping[str, int]) -> Iterator[int]:
    yield OTHER_SIZE
    least = InputSizes(spec, dims).element_count
    for size in _LARGER_SIZES:
        if least < InputSizes(spec, dims, size).element_count <= _MOST_ELEMENTS:
            yield size


def _computed(
    reference: Reference, inputs: Mapping[str, Value], limits: Limits, *notes: str
) -> Expectation:
    first, second = reference.run(inputs), reference.run(inputs)
    noise = {
        name: Noise((value, np.asarray(second[name])))
        for name, value in first.items()
        if isinstance(value, np.ndarray)
        and not compare_output(name, second[name], value, limits.tolerances).ok
    }
    if noise:
        notes += (
            f"The values of {', '.join(map(repr, noise))} were not compared, only the shape and "
            "that they are finite: onnxruntime itself changes them from run to run. To compare "
            "them, give --data that turns the noise off, or a --tolerance above it.",
        )
    return Expectation(inputs, {**first, **noise}, notes=notes)
