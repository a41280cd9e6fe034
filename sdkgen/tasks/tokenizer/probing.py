"""Asks `tokenizers` what it does with each character.

Its components follow several versions of Unicode, so no single copy of Unicode's data would agree
with all of them.
"""

from collections.abc import Callable
from functools import cache

import numpy as np
from numpy.typing import NDArray
from tokenizers import Regex, decoders, pre_tokenizers

from sdkgen.tasks.tokenizer.characters import Characters
from sdkgen.tasks.tokenizer.layout import CODE_POINTS

Normalize = Callable[[str], str]
# Ideographs, Hangul syllables, and private or empty planes: their start, their end, and the size
# of the groups that are alike. A long test tries every character.
_UNIFORM = (
    (0x3400, 0xA000, 16),
    (0xAC00, 0xD7A0, 16),
    (0xE000, 0xF900, 16),
    (0x20000, 0x2F800, 16),
    (0x2FA20, 0x40000, 16),
    (0x40000, 0xE0000, 0x1000),
    (0xE1000, 0xFFFF0, 0x1000),
    (0x100000, 0x10FFF0, 0x1000),
)


@cache
def _points(*, sampled: bool) -> NDArray[np.int64]:
    chosen = np.ones(CODE_POINTS, bool)
    chosen[0xD800:0xE000] = False
    for start, end, step in _UNIFORM if sampled else ():
        chosen[start:end] = np.arange(end - start) % step == 0
    return np.flatnonzero(chosen)


@cache
def _text(*, sampled: bool) -> str:
    return _points(sampled=sampled).astype("<u4").tobytes().decode("utf-32-le")


def samples() -> str:
    """Each stands for the characters up to the next."""
    return _text(sampled=True)


def changes(normalize: Normalize) -> dict[str, str]:
    """What becomes of each sample that does not stay as it is."""
    return {c: got for c, got in zip(samples(), map(normalize, samples()), strict=True) if c != got}


def where(holds: Callable[[str], bool]) -> Characters:
    return Characters.where(_points(sampled=True), np.fromiter(map(holds, samples()), bool))


def spread(values: dict[str, int]) -> NDArray[np.uint16]:
    """For every code point, from the `values` of samples. The others get zero."""
    dense = np.zeros(CODE_POINTS, np.uint16)
    dense[[ord(c) for c in values]] = list(values.values())
    points = _points(sampled=True)
    return np.repeat(dense[points], np.diff(points, append=CODE_POINTS))


@cache
def matched_by(atom: str) -> Characters:
    """`atom` is a regular expression that matches one character."""
    rest = decoders.Replace(Regex(atom), "").decode([_text(sampled=False)])
    return ~_among(rest, sampled=False)


@cache
def whitespace() -> Characters:
    return _removed_by(pre_tokenizers.WhitespaceSplit())


@cache
def punctuation() -> Characters:
    return _removed_by(pre_tokenizers.Punctuation("removed"))


@cache
def digits() -> Characters:
    return _in_words_with("1", pre_tokenizers.Digits(), sampled=True)


@cache
def word_characters() -> Characters:
    """Those of the pre-tokenizer Whitespace, and of an added token's `single_word`."""
    return _in_words_with("a", pre_tokenizers.Whitespace(), sampled=False)


def _among(text: str, *, sampled: bool) -> Characters:
    inside = np.zeros(CODE_POINTS, bool)
    inside[np.frombuffer(text.encode("utf-32-le"), "<u4")] = True
    points = _points(sampled=sampled)
    return Characters.where(points, inside[points])


def _removed_by(splitter: pre_tokenizers.PreTokenizer) -> Characters:
    return ~_among("".join(word for word, _ in splitter.pre_tokenize_str(samples())), sampled=True)


def _in_words_with(like: str, splitter: pre_tokenizers.PreTokenizer, sampled: bool) -> Characters:
    words = (word for word, _ in splitter.pre_tokenize_str(_text(sampled=sampled)))
    alike = (word for word in words if len(splitter.pre_tokenize_str(like + word[0])) == 1)
    return _among("".join(alike), sampled=sampled)
