"""Walks every message of an ONNX file before parsing expands it, as the native core does."""

import re
from collections import defaultdict
from pathlib import Path
from typing import BinaryIO, NamedTuple

from onnx import TensorProto

from sdkgen.model import wire
from sdkgen.model.limits import LIMITS
from sdkgen.schema.tables import macro_rows

SMALLEST_LARGE_TENSOR = 4096

_WINDOW = 16384
_ROWS = macro_rows("onnx_schema")
_ONCE = {(parent, number) for parent, number, _, occurs in _ROWS if occurs == "Once"}
_CHILDREN: dict[str, dict[int, str]] = defaultdict(dict)
for _parent, _number, _child, _ in _ROWS:
    _CHILDREN[_parent][_number] = _child

_DIMS, _LOCATION = TensorProto.DIMS_FIELD_NUMBER, TensorProto.DATA_LOCATION_FIELD_NUMBER
_PLAIN = {
    TensorProto.RAW_DATA_FIELD_NUMBER,
    TensorProto.FLOAT_DATA_FIELD_NUMBER,
    TensorProto.DOUBLE_DATA_FIELD_NUMBER,
}


def _tags(wire_type: int) -> bytes:
    numbers = set(range(1, 16)) - {_DIMS, _LOCATION}
    return b"[%s]" % re.escape(bytes(number << 3 | wire_type for number in numbers))


# A tree ensemble stores tens of millions of numbers, each as a field of its own.
_NUMBERS = re.compile(
    rb"(?:%s[\x80-\xff]{0,9}+[\x00-\x7f]|%s.{4}|%s.{8})*+"
    % (_tags(wire.VARINT), _tags(wire.FIXED32), _tags(wire.FIXED64)),
    re.DOTALL,
)


class Holder(NamedTuple):
    """A large tensor, or a message with some among its descendants."""

    field: wire.Field
    children: "list[Holder]"


def take_census(path: Path, file: BinaryIO, size: int) -> list[Holder]:
    """Raises at the first limit that it passes, and MalformedError at the first damage."""
    census = _Census(path, file)
    holders = census.message("Model", 0, size, 1, b"", 0)
    LIMITS["SkeletonBytes"].check(size - census.plain_bytes, path)
    return holders


class _Census:
    def __init__(self, path: Path, file: BinaryIO) -> None:
        self.path, self.file = path, file
        self.left = {name: limit.most for name, limit in LIMITS.items()}
        self.plain_bytes = 0

    def message(
        self, kind: str, position: int, end: int, depth: int, window: bytes, base: int
    ) -> list[Holder]:
        """`window` is the file from `base` on. This runs for every field, so it calls little."""
        children, left, is_tensor = _CHILDREN[kind], self.left, kind == "Tensor"
        holders, seen, rank = [], set(), 0
        refill_at = base + len(window) - wire.LONGEST_HEADER
        while position < end:
            if position > refill_at:
                # The padding keeps the look at a second byte inside the window.
                base, refill_at = position, position + _WINDOW - wire.LONGEST_HEADER
                window = wire.read_range(self.file, base, base + _WINDOW).ljust(_WINDOW, b"\0")
            start = position
            tag, size = window[start - base], window[start - base + 1]
            if tag & 0x87 == wire.DELIMITED and tag > 7 and size < 0x80 and start + 2 + size <= end:
                number, payload, position = tag >> 3, start + 2, start + 2 + size
            else:
                position = base + _NUMBERS.match(window, start - base, end - base).end()  # type: ignore[union-attr]
                if position > start:
                    continue
                field = wire.field_at(window, base, start, end)
                number, payload, position = field.number, field.payload_start, field.end
                if field.type != wire.DELIMITED:
                    if is_tensor and field.type == wire.VARINT:
                        rank = self._tensor_number(field, rank)
                    continue
                size = field.payload_size
            if is_tensor:
                rank = self._tensor_bytes(number, payload, position, rank)
            child = children.get(number)
            if child is None or child == "Name":
                left["Strings"] -= 1
                if left["Strings"] < 0:
                    raise LIMITS["Strings"].exceeded(self.path)
                if child and size > left["NameBytes"]:
                    raise LIMITS["NameBytes"].exceeded(self.path)
                continue
            if number in seen:
                raise wire.MalformedError(start)
            if (kind, number) in _ONCE:
                seen.add(number)
            self._count("Messages")
            if depth >= left["Nesting"]:
                raise LIMITS["Nesting"].exceeded(self.path)
            if child == "Node":
                self._count("Nodes")
            elif child == "Tensor":
                self._count("Tensors")
            elif child == "Dimension":
                rank = self._one_more_dimension(rank)
            inner = self.message(child, payload, position, depth + 1, window, base) if size else []
            if inner or (child == "Tensor" and size >= SMALLEST_LARGE_TENSOR):
                field = wire.Field(number, wire.DELIMITED, size, start, payload, position)
                holders.append(Holder(field, inner))
        return holders

    def _count(self, limit: str) -> None:
        self.left[limit] -= 1
        if self.left[limit] < 0:
            raise LIMITS[limit].exceeded(self.path)

    def _one_more_dimension(self, rank: int) -> int:
        LIMITS["Rank"].check(rank + 1, self.path)
        return rank + 1

    def _tensor_number(self, field: wire.Field, rank: int) -> int:
        if field.number == _LOCATION and field.value > TensorProto.EXTERNAL:
            raise wire.MalformedError(field.start)
        return self._one_more_dimension(rank) if field.number == _DIMS else rank

    def _tensor_bytes(self, number: int, start: int, end: int, rank: int) -> int:
        if number in _PLAIN and end - start >= SMALLEST_LARGE_TENSOR:
            self.plain_bytes += end - start
        elif number == _DIMS:
            packed, position = wire.read_range(self.file, start, min(end, start + _WINDOW)), start
            while position < end:
                rank = self._one_more_dimension(rank)
                _, position = wire.varint_at(packed, start, position, end)
        return rank
