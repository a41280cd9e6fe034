"""The calls that a runner makes to a model's task API, and what they answer.

The calls travel as one list of a value file, each as a tensor of strings: the method, a number,
and then the texts or the picture. A picture is its file. Raw pixels add their format, width,
height, row stride, rotation, and 1 if they are mirrored. The texts of `complete` and `chat` follow
the fields of a `Decoding`, of which None is empty.

The runner writes an empty list once the model has loaded, and then a list for each call:

- The tokenizer's methods: the ids, the mask and the type ids.
- `embed`: a tensor for each text.
- `classify`: the labels' indices, names and scores.
- `prepare`: the tensor, and a tensor of six numbers: the picture's width and height, and where
  the input's points (0, 0) and (FAR_POINT, FAR_POINT) lie in the picture.
- `complete` and `chat`: a tensor of the lines that replies.py describes.
"""

import struct
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import astuple, dataclass
from enum import StrEnum
from pathlib import Path
from typing import Literal

import numpy as np

from sdkgen.harness.protocol.value_file import Array, decode_runs, encode_values
from sdkgen.harness.results import Step
from sdkgen.model.spec import TensorType
from sdkgen.schema.element_types import BY_NAME

FAR_POINT = 100

Answer = list[Array]


class Method(StrEnum):
    ENCODE = "encode"
    ENCODE_BATCH = "encode-batch"
    ENCODE_PAIR = "encode-pair"
    EMBED = "embed"
    EMBED_BATCH = "embed-batch"
    CLASSIFY_TEXT = "classify-text"
    CLASSIFY_PAIR = "classify-pair"
    PREPARE = "prepare"
    CLASSIFY_PICTURE = "classify-picture"
    COMPLETE = "complete"
    CHAT = "chat"
    """Its texts are the messages of one conversation."""


@dataclass(frozen=True)
class Decoding:
    """How to generate. The defaults are greedy."""

    system: str = ""
    temperature: float | None = None
    top_k: int = 0
    top_p: float = 1.0
    seed: int | None = None


@dataclass(frozen=True)
class Pixels:
    """What a file of raw pixels holds, and how to turn them upright."""

    format: Literal["rgba", "rgb", "grey"]
    width: int
    height: int
    row_stride: int
    rotation: int
    is_mirrored: bool
    """After the rotation."""


@dataclass(frozen=True)
class Picture:
    path: Path
    pixels: Pixels | None = None
    """None if the SDK decodes the file."""


@dataclass(frozen=True)
class Call:
    method: Method
    step: Step
    samples: tuple[str, ...]
    """The names of its texts, or of its picture."""
    texts: tuple[str, ...] = ()
    picture: Picture | None = None
    number: int = 0
    """The length to pad to, which of the picture inputs to prepare, or the most new tokens."""
    decoding: Decoding | None = None

    @property
    def sample_names(self) -> str:
        first, last = self.samples[0], self.samples[-1]
        return f"{first} to {last}" if len(self.samples) > 2 else " and ".join(self.samples)


def picture_names(calls: Sequence[Call], folder: str) -> dict[Path, str]:
    """Where each picture's file goes on the site."""
    paths = dict.fromkeys(call.picture.path for call in calls if call.picture)
    return {path: f"{folder}/picture-{number}" for number, path in enumerate(paths)}


def encode_calls(calls: Sequence[Call], pictures: Mapping[Path, str]) -> bytes:
    values = [np.array(_words(call, pictures), dtype=object) for call in calls]
    return encode_values(values, [TensorType(BY_NAME["string"], None)] * len(calls))


def _words(call: Call, pictures: Mapping[Path, str]) -> list[str]:
    words: list[object] = [call.method, call.number]
    if call.decoding:
        words += ("" if field is None else field for field in astuple(call.decoding))
    words += call.texts
    if call.picture:
        words.append(pictures[call.picture.path])
        if raw := call.picture.pixels:
            words += [raw.format, raw.width, raw.height, raw.row_stride, raw.rotation]
            words.append(int(raw.is_mirrored))
    return list(map(str, words))


def decode_answers(data: bytes) -> list[Answer] | None:
    """Those that the runner lived to finish. None if it did not get as far as its calls."""
    lists = []
    with suppress(struct.error, ValueError):
        for values in decode_runs(data):
            lists.append([np.asarray(value) for value in values])
    return lists[1:] if lists else None
