"""The pieces add up to the text that `tokenizers` decodes."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.rigs.text import small

WORDS = ("the", " of", " ", "  ", "\n", "é", "日本", "😀", "👩‍👩‍👧", ",", "Hello", " world")
texts = st.lists(st.sampled_from(WORDS), max_size=12).map("".join)


@pytest.fixture(scope="module", params=["SmolLM2", "Llama 2", "T5", "BERT cased"])
def kind(request, tmp_path_factory):
    tokenizer = small.KINDS[request.param]()
    return tokenizer, small.table_of(tokenizer, tmp_path_factory.mktemp("table"))


def ids_of(tokenizer, text):
    return tokenizer.encode(text, add_special_tokens=False).ids


@given(text=texts)
def test_pieces_are_whole_characters(talker, kind, text):
    tokenizer, table = kind
    ids = ids_of(tokenizer, text)

    pieces = talker.stream(table, ids)

    assert "".join(pieces) == tokenizer.decode(ids)
    assert all(piece and "\ufffd" not in piece for piece in pieces)
    assert len(pieces) >= len(tokenizer.decode(ids).split())


@settings(max_examples=50)
@given(start=texts, rest=texts)
def test_a_completion_keeps_its_first_space(talker, kind, start, rest):
    tokenizer, table = kind
    before, ids = ids_of(tokenizer, f"a {start}"), ids_of(tokenizer, f" {rest}")

    pieces = talker.stream(table, ids, before)

    assert tokenizer.decode(before) + "".join(pieces) == tokenizer.decode(before + ids)


@given(text=texts, stop=texts.filter(bool).map(lambda text: text[:3]))
def test_no_piece_has_any_of_a_stop_text(talker, kind, text, stop):
    tokenizer, table = kind
    ids = ids_of(tokenizer, text + stop[:-1] + text + stop + text)

    pieces = talker.stream(table, ids, stop_texts=["never", stop])

    assert "".join(pieces) == tokenizer.decode(ids).partition(stop)[0]


@pytest.mark.parametrize("name", ["SmolLM2", "Llama 2"])
def test_a_character_that_is_cut_short_is_dropped_and_a_stray_byte_is_shown(talker, tmp_path, name):
    tokenizer = small.KINDS[name]()
    table, ids = small.table_of(tokenizer, tmp_path), ids_of(tokenizer, "a𓀀𓀁")

    assert "".join(talker.stream(table, ids[:-1], is_cut_short=True)) == "a𓀀"
    assert "".join(talker.stream(table, ids[:-1])).startswith("a𓀀\ufffd")
