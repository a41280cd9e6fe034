"""The lines in which a runner tells of generated text.

It prints each line at once, and also answers the call with all of them. Texts are UTF-8 in
hexadecimal, so that a model can write no line of its own, and ids are parted by commas.

    sdkgen-piece;TEXT
    sdkgen-reply;REASON;CACHED;FIRST_TOKEN_MS;TOKENS_PER_SECOND;PROMPT_IDS;GENERATED_IDS;TEXT
"""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

from sdkgen.harness.protocol.calls import Answer
from sdkgen.schema.enums import ENUMS

# Another thread's message may stand before it.
_LINE = re.compile(r"(sdkgen-(?:piece|reply);[-+,.;0-9a-fE]*)\r?\n")


@dataclass(frozen=True)
class Reply:
    reason: str
    """A word of the enum StopReason."""
    cached_count: int
    first_token_ms: float
    tokens_per_second: float
    prompt: tuple[int, ...]
    generated: tuple[int, ...]
    text: str
    pieces: tuple[str, ...] = ()


Listener = Callable[[str | Reply], object]
"""Gets each piece of a reply, and then the reply."""


def replies_in(answer: Answer) -> Iterator[Reply]:
    pieces: list[str] = []
    for event in map(_event_of, answer[0].tolist()):
        if isinstance(event, str):
            pieces.append(event)
        else:
            yield replace(event, pieces=tuple(pieces))
            pieces.clear()


def without_reply_lines(log: str) -> str:
    return _LINE.sub("", log)


class LiveReplies:
    """Finds the lines in a runner's output while that arrives."""

    def __init__(self, listener: Listener) -> None:
        self._listener = listener
        self._unfinished = b""
        self._count = 0

    def take_output(self, output: bytes) -> None:
        whole, newline, self._unfinished = (self._unfinished + output).rpartition(b"\n")
        events = []
        for line in _LINE.findall((whole + newline).decode(errors="replace")):
            with suppress(ValueError, IndexError):
                events.append(_event_of(line))
        self._tell(events)

    def finish(self, answers: Iterable[Answer]) -> None:
        """Tells the rest, for a site that passes on no output while the runner runs."""
        lines = [line for answer in answers for line in answer[0].tolist()]
        self._tell(map(_event_of, lines[self._count :]))

    def _tell(self, events: Iterable[str | Reply]) -> None:
        for event in events:
            self._count += 1
            self._listener(event)


def _event_of(line: str) -> str | Reply:
    kind, *fields, digits = line.split(";")
    text = bytes.fromhex(digits).decode()
    if kind == "sdkgen-piece":
        return text
    reason, cached, first_token_ms, speed, prompt, generated = fields
    return Reply(
        ENUMS["StopReason"].words[int(reason)],
        int(cached),
        float(first_token_ms),
        float(speed),
        _ids(prompt),
        _ids(generated),
        text,
    )


def _ids(text: str) -> tuple[int, ...]:
    return tuple(map(int, text.split(","))) if text else ()
