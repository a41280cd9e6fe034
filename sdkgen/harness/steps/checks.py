"""The calls that verify a task, each with what decides whether its answer is right."""

from collections.abc import Sequence
from dataclasses import dataclass

from sdkgen.harness.inputs.tokens import Batch, Row
from sdkgen.harness.protocol.calls import Call
from sdkgen.harness.protocol.value_file import Array
from sdkgen.tasks.spec import PictureInput


@dataclass(frozen=True)
class TokenCheck:
    call: Call
    expected: Batch


@dataclass(frozen=True)
class PictureCheck:
    call: Call
    settings: PictureInput
    expected: Sequence[Array]
    """Any of them is right."""
    size: tuple[int, int]
    """The upright picture's width and height."""


@dataclass(frozen=True)
class AnswerCheck:
    call: Call
    question: Sequence[Row] | Call
    """The texts' tokens, or the call that prepares the picture.

    Decoders differ, so the reference gets the SDK's own tensor, which that call's check holds to
    Pillow's. The answer can then be held as tightly as any output.
    """


Check = TokenCheck | PictureCheck | AnswerCheck


@dataclass(frozen=True)
class Comparison:
    """Of one call's answer in one launch."""

    error: float | None
    """None if there is no finite one."""
    problem: str | None = None
    sample: int | None = None
    """Which of the call's texts the problem is about, if it is about one."""
