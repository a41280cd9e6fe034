"""The pattern of a grapheme cluster (Unicode's annex 29), as Precompiled finds them.

Precompiled replaces a whole cluster of under six bytes if its start has a replacement. So whether
an accent survives after a replaced character shows whether a cluster started there.
"""

import struct
from functools import cache

from tokenizers import normalizers

from sdkgen.tasks.tokenizer.characters import EVERYTHING, Characters
from sdkgen.tasks.tokenizer.patterns import Pattern, Repeat, chain, choice, literal
from sdkgen.tasks.tokenizer.probing import Normalize, where

_ACCENT, _JOINER, _VIRAMA, _CONSONANT, _PICTURE = "\u0301", "\u200d", "\u094d", "\u0915", "\xa9"


@cache
def grapheme() -> Pattern:
    """Flags are not paired up: no cluster that holds half of one is short enough to matter."""
    without_a = _deleting("a")
    trailing = where(lambda c: c != "a" and not without_a("a" + c))
    control = ~_joining("", "", _ACCENT)
    leading = _joining("", "", "a")
    picture = _joining("", _JOINER, _PICTURE)
    consonant = _joining("", _VIRAMA, _CONSONANT)
    within_picture = _joining(_PICTURE, _JOINER, _PICTURE, trailing)
    within_conjunct = _joining(_CONSONANT + _VIRAMA, "", _CONSONANT, trailing)
    linker = _joining(_CONSONANT, "", _CONSONANT, trailing)
    filler = Repeat(within_conjunct, 0)
    core = choice(
        _hangul(leading),
        chain(picture, Repeat(chain(Repeat(within_picture, 0), literal(_JOINER), picture), 0)),
        chain(consonant, Repeat(chain(filler, linker, filler, consonant), 1)),
        ~control,
    )
    cluster = chain(Repeat(leading, 0), core, Repeat(trailing, 0))
    return choice(literal("\r\n"), cluster, EVERYTHING)


def _hangul(leading: Characters) -> Pattern:
    blocks = "".join(map(chr, range(0xAC00, 0xD7A4)))
    open_block = Characters.of(blocks[::28])
    closed_block = Characters.of(blocks) - open_block
    known = leading | open_block | closed_block
    lead = _joining("", "", "\u1100") - known
    vowel = _joining("", "", "\u1161") - known - lead
    tail = _joining("", "", "\u11a8") - known - vowel
    middle = choice(chain(vowel | open_block, Repeat(vowel, 0)), closed_block)
    return choice(chain(Repeat(lead, 0), middle, Repeat(tail, 0)), Repeat(lead, 1), Repeat(tail, 1))


def _joining(before: str, after: str, last: str, among: Characters | None = None) -> Characters:
    """The characters between `before` and `after` with which `last` starts no cluster."""
    normalize = _deleting(last)

    def joins(character: str) -> bool:
        accent = "\u0302" if character == "\u0300" else "\u0300"
        return normalize(f"{before}{character}{after}{last}{accent}").endswith(accent)

    if among is None:
        return where(joins)
    return Characters.of("".join(filter(joins, map(chr, among.dense().nonzero()[0]))))


def _deleting(character: str) -> Normalize:
    normalize: Normalize = normalizers.Precompiled(charsmap_of({character: ""})).normalize_str
    return normalize


def charsmap_of(replacements: dict[str, str]) -> bytes:
    """In SentencePiece's format, with a block of 256 units for each node of its trie."""
    units, blocks, pool = [256 << 10, *[0] * 511], {b"": 256}, b""
    for text, replacement in replacements.items():
        key, slot = text.encode(), 0
        for depth, byte in enumerate(key):
            slot = blocks[key[:depth]] ^ byte
            block = blocks.setdefault(key[: depth + 1], len(units))
            if block == len(units):
                units += [0] * 256
                units[slot] = (slot ^ block) << 10 | byte
        units[slot] |= 1 << 8
        units[blocks[key]] = 1 << 31 | len(pool)
        pool += replacement.encode() + b"\0"
    return struct.pack(f"<{len(units) + 1}I", 4 * len(units), *units) + pool
