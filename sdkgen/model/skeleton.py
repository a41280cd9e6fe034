"""A model's graph, with references in place of its large tensors."""

import math
import os
import re
import secrets
from dataclasses import dataclass, replace
from pathlib import Path
from typing import BinaryIO

from google.protobuf.message import DecodeError
from onnx import ModelProto, TensorProto

from sdkgen.model import wire
from sdkgen.model.census import SMALLEST_LARGE_TENSOR, Holder, take_census
from sdkgen.model.errors import ModelFileError
from sdkgen.model.graphs import all_tensors
from sdkgen.model.outline import check_outline, damaged, open_file
from sdkgen.model.weight_files import find_weight_file, require_size, weight_file_name
from sdkgen.schema.element_types import BY_CODE
from sdkgen.sizes import KIB

_LARGEST_INT64 = (1 << 63) - 1
_OFFSET = re.compile("0*([0-9]{1,19})")
# Marks a reference into the model file itself while it is parsed. No model can guess it.
_HERE = secrets.token_hex(16)
_PLAIN_FIELDS: dict[int, int] = {
    TensorProto.FLOAT: TensorProto.FLOAT_DATA_FIELD_NUMBER,
    TensorProto.DOUBLE: TensorProto.DOUBLE_DATA_FIELD_NUMBER,
}
_VALUE_FIELDS = {
    field.number
    for field in TensorProto.DESCRIPTOR.fields
    if field.name.endswith("_data") and field.name != "external_data"
}


@dataclass(frozen=True)
class Weight:
    """A tensor whose values are not in the skeleton."""

    tensor: TensorProto
    path: Path
    offset: int
    size: int
    location: str | None
    """The external file's name, or None for the model file."""
    is_plain: bool
    """Whether the range is the tensor's memory. Otherwise it is a whole TensorProto."""
    may_be_external: bool
    """Whether ONNX Runtime would take it from an external file."""

    def maps_at(self, size: int) -> bool:
        """Whether an SDK would map it if it were that many plain bytes."""
        # Shape inference cannot read an external tensor, and it reads these types.
        is_index = self.tensor.data_type in (TensorProto.INT32, TensorProto.INT64)
        return self.may_be_external and size >= (64 * KIB if is_index else SMALLEST_LARGE_TENSOR)


@dataclass(frozen=True)
class Skeleton:
    path: Path
    proto: ModelProto
    weights: tuple[Weight, ...]


def read_skeleton(path: Path) -> Skeleton:
    """Refuses a bad model file, and one whose weight files are missing or short."""
    skeleton, problems = read_skeleton_leniently(path)
    if problems:
        raise problems[0]
    return skeleton


def read_skeleton_leniently(path: Path) -> tuple[Skeleton, list[ModelFileError]]:
    """Refuses only a bad model file, and returns one problem for each unusable weight file.

    The weights in such a file have their sizes, but their `path` must not be read.
    """
    with open_file(path) as file:
        size = os.fstat(file.fileno()).st_size
        check_outline(path, file, size)
        try:
            holders = take_census(path, file, size)
            proto = ModelProto.FromString(b"".join(_strip(file, 0, size, holders)))
        except wire.MalformedError as malformed:
            raise damaged(path, f"it is damaged at byte {malformed.position}") from None
        except DecodeError as error:
            raise damaged(path, "its graph is damaged") from error
    found = (_weight(path, *stored) for stored in all_tensors(proto))
    weights, problems = _find_files(path, tuple(filter(None, found)))
    return Skeleton(path, proto, weights), problems


def _strip(file: BinaryIO, start: int, end: int, holders: list[Holder]) -> list[bytes]:
    parts = []
    for field, children in holders:
        if children:
            inner = _strip(file, field.payload_start, field.end, children)
        else:
            inner = [_strip_tensor(file, field.payload_start, field.end)]
        header = wire.delimited_header(field.number, sum(map(len, inner)))
        parts += [wire.read_range(file, start, field.start), header, *inner]
        start = field.end
    return [*parts, wire.read_range(file, start, end)]


