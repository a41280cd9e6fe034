"""The format in which the harness and its runners exchange values.

A list is a count and then that many values. A file of inputs holds one list, and a file of outputs
one for each run. Each value starts with a tag:

- 0: absent.
- An element type's code: a rank, the 64-bit sizes, then the tensor's own little-endian bytes, or
  for strings each one's length and UTF-8.
- -1: a sequence: its element type's code or 0, a count, then the values.
- -2: a map: a tensor of keys, then a tensor of values.

Tags, counts and sizes are big-endian, as Java's data streams write them.
"""

import io
import math
import struct
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from sdkgen.model.spec import MapType, SequenceType, TensorType, ValueType, without_optional
from sdkgen.schema.element_types import BY_CODE, ElementType

Array = NDArray[Any]
Value = Array | list["Value"] | dict[Any, Any] | None
Values = Mapping[str, Value]
"""Inputs or outputs, by name."""

_ABSENT, _SEQUENCE, _MAP = 0, -1, -2


def encode_values(values: Sequence[Value], types: Sequence[ValueType]) -> bytes:
    return _ints(len(values)) + b"".join(map(_encode, values, types))


def decode_runs(data: bytes) -> Iterator[list[Value]]:
    file = io.BytesIO(data)
    while file.tell() < len(data):
        yield _decode_list(file)


def tensors_in(value: Value) -> Iterator[Array]:
    """A map's values count as one tensor."""
    if isinstance(value, list):
        for item in value:
            yield from tensors_in(item)
    elif value is not None:
        yield np.array(list(value.values())) if isinstance(value, dict) else np.asarray(value)


def byte_count(values: Values) -> int:
    return sum(tensor.nbytes for value in values.values() for tensor in tensors_in(value))


def tensor_bytes(array: Array, element: ElementType) -> bytes:
    """The elements as ONNX Runtime stores them, where narrow ones share a byte."""
    stored = np.ascontiguousarray(array, dtype=element.dtype)
    if element.bits >= 8:
        return stored.tobytes()
    bits = np.unpackbits(stored.reshape(-1, 1).view(np.uint8), axis=1, bitorder="little")
    return np.packbits(bits[:, : element.bits], bitorder="little").tobytes()


def tensor_from_bytes(data: bytes, element: ElementType, shape: Sequence[int]) -> Array:
    if element.bits >= 8:
        return np.frombuffer(data, element.dtype).reshape(shape)
    bit_count = math.prod(shape) * element.bits
    bits = np.unpackbits(np.frombuffer(data, np.uint8), count=bit_count, bitorder="little")
    unpacked = np.packbits(bits.reshape(-1, element.bits), axis=1, bitorder="little")
    return unpacked.view(element.dtype).reshape(shape)


def _ints(*numbers: int) -> bytes:
    return struct.pack(f">{len(numbers)}i", *numbers)


def _encode(value: Any, value_type: ValueType) -> bytes:
    if value is None:
        return _ints(_ABSENT)
    match without_optional(value_type):
        case TensorType(element):
            return _encode_tensor(np.asarray(value, element.dtype), element)
        case SequenceType(item):
            code = item.element.code if isinstance(item, TensorType) else _ABSENT
            return _ints(_SEQUENCE, code) + encode_values(value, [item] * len(value))
        case MapType(key, item):
            keys = _encode(list(value), TensorType(key, None))
            return _ints(_MAP) + keys + _encode(list(value.values()), TensorType(item, None))


def _encode_tensor(array: Array, element: ElementType) -> bytes:
    header = _ints(element.code, array.ndim) + struct.pack(f">{array.ndim}q", *array.shape)
    if element.kind != "String":
        return header + tensor_bytes(array, element)
    texts = [item if isinstance(item, bytes) else item.encode() for item in array.flat]
    return header + b"".join(_ints(len(text)) + text for text in texts)


def _read_int(file: BinaryIO) -> int:
    return int(struct.unpack(">i", file.read(4))[0])


def _decode_list(file: BinaryIO) -> list[Value]:
    return [_decode(file) for _ in range(_read_int(file))]


def _decode(file: BinaryIO) -> Any:
    tag = _read_int(file)
    if tag == _ABSENT:
        return None
    if tag == _SEQUENCE:
        _read_int(file)
        return _decode_list(file)
    if tag == _MAP:
        return dict(zip(_decode(file).tolist(), _decode(file), strict=True))
    element, rank = BY_CODE[tag], _read_int(file)
    shape = struct.unpack(f">{rank}q", file.read(8 * rank))
    if element.kind != "String":
        return tensor_from_bytes(file.read(element.byte_count(math.prod(shape))), element, shape)
    texts = [file.read(_read_int(file)).decode() for _ in range(math.prod(shape))]
    return np.array(texts, dtype=object).reshape(shape)
