"""Derives a chat format from a template, and holds it against the template."""

import random
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import count

from sdkgen.errors import BadInputError
from sdkgen.tasks.chat.template import ChatTemplate, TemplateRefusalError
from sdkgen.tasks.spec import ChatFormat, Slot

_SYSTEM, _FIRST, _REPLY, _LATER = (f"Qzx{role}xzQ" for role in ("sys", "one", "rep", "two"))
_MARKERS = re.compile(f"({_SYSTEM}|{_FIRST}|{_REPLY}|{_LATER})")
_TRIALS = 200
_MOST_TURNS = 6
_EDGES = ("", "", "", " ", "\n", "\n\n", "\t ", "\r\n", "\u3000")
_WORDS = ("Hello", "a", "2 + 2?", "naïve", "日本語", "😀", '"b"', "{{ c }}", "<d>", "\\", "\n\n")


def derive_format(template: ChatTemplate) -> ChatFormat:
    """Refuses a template that does more than put fixed texts between the messages."""
    first, reply, later, ending = _slots(template, [_FIRST, _REPLY, _LATER])
    chat = ChatFormat(first, reply, later, ending.before)
    try:
        takes_system = _SYSTEM in template.prompt(_SYSTEM, [_FIRST])
    except TemplateRefusalError:
        takes_system = False
    if takes_system:
        system, after_system, _ = _slots(template, [_SYSTEM, _FIRST])
        chat = replace(chat, system=system, message_after_system=after_system)
    for prompt, texts in _conversations(template, takes_system):
        _require_same(template.prompt(prompt, texts), "".join(pieces_of(chat, prompt, texts)))
    return chat


def pieces_of(chat: ChatFormat, system: str, texts: Sequence[str]) -> Iterator[str]:
    """The format's texts and the messages in turn, as core/generation/chat_format.cpp has them."""
    slots = [chat.system, chat.message_after_system] if system else [chat.first_message]
    slots += [chat.reply, chat.later_message] * (len(texts) // 2)
    for slot, text in zip(slots, [system, *texts] if system else texts, strict=True):
        assert slot is not None
        kept = text.lstrip(slot.trimmed_start).rstrip(slot.trimmed_end)
        if slot.starts_after and slot.starts_after in kept:
            kept = kept.rpartition(slot.starts_after)[2].lstrip(slot.trimmed_after)
        yield slot.before
        yield kept
    yield chat.ending


def _slots(template: ChatTemplate, markers: list[str]) -> list[Slot]:
    """One for each marker, and a last one for what follows them."""

    def prompt(texts: list[str]) -> str:
        if markers[0] == _SYSTEM:
            return template.prompt(texts[0], texts[1:])
        return template.prompt("", texts)

    plain = prompt(markers)
    parts = _MARKERS.split(plain)
    if parts[1::2] != markers:
        raise BadInputError("It does not write each message once, unchanged and in order.")

    def dropper(marker: str) -> Callable[[str, str], bool]:
        return lambda start, end: (
            plain == prompt([start + each + end if each == marker else each for each in markers])
        )

    slots = [
        _slot(before, dropper(marker), template.words if marker == _REPLY else ())
        for before, marker in zip(parts[::2], markers, strict=False)
    ]
    return [*slots, Slot(parts[-1])]


def _slot(before: str, drops: Callable[[str, str], bool], words: Sequence[str]) -> Slot:
    """`drops` says whether the template leaves out two texts that are put around the message."""
    marker = min((word for word in words if drops(f"x{word}", "")), key=len, default="")
    return Slot(
        before,
        "".join(space for space in _spaces() if drops(space, "")),
        "".join(space for space in _spaces() if drops("", space)),
        marker,
        "".join(space for space in _spaces() if marker and drops(marker + space, "")),
    )


@cache
def _spaces() -> str:
    return "".join(filter(str.isspace, map(chr, range(sys.maxunicode + 1))))


def _conversations(template: ChatTemplate, takes_system: bool) -> Iterator[tuple[str, list[str]]]:
    chance = random.Random(0)

    def text() -> str:
        words = [*chance.choices(_WORDS, k=2), chance.choice(template.words or _WORDS)]
        return f"{chance.choice(_EDGES)}x {' '.join(words)} y{chance.choice(_EDGES)}"

    for trial in range(_TRIALS):
        system = text() if takes_system and trial // _MOST_TURNS % 2 else ""
        yield system, [text() for _ in range(trial % _MOST_TURNS * 2 + 1)]


def _require_same(wanted: str, derived: str) -> None:
    if wanted == derived:
        return
    first = next(i for i in count() if wanted[i : i + 1] != derived[i : i + 1])
    start = max(0, first - 20)
    raise BadInputError(
        "Its text depends on more than each message's role. For one conversation it writes "
        f"{wanted[start : start + 60]!r} where fixed texts give {derived[start : start + 60]!r}."
    )
