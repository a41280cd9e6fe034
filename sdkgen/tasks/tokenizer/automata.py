"""Turns a pattern into the automaton that core/text/pattern.h runs."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from sdkgen.tasks.tokenizer.characters import Characters
from sdkgen.tasks.tokenizer.components import UnsupportedError
from sdkgen.tasks.tokenizer.layout import CODE_POINTS, array, code_map, numbers
from sdkgen.tasks.tokenizer.patterns import Ahead, Chain, Choice, Pattern, Repeat, Start

_MOST_STATES = 5000
_MATCHED = 0
_END_CLASS = 0


@dataclass
class _Node:
    following: list[int]
    """In the order in which a backtracking engine would try them."""
    classes: frozenset[int] | None = None
    """What must come next, if anything."""
    consumes: bool = False
    only_at_start: bool = False


class _Alphabet:
    """Numbers the classes of characters that a pattern does not tell apart, from one."""

    def __init__(self, pattern: Pattern) -> None:
        sets = list(dict.fromkeys(_sets_in(pattern)))
        edges = {0, *(edge for characters in sets for edge in characters.edges)} - {CODE_POINTS}
        starts = np.array(sorted(edges))
        inside = np.array([characters.holds(starts) for characters in sets])
        kinds, classes = np.unique(inside, axis=1, return_inverse=True)
        self.size = kinds.shape[1] + 1
        lengths = np.diff(starts, append=CODE_POINTS)
        self.class_of = np.repeat((classes.ravel() + 1).astype(np.uint16), lengths)
        self.classes_in = {
            characters: frozenset((np.flatnonzero(row) + 1).tolist())
            for characters, row in zip(sets, kinds, strict=True)
        }


def automaton(pattern: Pattern) -> bytes:
    """A transition also says whether a match ends before its character, so it can look ahead."""
    alphabet = _Alphabet(pattern)
    nodes = [_Node([])]
    entry = _add(pattern, _MATCHED, nodes, alphabet)
    # A state is the nodes that are still in the running, and whether the text starts here.
    states: list[tuple[tuple[int, ...], bool]] = [((), False), ((entry,), False), ((entry,), True)]
    known = {state: number for number, state in enumerate(states)}
    transitions = []
    for running, at_start in states:
        for upcoming in range(alphabet.size):
            following, matched = _step(nodes, running, upcoming, at_start)
            number = known.setdefault((following, False), len(states))
            if number == len(states):
                states.append((following, False))
            transitions.append(2 * number * alphabet.size + matched)
        _check_size(len(states))
    can_start = np.reshape(transitions, (-1, alphabet.size))[1:3].max(axis=0) > 0
    first_bytes = np.zeros(256, np.uint8)
    first_bytes[_lead_bytes()[can_start[alphabet.class_of]]] = 1
    return (
        numbers(alphabet.size)
        + code_map(alphabet.class_of)
        + array(transitions)
        + array(first_bytes, "u1")
    )


def _check_size(size: int) -> None:
    if size > _MOST_STATES:
        raise UnsupportedError(f"a pattern that needs more than {_MOST_STATES} states")


def _lead_bytes() -> NDArray[np.uint8]:
    """The first byte of each code point in UTF-8."""
    leads = [*range(0x80), *range(0xC2, 0xF5)]
    counts = [1] * 0x80 + [0x40] * 30 + [0x800] + [0x1000] * 15 + [0x30000] + [0x40000] * 3
    return np.repeat(np.array(leads, np.uint8), [*counts, 0x10000])


def _sets_in(pattern: Pattern) -> Iterator[Characters]:
    match pattern:
        case Characters():
            yield pattern
        case Ahead(characters):
            yield characters
        case Chain(parts) | Choice(parts):
            for part in parts:
                yield from _sets_in(part)
        case Repeat(body):
            yield from _sets_in(body)


def _add(pattern: Pattern, then: int, nodes: list[_Node], alphabet: _Alphabet) -> int:
    """Adds the nodes that match `pattern` and go on to `then`. Returns the first."""

    def new(node: _Node) -> int:
        nodes.append(node)
        _check_size(len(nodes))
        return len(nodes) - 1

    match pattern:
        case Characters():
            return new(_Node([then], alphabet.classes_in[pattern], consumes=True))
        case Ahead(characters, or_end):
            ending = {_END_CLASS} if or_end else set()
            return new(_Node([then], alphabet.classes_in[characters] | ending))
        case Start():
            return new(_Node([then], only_at_start=True))
        case Chain(parts):
            for part in reversed(parts):
                then = _add(part, then, nodes, alphabet)
            return then
        case Choice(options):
            return new(_Node([_add(option, then, nodes, alphabet) for option in options]))
        case Repeat(body, least, most, lazy):
            first = then
            for _ in range(1 if most is None else most - least):
                fork = new(_Node([]))
                again = _add(body, fork if most is None else first, nodes, alphabet)
                nodes[fork].following = [then, again] if lazy else [again, then]
                first = fork
            return _add(Chain((body,) * least), first, nodes, alphabet)


def _step(
    nodes: list[_Node], running: tuple[int, ...], upcoming: int, at_start: bool
) -> tuple[tuple[int, ...], bool]:
    """The nodes that run after a character of the class `upcoming`, and if a match ends before."""
    following: dict[int, None] = {}
    waiting, seen = list(reversed(running)), set()
    while waiting:
        number = waiting.pop()
        if number == _MATCHED:
            # The nodes that still wait could only give matches that lose to this one.
            return tuple(following), True
        node = nodes[number]
        if number in seen or (node.only_at_start and not at_start):
            continue
        seen.add(number)
        if node.classes is not None and upcoming not in node.classes:
            continue
        if node.consumes:
            following[node.following[0]] = None
        else:
            waiting += reversed(node.following)
    return tuple(following), False
