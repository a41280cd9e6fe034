"""Tokens are drawn with the chances that transformers' steps give them."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.rigs.text.dialogue import ReaderError

SCORES = np.random.default_rng(0).standard_normal(50).astype(np.float32) * 2


def chances(scores, earlier, temperature, top_k, top_p, repetition_penalty):
    scores, penalty = np.array(scores, np.float32), np.float32(repetition_penalty)
    seen = scores[earlier]
    scores[earlier] = np.where(seen < 0, seen * penalty, seen / penalty)
    scores = scores.astype(np.float64) / np.float32(temperature)
    if top_k:
        scores[scores < np.sort(scores)[::-1][:top_k].min()] = -np.inf
    shares = np.exp(scores - scores.max())
    shares /= shares.sum()
    order = np.argsort(-shares, kind="stable")
    shares[order[np.cumsum(shares[order]) - shares[order] >= np.float32(top_p)]] = 0
    return shares / shares.sum()


@given(
    size=st.integers(1, len(SCORES)),
    earlier=st.lists(st.integers(0, len(SCORES) - 1)),
    temperature=st.floats(0.1, 5),
    top_k=st.integers(0, 60),
    top_p=st.just(1.0) | st.floats(0.01, 1),
    repetition_penalty=st.just(1.0) | st.floats(0.5, 3),
)
def test_any_options(talker, size, earlier, **options):
    count, scores = 2000, SCORES[:size]

    drawn = np.bincount(talker.draw(scores, count, earlier, seed=1, **options), minlength=size)

    wanted = chances(scores, [token for token in earlier if token < size], **options)
    assert not drawn[wanted == 0].any()
    assert (abs(drawn - count * wanted) <= 5 * np.sqrt(count * wanted * (1 - wanted)) + 3).all()


def test_a_seed_gives_the_draws_of_splitmix64(talker):
    """Its published first outputs for the seed 1234567."""
    outputs = [6457827717110365317, 3203168211198807973, 9817491932198370423, 4593380528125082431]

    assert talker.draw(np.zeros(1 << 16), 4, seed=1234567) == [each >> 48 for each in outputs]


def test_without_a_seed_each_call_draws_anew(talker):
    assert talker.draw(SCORES, 40, temperature=1) != talker.draw(SCORES, 40, temperature=1)


@pytest.mark.parametrize(
    ("options", "is_greedy"),
    [
        ({}, True),
        ({"temperature": 0, "top_p": 0.9, "seed": 1}, True),
        ({"temperature": 1e-30}, True),
        ({"temperature": 9, "top_k": 1}, True),
        ({"temperature": 9, "top_p": 1e-30}, True),
        ({"top_k": 9}, False),
        ({"top_p": 0.9}, False),
        ({"seed": -5}, False),
    ],
    ids=str,
)
def test_it_is_greedy_unless_asked_otherwise(talker, options, is_greedy):
    assert (set(talker.draw(SCORES, 200, **options)) == {SCORES.argmax()}) == is_greedy


@pytest.mark.parametrize("first", [0, 63, 64, 130, 199])
def test_greedy_takes_the_first_of_the_best(talker, first):
    scores = np.sin(np.arange(200))
    scores[[first, 199]] = 2

    assert talker.draw(scores) == [first]


def test_a_penalty_counts_once_and_also_without_chance(talker):
    assert talker.draw([3, 1, 2], earlier=[0], repetition_penalty=2) == [2]
    assert talker.draw([3, 1, -2], earlier=[0, 0, 0], repetition_penalty=2) == [0]


@pytest.mark.parametrize("options", [{}, {"temperature": 1}, {"top_k": 2}, {"top_p": 0.5}], ids=str)
def test_scores_that_are_no_numbers(talker, options):
    assert set(talker.draw([np.nan, -np.inf, -5, np.nan], 20, **options)) == {2}
    assert set(talker.draw([1, np.inf, np.nan], 20, **options)) == {1}
    with pytest.raises(ReaderError, match=r"RUN_FAILED: .*overflows"):
        talker.draw([np.nan] * 40, **options)
