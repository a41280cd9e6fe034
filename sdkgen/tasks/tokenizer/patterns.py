"""Regular expressions as trees, and the parser for those that a tokenizer.json holds."""

import re
from dataclasses import dataclass
from typing import NoReturn

from sdkgen.tasks.tokenizer.characters import EVERYTHING, NOTHING, Characters
from sdkgen.tasks.tokenizer.components import UnsupportedError
from sdkgen.tasks.tokenizer.probing import matched_by


@dataclass(frozen=True)
class Ahead:
    """Matches nothing, before one of `characters` or perhaps at the text's end."""

    characters: Characters
    or_end: bool


@dataclass(frozen=True)
class Start:
    """Matches nothing, at the text's start."""


@dataclass(frozen=True)
class Chain:
    parts: tuple["Pattern", ...]


@dataclass(frozen=True)
class Choice:
    """An earlier option wins."""

    options: tuple["Pattern", ...]


@dataclass(frozen=True)
class Repeat:
    body: "Pattern"
    least: int
    most: int | None = None
    lazy: bool = False


Pattern = Characters | Ahead | Start | Chain | Choice | Repeat
END = Ahead(NOTHING, or_end=True)

_MOST_GROUPS = 100
_QUANTIFIER = re.compile(r"(?:([?*+])|\{(\d+)(,?)(\d*)\})([?+]?)")
_GROUP = re.compile(r"\((?:\?(?:i?:|[=!]|<\w+>)|(?!\?))")
_ESCAPE = re.compile(r"\\(?:[pPx]\{[^}]*\}|x[0-7][0-9a-fA-F]|u[0-9a-fA-F]{4}|[dDsSwWnrtfv]|\W)")
# Without regard to case, one character such as ß or ﬁ can match two, which an automaton of
# characters cannot do.
_FOLDS_TO_SEVERAL = re.compile(r"[^ -~]|\\|\[[\^:]|s[^\w|]*[st]|f[^\w|]*[fil]", re.IGNORECASE)
_ANCHORS: dict[str, Pattern] = {r"\A": Start(), r"\z": END, "$": Ahead(Characters.of("\n"), True)}


def chain(*parts: Pattern) -> Chain:
    return Chain(parts)


def choice(*options: Pattern) -> Choice:
    return Choice(options)


def literal(text: str) -> Chain:
    return chain(*map(Characters.of, text))


def pattern_of(spelled: dict[str, str]) -> Pattern:
    """That of a Split or a Replace."""
    [(kind, source)] = spelled.items()
    pattern = _Parser(source).whole() if kind == "Regex" else literal(source)
    if _may_be_empty(pattern):
        raise UnsupportedError(f"the pattern `{source}` that can match an empty text")
    return pattern


def _may_be_empty(pattern: Pattern) -> bool:
    match pattern:
        case Chain(parts):
            return all(map(_may_be_empty, parts))
        case Choice(options):
            return any(map(_may_be_empty, options))
        case Repeat(body, least):
            return least == 0 or _may_be_empty(body)
        case _:
            return not isinstance(pattern, Characters)


class _Parser:
    """Parses Oniguruma's syntax. Which characters a class or an escape matches is probed."""

    def __init__(self, source: str) -> None:
        self._source, self._at = source, 0

    def whole(self) -> Pattern:
        if self._source.count("(") > _MOST_GROUPS:
            raise UnsupportedError(f"a pattern with more than {_MOST_GROUPS} groups")
        pattern = self._choice(any_case=False)
        if self._at < len(self._source):
            self._refuse(")")
        return pattern

    def _refuse(self, construct: str) -> NoReturn:
        raise UnsupportedError(f"`{construct}` in the pattern `{self._source}`")

    def _takes(self, word: str) -> bool:
        found = self._source.startswith(word, self._at)
        self._at += len(word) * found
        return found

    def _take(self, syntax: re.Pattern[str]) -> re.Match[str] | None:
        if found := syntax.match(self._source, self._at):
            self._at = found.end()
        return found

    def _choice(self, any_case: bool) -> Pattern:
        options = [self._chain(any_case)]
        while self._takes("|"):
            options.append(self._chain(any_case))
        return options[0] if len(options) == 1 else choice(*options)

    def _chain(self, any_case: bool) -> Pattern:
        parts = []
        while self._source[self._at : self._at + 1] not in ("", "|", ")"):
            start = self._at
            parts.append(self._repeated(self._atom(any_case), start))
        return parts[0] if len(parts) == 1 else chain(*parts)

    def _repeated(self, body: Pattern, start: int) -> Pattern:
        if not (found := self._take(_QUANTIFIER)):
            return body
        sign, first, comma, second, mode = found.groups()
        if sign:
            least, most = int(sign == "+"), 1 if sign == "?" else None
        else:
            least, most = int(first), int(second) if second else None if comma else int(first)
        # After braces, Oniguruma reads + and at times ? as a second quantifier.
        if _may_be_empty(body) or (mode and not sign) or max(least, most or 0) > 1000:
            self._refuse(self._source[start : self._at])
        if mode != "+":
            return Repeat(body, least, most, lazy=mode == "?")
        if not isinstance(body, Characters):
            self._refuse(self._source[start : self._at])
        no_more = Ahead(~body, or_end=True)
        return choice(body, no_more) if most else chain(Repeat(body, least), no_more)

    def _atom(self, any_case: bool) -> Pattern:
        start = self._at
        first = self._source[start]
        if group := self._take(_GROUP):
            return self._group(group.group(), start, any_case)
        for spelling, anchor in _ANCHORS.items():
            if self._takes(spelling):
                return anchor
        if first == "[":
            self._skip_class()
        elif not self._take(_ESCAPE):
            if first in "\\(^?*+{":
                self._refuse(self._source[start : start + {"\\": 2, "(": 4}.get(first, 1)])
            self._at += 1
        return self._characters(self._source[start : self._at], any_case)

    def _group(self, opening: str, start: int, any_case: bool) -> Pattern:
        body = self._choice(any_case or opening == "(?i:")
        if not self._takes(")"):
            self._refuse(opening)
        if opening == "(?i:" and _FOLDS_TO_SEVERAL.search(self._source, start, self._at):
            self._refuse(self._source[start : self._at])
        if opening not in ("(?=", "(?!"):
            return body
        if not isinstance(body, Characters):
            self._refuse(self._source[start : self._at])
        return Ahead(body, or_end=False) if opening == "(?=" else Ahead(~body, or_end=True)

    def _skip_class(self) -> None:
        self._takes("[")
        self._takes("^")
        self._takes("]")
        while not self._takes("]"):
            if self._at >= len(self._source):
                self._refuse("[")
            if self._source[self._at] == "[":
                self._skip_class()
            else:
                self._at += 2 if self._source[self._at] == "\\" else 1

    def _characters(self, atom: str, any_case: bool) -> Characters:
        if atom == ".":
            return EVERYTHING - Characters.of("\n")
        if len(atom) == 1 and not any_case:
            return Characters.of(atom)
        # A small set is quicker to probe than its complement.
        if atom == r"\S":
            return ~self._characters(r"\s", any_case)
        if atom.startswith("[^") and atom[2] not in "^:":
            return ~self._characters(f"[{atom[2:]}", any_case)
        return matched_by(f"(?i:{atom})" if any_case else atom)
