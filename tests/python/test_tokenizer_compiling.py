"""What compiling a tokenizer refuses, and that its table depends on nothing but the file."""

import hashlib
import json
import re

import pytest

from sdkgen.errors import BadInputError
from sdkgen.tasks.tokenizer import compile_tokenizer

BPE = {"type": "BPE", "vocab": {"a": 0, "b": 1, "ab": 2}, "merges": [["a", "b"]]}
METASPACE = {"type": "Metaspace", "replacement": "_", "prepend_scheme": "first"}
BERT = {"type": "BertProcessing", "cls": ["a", 0], "sep": ["b", 1]}
FLAGS = dict.fromkeys(("single_word", "lstrip", "rstrip", "special"), False)


def replacing(pattern, kind="Regex"):
    return {"normalizer": {"type": "Replace", "pattern": {kind: pattern}, "content": ""}}


def added(*contents, **more):
    entries = (
        {"id": 3 + i, "content": text, "normalized": True} for i, text in enumerate(contents)
    )
    return {"added_tokens": [entry | FLAGS | more for entry in entries]}


def template(kind, name):
    pieces = [{kind: {"id": name, "type_id": 0}}]
    parts = {"single": pieces, "pair": pieces, "special_tokens": {}}
    return {"post_processor": {"type": "TemplateProcessing", **parts}}


def compiled(folder, **parts):
    (folder / "tokenizer.json").write_text(json.dumps({"version": "1.0", "model": BPE} | parts))
    return compile_tokenizer(folder / "tokenizer.json")


REFUSED = {
    "the model WordLevel": {"model": {"type": "WordLevel", "vocab": {"a": 0}, "unk_token": "a"}},
    "the pre_tokenizer UnicodeScripts": {
        "pre_tokenizer": {"type": "Sequence", "pretokenizers": [{"type": "UnicodeScripts"}]}
    },
    "the decoder CTC": {
        "decoder": {"type": "CTC", "pad_token": "a", "word_delimiter_token": "b", "cleanup": True}
    },
    "the option 'locale' in the normalizer NFC": {"normalizer": {"type": "NFC", "locale": "tr"}},
    "the option 'alpha' in the model BPE": {"model": BPE | {"alpha": 1}},
    "the option 'control' in the added token 'c'": added("c", control=True),
    "with a dropout": {"model": BPE | {"dropout": 0.1}},
    "continuing_subword_prefix": {"model": BPE | {"merges": [], "continuing_subword_prefix": "#"}},
    "the unk_token '?'": {"model": BPE | {"unk_token": "?"}},
    "without an unk_id": {"model": {"type": "Unigram", "vocab": [["a", -1.0]], "unk_id": None}},
    "the same id": {"model": BPE | {"vocab": {"a": 0, "b": 0, "ab": 2}}},
    "the id of another token": {"model": BPE | {"vocab": {"a": 0, "b": 1, "ab": 3}}, **added("c")},
    "an id as high as 4000000000": {"model": BPE | {"vocab": {"a": 0, "b": 1, "ab": 4 * 10**9}}},
    "'c' that normalizes to nothing": added("c") | replacing("c"),
    "prepend_scheme 'first'": {"pre_tokenizer": METASPACE, **replacing("c")},
    "FixedLength of 0": {"pre_tokenizer": {"type": "FixedLength", "length": 0}},
    "more than 5000 states": replacing("(?:a|b)*a(?:a|b){14}"),
    "two post_processors": {"post_processor": {"type": "Sequence", "processors": [BERT, BERT]}},
    "the unknown id 7": {"post_processor": BERT | {"cls": ["c", 7]}},
    "the unknown token 'c'": template("SpecialToken", "c"),
    "names a second": template("Sequence", "B"),
    "without rules": {"normalizer": {"type": "Precompiled", "precompiled_charsmap": "AAAAAA=="}},
    "cannot be read": {"normalizer": {"type": "Precompiled", "precompiled_charsmap": None}},
    "`a*` that can match an empty text": replacing("a*"),
    "`` that can match an empty text": replacing("", "String"),
    "`\\b` in the pattern": replacing(r"\ba"),
    "`\\1` in the pattern": replacing(r"(a)\1"),
    "`^` in the pattern": replacing("^a"),
    "`(?<=` in the pattern": replacing("(?<=a)b"),
    "`(?!bc)` in the pattern": replacing("a(?!bc)"),
    "`(?:ab)++` in the pattern": replacing("(?:ab)++"),
    "`a{1,3}+` in the pattern": replacing("a{1,3}+"),
    "`(?:a?)+` in the pattern": replacing("b(?:a?)+"),
    "`(?i:ss)` in the pattern": replacing("(?i:ss)"),
    "more than 100 groups": replacing("(" * 500 + "a" + ")" * 500),
}


@pytest.mark.parametrize("named", REFUSED)
def test_what_is_not_understood_is_refused_by_name(tmp_path, named):
    with pytest.raises(BadInputError, match=rf"tokenizer\.json .*{re.escape(named)}"):
        compiled(tmp_path, **REFUSED[named])


def test_the_order_of_a_vocabulary_and_settings_for_padding_change_nothing(tmp_path):
    reordered = BPE | {"vocab": dict(reversed(BPE["vocab"].items()))}
    truncation = {"max_length": 2, "strategy": "OnlyFirst", "stride": 0}

    assert compiled(tmp_path, model=reordered, truncation=truncation) == compiled(tmp_path)


def test_the_format_is_that_of_version_1(tmp_path):
    """If this fails, an SDK may misread the table. Give the format a new version."""
    split = {"type": "Split", "pattern": {"Regex": "a+|b"}, "behavior": "Removed", "invert": False}
    decoder = {"type": "WordPiece", "prefix": "#", "cleanup": True}
    parts = {"pre_tokenizer": split, "post_processor": BERT, "decoder": decoder}
    table = compiled(tmp_path, **parts, **added("c", "dd"), **replacing("é"))

    assert table.startswith(b"SDKGENTK\1\0\0\0")
    assert hashlib.sha256(table).hexdigest()[:16] == "35fe9cab90bda0e2"
