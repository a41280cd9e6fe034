"""Generates any number of samples, in every size that was asked for."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Self

from sdkgen.errors import BadInputError
from sdkgen.harness.inputs.generated import Spread, generate_inputs
from sdkgen.harness.inputs.sample import Sample
from sdkgen.harness.inputs.sizes import OTHER_SIZE, InputSizes
from sdkgen.model.spec import ModelSpec

MOST_SIZES = 256
# Vision models want a multiple of their stride, and audio models a whole frame.
_LARGER_SIZES = (224, 256, 512, 1024)
_HEAD_SIZES = (64, 128, 96, 80, 256, 32, 48)
_PAST_TOKENS = 4
_MOST_ELEMENTS = 1 << 24


@dataclass(frozen=True)
class Recipe:
    spec: ModelSpec
    index_ranges: Mapping[str, int]
    sizes: Sequence[Mapping[str, int]]
    """Each combination of the user's dimensions, from the largest down."""
    other_size: int = OTHER_SIZE
    spread: Spread = Spread.NORMAL

    @classmethod
    def of(
        cls, spec: ModelSpec, index_ranges: Mapping[str, int], dims: Mapping[str, Sequence[int]]
    ) -> Self:
        if not 0 < (count := math.prod(len(set(sizes)) for sizes in dims.values())) <= MOST_SIZES:
            raise BadInputError(
                f"The sizes of --dim make {count} combinations. Give 1 to {MOST_SIZES}."
            )
        choices = product(*map(dict.fromkeys, dims.values()))
        sizes = [dict(zip(dims, choice, strict=True)) for choice in choices]
        sizes.sort(key=lambda chosen: -InputSizes(spec, chosen).element_count)
        return cls(spec, index_ranges, sizes)

    def sample(self, number: int) -> Sample:
        """Successive numbers go round the sizes."""
        seed, size = divmod(number, len(self.sizes))
        dims = self.sizes[size]
        inputs = generate_inputs(
            self.spec, dims, seed, self.index_ranges, self.other_size, self.spread
        )
        sized = "".join(f", {name}={value}" for name, value in dims.items())
        return Sample(f"generated sample {seed + 1}{sized}", inputs)

    def fuller(self) -> Iterator[tuple[Self, str]]:
        """Those that may fill outputs which this one leaves empty, each with what it changes."""
        pasts = [s for s in InputSizes(self.spec, {}).past_symbols if s not in self.sizes[0]]
        if pasts:
            yield self._with(pasts, _PAST_TOKENS), f"caches hold {_PAST_TOKENS} tokens"
        for spread in list(Spread)[1:]:
            yield replace(self, spread=spread), f"values are {spread.value}"

    def _with(self, symbols: Sequence[str], size: int) -> Self:
        return replace(self, sizes=[{**own, **dict.fromkeys(symbols, size)} for own in self.sizes])

    def alternatives(self) -> Iterator[Self]:
        """Those with other sizes for the dimensions that nothing decides, for a model to refuse."""
        usual = InputSizes(self.spec, self.sizes[0])
        if heads := [symbol for symbol in usual.head_symbols if symbol not in self.sizes[0]]:
            yield from (self._with(heads, size) for size in _HEAD_SIZES)
        for size in _LARGER_SIZES:
            count = InputSizes(self.spec, self.sizes[0], size).element_count
            if usual.element_count < count <= _MOST_ELEMENTS:
                yield replace(self, other_size=size)