def _strip_tensor(file: BinaryIO, start: int, end: int) -> bytes:
    description = bytearray()
    values, value_fields = None, 0
    for field in wire.fields(file, start, end):
        if field.number in _VALUE_FIELDS:
            values, value_fields = field, value_fields + 1
        else:
            description += wire.read_range(file, field.start, field.end)
    tensor = TensorProto.FromString(bytes(description))
    if values is not None and tensor.data_location != TensorProto.EXTERNAL:
        plain_numbers = (TensorProto.RAW_DATA_FIELD_NUMBER, _PLAIN_FIELDS.get(tensor.data_type))
        is_plain = (
            value_fields == 1 and values.number in plain_numbers and values.type == wire.DELIMITED
        )
        if is_plain:
            start, end = values.payload_start, values.end
        tensor.external_data.add(key=_HERE, value=f"{start} {end - start} {is_plain:d}")
    return bytes(tensor.SerializeToString())


def point_at(tensor: TensorProto, place: dict[str, str], offset: int, size: int) -> None:
    tensor.data_location = TensorProto.EXTERNAL
    del tensor.external_data[:]
    for key, value in {**place, "offset": str(offset), "length": str(size)}.items():
        tensor.external_data.add(key=key, value=value)


def whole_tensor(weight: Weight) -> TensorProto:
    with open_file(weight.path) as file:
        stored = wire.read_range(file, weight.offset, weight.offset + weight.size)
    tensor = TensorProto()
    if weight.is_plain:
        tensor.CopyFrom(weight.tensor)
        tensor.ClearField("external_data")
        tensor.ClearField("data_location")
        tensor.raw_data = stored
    else:
        tensor.ParseFromString(stored)
    return tensor


def _weight(model_path: Path, tensor: TensorProto, may_be_external: bool) -> Weight | None:
    """Also refuses a tensor whose shape or place makes no sense, even if it is no weight."""
    entries = {entry.key: entry.value for entry in tensor.external_data}
    numbers = {
        entry.key: _number(model_path, entry.key, entry.value)
        for entry in tensor.external_data
        if entry.key in ("offset", "length")
    }
    element = BY_CODE.get(tensor.data_type)
    count = math.prod(tensor.dims)
    bits = element.bits if element else 0
    if min(tensor.dims, default=0) < 0 or count > _LARGEST_INT64 or count * bits >= 1 << 64:
        raise damaged(model_path, f"{tensor.name!r} has shape {list(tensor.dims)}")
    if _HERE in entries:
        offset, size, is_plain = map(int, entries[_HERE].split())
        point_at(tensor, {}, offset, size)
        return Weight(tensor, model_path, offset, size, None, bool(is_plain), may_be_external)
    if tensor.data_location != TensorProto.EXTERNAL:
        return None
    offset, length = numbers.get("offset", 0), numbers.get("length", 0)
    # A string, or a type that is newer than the table, has no known size.
    size = element.byte_count(count) if element and bits else length
    location = entries.get("location")
    if not location or not isinstance(location, str) or length not in (0, size):
        raise damaged(model_path, f"the external data of {tensor.name!r} does not fit it")
    name = weight_file_name(location)
    return Weight(tensor, model_path.parent / name, offset, size, name, True, may_be_external)


def _number(model_path: Path, key: str, text: str | bytes) -> int:
    digits = _OFFSET.fullmatch(text) if isinstance(text, str) else None
    if not digits or int(digits[1]) > _LARGEST_INT64:
        raise damaged(model_path, f"a weight's {key} is {text!r}")
    return int(digits[1])


def _find_files(
    model_path: Path, weights: tuple[Weight, ...]
) -> tuple[tuple[Weight, ...], list[ModelFileError]]:
    needed: dict[str, int] = {}
    for weight in weights:
        if weight.location is not None:
            end = weight.offset + weight.size
            needed[weight.location] = max(needed.get(weight.location, 0), end)
    paths: dict[str | None, Path] = {}
    problems = []
    for name, end in needed.items():
        try:
            paths[name] = find_weight_file(model_path, name)
            require_size(paths[name], end)
        except ModelFileError as problem:
            problems.append(problem)
    found = (replace(weight, path=paths.get(weight.location, weight.path)) for weight in weights)
    return tuple(found), problems
