"""The fields that a table is made of. core/text/table_fields.h reads them."""

import struct
import zlib
from collections.abc import Sequence
from itertools import accumulate

import numpy as np
from numpy.typing import ArrayLike, NDArray

MAGIC = b"SDKGENTK"
VERSION = 1
NONE = 0xFFFFFFFF
"""In place of an id or a limit."""
CODE_POINTS = 0x110000
_BLOCK = 128


def sealed(*fields: bytes) -> bytes:
    body = b"".join(fields)
    return MAGIC + struct.pack("<II", VERSION, zlib.crc32(body)) + body


def is_whole(table: bytes) -> bool:
    """Whether it is a table of this version, with the right checksum."""
    return table == sealed(table[len(sealed()) :])


def field(content: bytes) -> bytes:
    return struct.pack("<I", len(content)) + content


def text(content: str) -> bytes:
    return field(content.encode())


def array(values: ArrayLike, dtype: str = "<u4") -> bytes:
    return field(np.asarray(values, dtype).tobytes())


def numbers(*values: int) -> bytes:
    """A field for each."""
    return b"".join(array([value]) for value in values)


def counted(items: Sequence[bytes]) -> bytes:
    return numbers(len(items)) + b"".join(items)


def strings(items: Sequence[bytes]) -> bytes:
    return array([0, *accumulate(map(len, items))]) + field(b"".join(items))


def code_map(values: NDArray[np.uint16]) -> bytes:
    """A number for each code point, in blocks. Equal blocks are stored once."""
    blocks: dict[bytes, int] = {}
    rows = values.astype("<u2").reshape(-1, _BLOCK)
    index = [blocks.setdefault(row.tobytes(), len(blocks)) for row in rows]
    # The last entry stands for all later ones.
    while len(index) > 1 and index[-1] == index[-2]:
        index.pop()
    return array(index, "<u2") + field(b"".join(blocks))
