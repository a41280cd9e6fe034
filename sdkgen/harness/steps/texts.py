"""Checks the SDK's tokens against the `tokenizers` package."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import pairwise

import numpy as np

from sdkgen.harness.inputs.raw import Text
from sdkgen.harness.inputs.tokens import Batch, ReferenceTokenizer, Row
from sdkgen.harness.protocol.calls import Answer, Call, Method
from sdkgen.harness.results import Step
from sdkgen.harness.steps.checks import AnswerCheck, Check, Comparison, TokenCheck
from sdkgen.tasks.spec import Tasks

_TEXTS_IN_A_BATCH = 16
_MOST_BATCHES = 4
_MOST_PAIRS = 12
_IDS_SHOWN = 6


def text_checks(texts: Sequence[Text], tasks: Tasks) -> Iterator[Check]:
    """Every text goes alone, and the first ones also in pairs and batches."""
    assert tasks.text is not None
    tokenizer = ReferenceTokenizer(tasks.text)
    padded = partial(Batch.of, pad_id=tasks.text.pad_id, side=tasks.text.padding_side)
    rows = {text: tokenizer.row(text.text) for text in texts}
    pairs = list(pairwise(texts[: _MOST_PAIRS + 1])) if tokenizer.takes_pairs else []
    pair_rows = {(one, other): tokenizer.row(one.text, other.text) for one, other in pairs}

    for text, row in rows.items():
        yield TokenCheck(_call(Method.ENCODE, Step.TOKENS, [text]), padded([row]))
    for pair, row in pair_rows.items():
        yield TokenCheck(_call(Method.ENCODE_PAIR, Step.TOKENS, pair), padded([row]))
    for batch in _batches(texts):
        expected = padded([rows[text] for text in batch])
        yield TokenCheck(_call(Method.ENCODE_BATCH, Step.TOKENS, batch), expected)

    # No model takes a text without tokens.
    usable = [text for text in texts if rows[text].ids]
    if tasks.task == "text-embedding":
        for text in usable:
            yield AnswerCheck(_call(Method.EMBED, Step.EMBEDDINGS, [text]), [rows[text]])
        for batch in _batches(usable):
            question: list[Row] = [rows[text] for text in batch]
            yield AnswerCheck(_call(Method.EMBED_BATCH, Step.BATCHES, batch), question)
    if tasks.task == "text-classification":
        for text in usable:
            yield AnswerCheck(_call(Method.CLASSIFY_TEXT, Step.LABELS, [text]), [rows[text]])
        for pair, row in pair_rows.items():
            if row.ids:
                yield AnswerCheck(_call(Method.CLASSIFY_PAIR, Step.LABELS, pair), [row])


def _call(method: Method, step: Step, texts: Sequence[Text]) -> Call:
    return Call(method, step, tuple(t.name for t in texts), tuple(t.text for t in texts))


def _batches(texts: Sequence[Text]) -> list[Sequence[Text]]:
    starts = range(0, len(texts), _TEXTS_IN_A_BATCH)[:_MOST_BATCHES]
    return [texts[start : start + _TEXTS_IN_A_BATCH] for start in starts]


def compare_tokens(check: TokenCheck, answer: Answer) -> Comparison:
    expected = check.expected
    parts = {"ids": expected.ids, "mask": expected.mask, "type ids": expected.type_ids}
    for (part, wanted), got in zip(parts.items(), answer, strict=True):
        if got.shape[:-1] != wanted.shape[:-1]:
            shapes = f"{list(got.shape)}, expected {list(wanted.shape)}"
            return Comparison(None, f"the shape of its {part} is {shapes}")
        for row in range(len(wanted)):
            if not np.array_equal(got[row], wanted[row]):
                problem = first_difference(part, got[row].tolist(), wanted[row].tolist())
                return Comparison(None, problem, row if len(wanted) > 1 else None)
    return Comparison(0.0)


def first_difference(part: str, got: list[int], wanted: list[int]) -> str:
    pairs = enumerate(zip(got, wanted, strict=False))
    start = next((i for i, (one, other) in pairs if one != other), min(len(got), len(wanted)))
    shown = slice(start, start + _IDS_SHOWN)
    return (
        f"from token {start} on, the SDK gives the {part} {got[shown]} of {len(got)}, and the "
        f"tokenizers package {wanted[shown]} of {len(wanted)}"
    )
