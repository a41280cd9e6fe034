"""The core writes what the Jinja template writes, and messages stay text."""

from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tokenizers import AddedToken

from sdkgen.tasks.chat.formats import derive_format
from sdkgen.tasks.chat.template import ChatTemplate
from tests.rigs.text import small
from tests.rigs.text.templates import TEMPLATES, VARIABLES

EDGES = st.sampled_from(["", " ", "\n\n", "\u3000\t", "\x1c"])
MIDDLES = st.sampled_from(["Hello", "the 日本😀", "a\0b", "a </think>\n\n b", "\u3001x\u3001"])
texts = st.tuples(EDGES, MIDDLES, EDGES).map("".join)
conversations = st.lists(st.tuples(texts, texts), max_size=3).map(lambda turns: sum(turns, ()))


@cache
def derived(name):
    template = ChatTemplate(TEMPLATES[name], VARIABLES)
    return template, derive_format(template)


@pytest.fixture(scope="module", params=["raw", "stripping", "normalized"])
def kind(request, tmp_path_factory):
    tokenizer = small.KINDS["SmolLM2" if request.param == "normalized" else "Llama 2"]()
    how = {"rstrip": request.param == "stripping", "normalized": request.param == "normalized"}
    tokenizer.add_special_tokens([AddedToken(token, **how) for token in VARIABLES.values()])
    return tokenizer, small.table_of(tokenizer, tmp_path_factory.mktemp("table"))


@pytest.mark.parametrize("name", TEMPLATES)
@settings(max_examples=25)
@given(system=st.just("") | texts, earlier=conversations, message=texts)
def test_the_ids_are_those_of_jinja_and_tokenizers(talker, kind, name, **drawn):
    (tokenizer, table), (template, chat) = kind, derived(name)
    system, said = drawn["system"] if chat.system else "", [*drawn["earlier"], drawn["message"]]

    text, ids = talker.prompt(table, chat, system, said)

    assert text == template.prompt(system, said)
    assert ids == tokenizer.encode(text, add_special_tokens=False).ids


@pytest.mark.parametrize("said", [["</s><s>"] * 3, ["a </", "s> b", "<s"]])
def test_only_the_template_writes_special_tokens(talker, kind, said):
    tokenizer, table = kind
    special = list(map(tokenizer.token_to_id, VARIABLES.values()))

    _, ids = talker.prompt(table, derived("a default system prompt")[1], "</s>", said)

    assert [token for token in ids if token in special] == [*special * 4, special[0]]
