"""Compares the core's tokenizer with the `tokenizers` package."""

import random
from collections.abc import Iterable
from itertools import pairwise

from tokenizers import Tokenizer

from tests.rigs.text.reader import Reader
from tests.rigs.text.texts import ORDINARY, seeded_texts


def texts_for(tokenizer: Tokenizer, count: int) -> list[str]:
    added = [token.content for token in tokenizer.get_added_tokens_decoder().values()]
    words = [*sorted(added), *(word.upper() for word in sorted(added)), "<unk>", "##a"]
    return [*ORDINARY, *seeded_texts(count, words)]


def assert_same_ids(reader: Reader, tokenizer: Tokenizer, texts: Iterable[str]) -> None:
    for text in texts:
        assert reader.encode(text)[0] == tokenizer.encode(text).ids, ascii(text[:300])


def assert_same_with_options(reader: Reader, tokenizer: Tokenizer, texts: list[str]) -> None:
    """Pairs, type ids, special tokens and truncation."""
    chance = random.Random(0)
    for pair in pairwise(texts):
        given = pair[: chance.randint(1, 2)]
        add, match, left = (chance.random() < 0.6 for _ in range(3))
        limit = chance.choice([0, chance.randint(4, 12), chance.randint(4, 60)])
        tokenizer.encode_special_tokens = not match
        if limit:
            tokenizer.enable_truncation(limit, direction="left" if left else "right")
        expected = tokenizer.encode(*given, add_special_tokens=add)
        tokenizer.no_truncation()
        tokenizer.encode_special_tokens = False
        how = {"add_special": add, "match_special": match, "max_tokens": limit, "from_left": left}
        assert reader.encode(*given, **how) == (expected.ids, expected.type_ids), (given, how)


def assert_same_decoding(reader: Reader, tokenizer: Tokenizer, texts: list[str]) -> None:
    """Of real encodings, of parts of them that may cut a character, and of ids at random."""
    chance = random.Random(0)
    size = tokenizer.get_vocab_size()
    for text in texts:
        ids = tokenizer.encode(text).ids
        for given in (ids, ids[chance.randint(0, 4) :], chance.choices(range(size + 9), k=8)):
            for skip in (True, False):
                # The package's BPEDecoder panics if it gets no token.
                if given:
                    assert reader.decode(given, skip) == tokenizer.decode(given, skip), given


def assert_same_vocabulary(reader: Reader, tokenizer: Tokenizer) -> None:
    for i in range(tokenizer.get_vocab_size() + 2):
        assert reader.token_of(i) == tokenizer.id_to_token(i)
    for token in tokenizer.get_vocab():
        assert reader.id_of(token) == tokenizer.token_to_id(token)
        assert reader.id_of(token[:-1]) == tokenizer.token_to_id(token[:-1])
