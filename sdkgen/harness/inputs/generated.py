"""Seeded inputs that are valid for a model."""

from collections.abc import Mapping
from enum import Enum

import numpy as np

from sdkgen.harness.inputs.sizes import OTHER_SIZE, InputSizes
from sdkgen.harness.protocol.value_file import Array, Value
from sdkgen.model.spec import (
    MapType,
    ModelSpec,
    SequenceType,
    TensorType,
    ValueType,
    without_optional,
)
from sdkgen.schema.element_types import ElementType

_WORDS = ("the", "model", "runs", "naïve", "模型")
_TOKEN_INPUTS = ("input_ids", "decoder_input_ids")
_SMALLEST_VOCABULARY = 100
_CONSTANTS = {
    "use_cache_branch": 0,
    "sr": 16000,
    "sample_rate": 16000,
    "num_logits_to_keep": 1,
    "speed": 1,
    "scales": 1,
}


class Spread(Enum):
    """How floats are drawn, in the order in which to try."""

    NORMAL = "from a standard normal distribution"
    UNIT = "between 0 and 1"
    SMALL = "of about 0.01"
    PIXELS = "between 0 and 255"


def generate_inputs(
    spec: ModelSpec,
    dims: Mapping[str, int],
    seed: int = 0,
    index_ranges: Mapping[str, int] | None = None,
    other_size: int = OTHER_SIZE,
    spread: Spread = Spread.NORMAL,
) -> dict[str, Value]:
    """`dims` fixes symbols. `index_ranges` has the length of the table that an input indexes."""
    sizes = InputSizes(spec, dims, other_size)
    generator = _Generator(sizes, index_ranges or {}, np.random.default_rng(seed), spread)
    inputs = {p.name: generator.value(p.name, p.type) for p in spec.inputs if not p.has_default}
    mask = inputs.get("attention_mask")
    # A mask that never changed could be ignored unseen. Fused decoders take no padding.
    if seed % 2 and not sizes.has_cache and isinstance(mask, np.ndarray) and mask.ndim == 2:
        mask[:, mask.shape[1] - mask.shape[1] // 4 :] = 0
    return inputs


class _Generator:
    def __init__(
        self,
        sizes: InputSizes,
        index_ranges: Mapping[str, int],
        random: np.random.Generator,
        spread: Spread,
    ) -> None:
        self._sizes = sizes
        self._index_ranges = index_ranges
        self._random = random
        self._spread = spread

    def value(self, name: str, value_type: ValueType) -> Value:
        match without_optional(value_type):
            case TensorType(element, dimensions):
                shape = [
                    self._sizes.size(name, axis, size)
                    for axis, size in enumerate((None,) if dimensions is None else dimensions)
                ]
                return self._tensor(name, element, shape)
            case SequenceType(item):
                return [self.value(name, item) for _ in range(2)]
            case MapType(key, item):
                keys = _WORDS if key.kind == "String" else range(len(_WORDS))
                return dict(zip(keys, self._tensor("", item, [len(keys)]).tolist(), strict=True))

    def _tensor(self, name: str, element: ElementType, shape: list[int]) -> Array:
        if element.kind == "String":
            values = self._random.choice(_WORDS, shape)
        elif "mask" in name.lower():
            values = np.ones(shape)
        elif name in _CONSTANTS:
            values = np.full(shape, _CONSTANTS[name])
        elif element.kind in ("Float", "Half"):
            values = self._floats(shape)
        elif name.endswith("lengths"):
            values = np.full(shape, self._sizes.sequence_length)
        elif name in ("position_ids", "cache_position") and shape:
            positions = self._sizes.past_length + np.arange(shape[-1])
            values = np.broadcast_to(positions, shape)
        else:
            values = self._random.integers(0, self._integer_range(name, element), shape)
        return np.asarray(values).astype(element.dtype, order="C")

    def _floats(self, shape: list[int]) -> Array:
        if self._spread in (Spread.UNIT, Spread.PIXELS):
            highest = 1 if self._spread == Spread.UNIT else 255
            return self._random.uniform(0.01, 0.99, shape) * highest
        return self._random.standard_normal(shape) * (0.01 if self._spread == Spread.SMALL else 1)

    def _integer_range(self, name: str, element: ElementType) -> int:
        if name in self._index_ranges:
            return min(self._index_ranges[name], 1 << (element.bits - 1))
        if self._spread == Spread.PIXELS and element.bits == 8 and element.kind != "Bool":
            return 256 if element.kind == "Unsigned" else 128
        # Zero and one are valid as token types and classes.
        return _SMALLEST_VOCABULARY if name in _TOKEN_INPUTS else 2
