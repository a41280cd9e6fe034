"""One run's inputs, with the outputs that they should give."""

from dataclasses import dataclass, field

import numpy as np

from sdkgen.harness.protocol.value_file import Value, Values

MOST_SAMPLES = 10_000
# Fewer integers than this are more likely a shape or a length than data.
_FEWEST_TO_ROLL = 5


@dataclass(frozen=True)
class Sample:
    name: str
    inputs: Values
    outputs: Values = field(default_factory=dict)
    given: frozenset[str] = frozenset()
    """The outputs that are the user's, and not onnxruntime's."""

    @property
    def shapes(self) -> dict[str, tuple[int, ...]]:
        """Those of its input tensors."""
        return {n: value.shape for n, value in self.inputs.items() if isinstance(value, np.ndarray)}


def variation_of(sample: Sample) -> Sample:
    """Other inputs of the same shapes, whose values are still likely to be valid."""
    inputs = {name: _varied(name, value) for name, value in sample.inputs.items()}
    return Sample(f"a variation of {sample.name}", inputs)


def _varied(name: str, value: Value) -> Value:
    if not isinstance(value, np.ndarray) or "mask" in name.lower() or "position" in name.lower():
        return value
    if value.size >= _FEWEST_TO_ROLL or value.dtype.kind in "OU":
        value = np.asarray(np.roll(value, 1))
    is_float = value.dtype.kind == "f" or value.dtype.name == "bfloat16"
    return np.asarray(value * 0.9).astype(value.dtype) if is_float else value
