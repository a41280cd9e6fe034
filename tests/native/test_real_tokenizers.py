"""The core's tokenizer against the `tokenizers` package, on published tokenizers."""

import pytest

from sdkgen.tasks.tokenizer import compile_tokenizer
from sdkgen.tasks.tokenizer.facts import open_tokenizer
from tests.rigs.text import agreement
from tests.rigs.text.published import REPOSITORIES, published
from tests.rigs.text.reader import Reader
from tests.rigs.text.texts import ORDINARY, every_character_in

pytestmark = pytest.mark.long


@pytest.fixture(scope="module", params=REPOSITORIES)
def both(request):
    path = published(request.param)
    with Reader() as reader:
        reader.open(compile_tokenizer(path), offset=3)
        yield reader, open_tokenizer(path)


def test_ids_agree_on_ordinary_and_seeded_texts(both):
    agreement.assert_same_ids(*both, agreement.texts_for(both[1], 20_000))


def test_ids_agree_on_every_character(both):
    agreement.assert_same_ids(*both, every_character_in("a{}1 {}"))


def test_ids_agree_on_repeats_whose_splits_are_equally_likely(both):
    repeats = (part * count for part in [*"a0.-=ー哈ㅋ", "ha", "ol"] for count in range(1, 70))
    long_word = "".join(filter(str.isalpha, "".join(ORDINARY))) * 20

    agreement.assert_same_ids(*both, [*repeats, long_word, "a" * 20_001])


def test_pairs_and_truncation_agree(both):
    agreement.assert_same_with_options(*both, agreement.texts_for(both[1], 3000))


def test_decoding_and_the_vocabulary_agree(both):
    agreement.assert_same_decoding(*both, agreement.texts_for(both[1], 2000))
    agreement.assert_same_vocabulary(*both)
