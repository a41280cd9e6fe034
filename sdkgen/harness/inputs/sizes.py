"""Sizes for the open dimensions of generated inputs, from the names that exporters give them."""

import math
import re
from collections.abc import Mapping

from sdkgen.errors import BadInputError
from sdkgen.model.spec import Dimension, ModelSpec, TensorType

OTHER_SIZE = 16

_BATCH_SIZE = 1
_AUDIO_SAMPLES = 16000
_SIZES_BY_SYMBOL = {"num_channels": 3, "channels": 3, "height": 224, "width": 224}
_WHISPER_FEATURES = {"feature_size": 80, "encoder_sequence_length": 3000}
_CACHE_INPUT = re.compile(r"past|cache", re.IGNORECASE)
_PAST_SYMBOL = re.compile(r"past(?!.*\+)|cache_len", re.IGNORECASE)
_TOTAL_SYMBOL = re.compile(r"past.*\+|total_seq", re.IGNORECASE)
_TOKEN_INPUTS = ("decoder_input_ids", "input_ids", "inputs_embeds")


class InputSizes:
    """A batch is 1, a cache is empty, an image is 3 by 224 by 224, and the rest is `other_size`.

    `dims` has sizes by symbol, or by an input's name and axis, as in `audio:1`.
    """

    def __init__(
        self, spec: ModelSpec, dims: Mapping[str, int], other_size: int = OTHER_SIZE
    ) -> None:
        shapes = {p.name: p.type.shape or () for p in spec.inputs if isinstance(p.type, TensorType)}
        self._shapes, self._other_size = shapes, other_size
        symbols: dict[str, int] = {}
        for name, shape in shapes.items():
            for axis, symbol in enumerate(shape):
                if not isinstance(symbol, int):
                    usual = _usual_size(name, axis, symbol, other_size)
                    symbols.setdefault(symbol or f"{name}:{axis}", usual)
        if unknown := dims.keys() - symbols.keys():
            known = f"It has {', '.join(symbols)}." if symbols else "It has none."
            raise BadInputError(f"The model has no symbolic dimension {min(unknown)!r}. {known}")
        self._symbols = {**symbols, **dims}
        named = set(spec.symbols)
        self.past_symbols = list(filter(_PAST_SYMBOL.search, spec.symbols))
        self.past_length = max((self._symbols[name] for name in self.past_symbols), default=0)
        """How many tokens the caches hold."""
        tokens = next((name for name in _TOKEN_INPUTS if len(shapes.get(name, ())) > 1), None)
        if tokens is not None:
            # A mask covers the cached tokens and the new ones, even if its symbol says "+ 1".
            total = self.past_length + self.size(tokens, 1, shapes[tokens][1])
            for symbol in filter(_TOTAL_SYMBOL.search, named - dims.keys()):
                self._symbols[symbol] = total

    def size(self, name: str, axis: int, dimension: Dimension) -> int:
        if isinstance(dimension, int):
            return dimension
        usual = _usual_size(name, axis, dimension, self._other_size)
        return self._symbols.get(dimension or f"{name}:{axis}", usual)

    @property
    def has_cache(self) -> bool:
        return any(map(_CACHE_INPUT.search, self._shapes))

    @property
    def head_symbols(self) -> set[str]:
        """The open last dimensions of key-value caches, which only one size fits."""
        caches = (shape for name, shape in self._shapes.items() if _CACHE_INPUT.search(name))
        last = (shape[3] for shape in caches if len(shape) == 4)
        return {size for size in last if isinstance(size, str) and not _PAST_SYMBOL.search(size)}

    @property
    def element_count(self) -> int:
        return sum(
            math.prod(self.size(name, axis, size) for axis, size in enumerate(shape))
            for name, shape in self._shapes.items()
        )

    @property
    def sequence_length(self) -> int:
        """The first open dimension that is not a batch."""
        sizes = (
            self.size(name, axis, size)
            for name, shape in self._shapes.items()
            for axis, size in enumerate(shape)
            if axis > 0 and not isinstance(size, int)
        )
        return next(sizes, 1)


def _usual_size(name: str, axis: int, symbol: str | None, other_size: int) -> int:
    if symbol is not None and _PAST_SYMBOL.search(symbol):
        return 0
    if axis == 0 or "batch" in (symbol or ""):
        return _BATCH_SIZE
    if symbol is None and _CACHE_INPUT.search(name):
        return 0
    if name == "input_features" and symbol in _WHISPER_FEATURES:
        return _WHISPER_FEATURES[symbol]
    if name == "input_values":
        return _AUDIO_SAMPLES
    return _SIZES_BY_SYMBOL.get(symbol or "", other_size)
