"""Decoders, as the steps that core/text/decoder.h takes."""

from enum import IntEnum

from sdkgen.tasks.tokenizer.automata import automaton
from sdkgen.tasks.tokenizer.components import Component, UnsupportedError, members
from sdkgen.tasks.tokenizer.layout import NONE, counted, numbers, text
from sdkgen.tasks.tokenizer.patterns import pattern_of

_CLEANUP = {
    **{f" {mark}": mark for mark in ".?!,"},
    " ' ": "'",
    " n't": "n't",
    " 'm": "'m",
    " do not": " don't",
    **{f" '{ending}": f"'{ending}" for ending in ("s", "ve", "re")},
}


class _Step(IntEnum):
    REPLACE = 0
    REPLACE_MATCHES = 1
    ADD_SPACES = 2
    JOIN_BYTES = 3
    FUSE = 4
    STRIP = 5
    READ_BYTES = 6


class _Tokens(IntEnum):
    ALL = 0
    FIRST = 1
    LAST = 2


def decoder(component: Component | None) -> bytes:
    if component is None:
        return counted([_add_spaces(None)])
    return counted([step for part in members(component, "decoders") for step in _steps(part)])


def _steps(part: Component) -> list[bytes]:
    match part["type"]:
        case "BPEDecoder":
            return [_replace(part["suffix"], "", _Tokens.LAST), _replace(part["suffix"], " ")]
        case "ByteFallback":
            return [numbers(_Step.JOIN_BYTES)]
        case "ByteLevel":
            return [numbers(_Step.READ_BYTES)]
        case "Fuse":
            return [numbers(_Step.FUSE)]
        case "Metaspace":
            mark = part["replacement"]
            dropping = (
                [] if part["prepend_scheme"] == "never" else [_replace(mark, "", _Tokens.FIRST)]
            )
            return [*dropping, _replace(mark, " ")]
        case "Replace":
            matches = automaton(pattern_of(part["pattern"]))
            return [numbers(_Step.REPLACE_MATCHES) + matches + text(part["content"])]
        case "Strip":
            counts = numbers(min(part["start"], NONE), min(part["stop"], NONE))
            return [numbers(_Step.STRIP) + text(part["content"]) + counts]
        case _:
            cleanup = _CLEANUP if part["cleanup"] else {}
            return [_add_spaces(part["prefix"]), *(_replace(*pair) for pair in cleanup.items())]


def _replace(old: str, new: str, tokens: _Tokens = _Tokens.ALL) -> bytes:
    if not old:
        raise UnsupportedError("a decoder with an empty suffix")
    return numbers(_Step.REPLACE) + text(old) + text(new) + numbers(tokens)


def _add_spaces(unless_prefix: str | None) -> bytes:
    return numbers(_Step.ADD_SPACES, unless_prefix is not None) + text(unless_prefix or "")
