"""Normalizers, as the steps that core/text/rewriter.h takes."""

import base64
import json
from enum import IntEnum
from functools import cache

from tokenizers import normalizers

from sdkgen.tasks.tokenizer.automata import automaton
from sdkgen.tasks.tokenizer.components import Component, UnsupportedError, members
from sdkgen.tasks.tokenizer.graphemes import grapheme
from sdkgen.tasks.tokenizer.layout import code_map, counted, field, numbers, strings, text
from sdkgen.tasks.tokenizer.normal_forms import (
    combining_ranks,
    compositions,
    decomposed,
    is_hangul_syllable,
)
from sdkgen.tasks.tokenizer.patterns import (
    END,
    Pattern,
    Repeat,
    Start,
    chain,
    choice,
    pattern_of,
)
from sdkgen.tasks.tokenizer.probing import Normalize, changes, spread, whitespace
from sdkgen.tasks.tokenizer.trie import trie

_ITSELF = b"\xff"


class _Step(IntEnum):
    MAP = 0
    REORDER = 1
    COMPOSE = 2
    REPLACE = 3
    PREFIX = 4
    CHARSMAP = 5
    SPELL_BYTES = 6


SPELL_BYTES = numbers(_Step.SPELL_BYTES)


def normalizer(component: Component | None) -> bytes:
    parts = members(component, "normalizers")
    return counted([step for part in parts for step in _steps(json.dumps(part, sort_keys=True))])


@cache
def _steps(spelled: str) -> list[bytes]:
    """Probing takes a moment, and several models often share a normalizer."""
    part = json.loads(spelled)
    match part["type"]:
        case "BertNormalizer":
            return _bert(part)
        case "ByteLevel":
            return [SPELL_BYTES]
        case "NFD" | "NFKD":
            return _decompose(_named(part["type"]))
        case "NFC" | "NFKC":
            compose = numbers(_Step.COMPOSE) + _ranks() + trie(compositions())
            return [*_decompose(_named(part["type"].replace("C", "D"))), compose]
        case "Precompiled":
            return [_charsmap(base64.b64decode(part["precompiled_charsmap"]))]
        case "Prepend":
            return [prefix(part["prepend"])]
        case "Replace":
            return [replace(pattern_of(part["pattern"]), part["content"])]
        case "Strip":
            return _strip(left=part["strip_left"], right=part["strip_right"])
        case kind:
            return [_map(changes(_named(kind)))]


def _named(kind: str, **options: bool | None) -> Normalize:
    normalize: Normalize = getattr(normalizers, kind)(**options).normalize_str
    return normalize


def _bert(part: Component) -> list[bytes]:
    options = {key: value for key, value in part.items() if key != "type"}

    def without(*keys: str) -> Normalize:
        return _named("BertNormalizer", **options | dict.fromkeys(keys, False))

    if not (part["lowercase"] if part["strip_accents"] is None else part["strip_accents"]):
        return [_map(changes(without()))]
    # Marks are put in order before most of them are removed, which can move those that stay.
    clean = without("strip_accents", "lowercase")
    finish = changes(without("clean_text", "handle_chinese_chars"))
    return [*_decompose(lambda c: decomposed(clean(c))), _map(_without_hangul(finish))]


def _decompose(normalize: Normalize) -> list[bytes]:
    return [_map(_without_hangul(changes(normalize))), numbers(_Step.REORDER) + _ranks()]


def _without_hangul(changed: dict[str, str]) -> dict[str, str]:
    return {c: result for c, result in changed.items() if not is_hangul_syllable(c)}


def _ranks() -> bytes:
    return code_map(spread(combining_ranks()))


def _map(changed: dict[str, str]) -> bytes:
    """With a mark for the character itself, all that only get spaces around them share a text."""
    texts: dict[bytes, int] = {}
    choices = {
        c: texts.setdefault(result.encode().replace(c.encode(), _ITSELF), len(texts) + 1)
        for c, result in changed.items()
    }
    return numbers(_Step.MAP) + code_map(spread(choices)) + strings(list(texts))


def replace(pattern: Pattern, content: str) -> bytes:
    return numbers(_Step.REPLACE) + automaton(pattern) + text(content)


def prefix(content: str, *, unless_there: bool = False, only_first: bool = False) -> bytes:
    return numbers(_Step.PREFIX) + text(content) + numbers(unless_there, only_first)


def _strip(*, left: bool, right: bool) -> list[bytes]:
    spaces = Repeat(whitespace(), 1)
    ends = [chain(Start(), spaces)] * left + [chain(spaces, END)] * right
    return [replace(choice(*ends), "")] if ends else []


def _charsmap(charsmap: bytes) -> bytes:
    end = 4 + int.from_bytes(charsmap[:4], "little") // 4 * 4
    if end == 4:
        raise UnsupportedError("a Precompiled normalizer without rules")
    parts = field(charsmap[4:end]) + field(charsmap[end:])
    return numbers(_Step.CHARSMAP) + automaton(grapheme()) + parts
