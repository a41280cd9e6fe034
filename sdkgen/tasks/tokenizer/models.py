"""The models that turn a word into ids, as core/text/word_model.h reads them."""

from enum import IntEnum

import numpy as np

from sdkgen.tasks.tokenizer.components import Component, UnsupportedError
from sdkgen.tasks.tokenizer.layout import NONE, array, numbers, text

_UNKNOWN_PENALTY = 10.0


class _Kind(IntEnum):
    WORDPIECE = 0
    BPE = 1
    UNIGRAM = 2


def word_model(model: Component, ids: dict[str, int]) -> bytes:
    return {"WordPiece": _wordpiece, "BPE": _bpe, "Unigram": _unigram}[model["type"]](model, ids)


def _wordpiece(model: Component, ids: dict[str, int]) -> bytes:
    longest = min(model["max_input_chars_per_word"], NONE)
    prefix = model["continuing_subword_prefix"]
    return numbers(_Kind.WORDPIECE, _unknown_id(model, ids), longest) + text(prefix)


def _bpe(model: Component, ids: dict[str, int]) -> bytes:
    for option in ("dropout", "continuing_subword_prefix"):
        if model[option]:
            raise UnsupportedError(f"a BPE model with a {option}")
    merges = {
        (ids[left], ids[right]): (rank, ids[left + right])
        for rank, (left, right) in enumerate(model["merges"])
    }
    rows = np.array([pair + merges[pair] for pair in sorted(merges)], np.int64).reshape(-1, 4)
    starts = np.searchsorted(rows[:, 0], np.arange(max(ids.values(), default=0) + 2))
    return (
        numbers(_Kind.BPE, _unknown_id(model, ids), model["fuse_unk"], model["ignore_merges"])
        + text(model["end_of_word_suffix"] or "")
        + array(_byte_ids(model, ids))
        + array(starts)
        + array(rows[:, 1:])
    )


def _unigram(model: Component, ids: dict[str, int]) -> bytes:
    if model["unk_id"] is None:
        raise UnsupportedError("a Unigram model without an unk_id")
    scores = [score for _, score in model["vocab"]]
    return (
        numbers(_Kind.UNIGRAM, model["unk_id"])
        + array([min(scores) - _UNKNOWN_PENALTY], "<f8")
        + array(scores, "<f8")
        + array(_byte_ids(model, ids))
    )


def _unknown_id(model: Component, ids: dict[str, int]) -> int:
    if (token := model["unk_token"]) is None:
        return NONE
    if token not in ids:
        raise UnsupportedError(f"the unk_token {token!r} that is not in its vocabulary")
    return ids[token]


def _byte_ids(model: Component, ids: dict[str, int]) -> list[int]:
    count = 256 if model["byte_fallback"] else 0
    return [ids.get(f"<0x{byte:02X}>", NONE) for byte in range(count)]
