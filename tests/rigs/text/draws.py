"""What every binding must generate with the models of with_tasks.py, computed without the core."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from tests.rigs.models import language

PROMPT, COUNT = "Once", 24
CHOICES = (
    {},
    {"penalty": 2.5},
    {"temperature": 1, "seed": -(2**40) - 1},
    {"temperature": 0.5, "seed": 7},
    {"temperature": 1, "seed": 7, "top_k": 3},
    {"temperature": 1, "seed": 7, "top_p": 0.5},
)
"""Each binding's test gives these to Writer, in this order. It leaves out a temperature of 1."""
TOKENS_IN_PLACE = [5, 9, 7]


def _splitmix64(state: int) -> Iterator[float]:
    while True:
        bits = state = (state + 0x9E3779B97F4A7C15) % 2**64
        bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        bits = (bits ^ bits >> 27) * 0x94D049BB133111EB % 2**64
        yield (bits ^ bits >> 31) / 2**64


def _drawn(scores: np.ndarray, fraction: float, top_k: int, top_p: float) -> int:
    """The candidates lie in the order of their ids, or for top-p in that of their chances."""
    ids = np.argsort(-scores)[:top_k]
    ids = ids if top_p < 1 else np.sort(ids)
    sums = np.cumsum(np.exp(scores[ids]))
    total = sums[np.searchsorted(sums, top_p * sums[-1])]
    return int(ids[np.searchsorted(sums, fraction * total)])


def _written(temperature=0, seed=0, top_k=None, top_p=1, penalty=1) -> list[int]:
    tokens, fractions = language.ids_of(PROMPT), _splitmix64(seed)
    for _ in range(COUNT):
        scores = language.logits_of(tokens)[-1]
        scores[tokens] *= np.where(scores[tokens] < 0, penalty, 1 / penalty)
        if temperature == 0:
            tokens.append(int(scores.argmax()))
        else:
            tokens.append(_drawn(scores / temperature, next(fractions), top_k, top_p))
    return tokens[-COUNT:]


def write_expected(folder: Path) -> None:
    """draws.txt has a line of ids for each choice, and logits.bin has Chat's last scores."""
    lines = [",".join(map(str, _written(**choice))) + "\n" for choice in CHOICES]
    assert len(set(lines)) == len(lines)
    (folder / "draws.txt").write_text("".join(lines))
    scores = language.logits_of(TOKENS_IN_PLACE, is_scripted=True)[-1]
    scores.astype("<f4").tofile(folder / "logits.bin")
