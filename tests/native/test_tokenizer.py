"""The core's tokenizer against the `tokenizers` package, on small tokenizers of each kind."""

import random
from itertools import product

import pytest
from tokenizers import AddedToken, Regex, Tokenizer, decoders, models
from tokenizers import normalizers as norm
from tokenizers import pre_tokenizers as pre

from sdkgen.tasks.tokenizer.facts import fingerprint, read_facts
from tests.rigs.text import agreement, small
from tests.rigs.text.dialogue import ReaderError
from tests.rigs.text.reader import Reader
from tests.rigs.text.texts import ORDINARY, every_character_in, seeded_texts

BEHAVIORS = ("removed", "isolated", "contiguous", "merged_with_previous", "merged_with_next")
NORMALIZERS = {
    **{name: getattr(norm, name) for name in ("NFC", "NFD", "NFKC", "NFKD", "Nmt", "Lowercase")},
    "StripAccents": norm.StripAccents,
    "BERT": norm.BertNormalizer,
    "BERT cased": lambda: norm.BertNormalizer(lowercase=False),
    "BERT that only strips accents": lambda: norm.BertNormalizer(False, False, True, False),
    "ByteLevel": norm.ByteLevel,
    "Strip": norm.Strip,
    "Strip on the right": lambda: norm.Strip(left=False),
    "Precompiled": small.precompiled,
}
PRE_TOKENIZERS = {
    "BERT": pre.BertPreTokenizer,
    "Whitespace": pre.Whitespace,
    "Digits": pre.Digits,
    "Punctuation": lambda: pre.Punctuation("contiguous"),
    "CharDelimiterSplit": lambda: pre.CharDelimiterSplit("a"),
    "FixedLength": lambda: pre.FixedLength(3),
    "GPT-2": pre.ByteLevel,
    "Llama 3": lambda: pre.Split(Regex(small.LLAMA_3), "isolated"),
    "Metaspace after a split": lambda: pre.Sequence(
        [pre.WhitespaceSplit(), pre.Metaspace("_", "first")]
    ),
    "a split after ByteLevel": lambda: pre.Sequence([pre.ByteLevel(), pre.Digits()]),
}
DECODERS = {
    "none": None,
    "WordPiece": decoders.WordPiece(),
    "WordPiece without cleanup": decoders.WordPiece("_", cleanup=False),
    "Metaspace": decoders.Metaspace("_"),
    "BPEDecoder": decoders.BPEDecoder("_"),
    "ByteFallback": decoders.ByteFallback(),
    "ByteLevel": decoders.ByteLevel(),
    "Strip": decoders.Strip("a", 2, 1),
}
PATTERNS = [
    r"[^\r\n\p{L}\p{N}]?[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]*[\p{Ll}\p{Lm}\p{Lo}\p{M}]+(?i:'s|'ll)?",
    r"'(?i:[sdmt]|ll|ve|re)|[^\r\n\p{L}\p{N}]?+\p{L}++|\s++$|\s*[\r\n]|\s",
    r" ?[^(\s|[.,!?…。，、।۔،])]+",
    r"[\p{Han}\x{3040}-\u30ff]+|[\p{L}&&[^a-z]]|\d{2}|\W\w|\..",
]


@pytest.fixture(scope="module")
def reader():
    with Reader() as started:
        yield started


@pytest.fixture
def opened(reader, tmp_path):
    def open_at_an_odd_address(tokenizer):
        reader.open(small.table_of(tokenizer, tmp_path), offset=1)
        # Reading the file can change a score's last bit.
        return Tokenizer.from_file(str(tmp_path / "tokenizer.json"))

    return open_at_an_odd_address


def short_texts(letters, count, longest=12):
    chance = random.Random(0)
    return ["".join(chance.choices(letters, k=chance.randint(0, longest))) for _ in range(count)]


@pytest.mark.parametrize("kind", small.KINDS)
def test_each_kind_encodes_and_decodes_as_the_package_does(reader, opened, kind):
    tokenizer = opened(small.KINDS[kind]())
    texts = agreement.texts_for(tokenizer, 400)

    agreement.assert_same_ids(reader, tokenizer, texts)
    agreement.assert_same_with_options(reader, tokenizer, texts[:200])
    agreement.assert_same_decoding(reader, tokenizer, texts[:80])
    agreement.assert_same_vocabulary(reader, tokenizer)


@pytest.mark.parametrize("kind", ["RoBERTa", "Llama 2", "T5", "BPE with a suffix"])
def test_very_long_words_get_the_packages_ids(reader, opened, kind):
    tokenizer = opened(small.KINDS[kind]())
    letters = "".join(filter(str.isalpha, "".join(ORDINARY)))
    words = [letters * 3, "a" * 3001, *short_texts(["a", "ha", "the", "er", "0"], 5, 4000)]

    agreement.assert_same_ids(reader, tokenizer, words)


@pytest.mark.parametrize("name", NORMALIZERS)
def test_each_normalizer_gives_the_packages_text(reader, opened, name):
    tokenizer = opened(small.showing(NORMALIZERS[name]()))

    agreement.assert_same_ids(reader, tokenizer, [*ORDINARY, *seeded_texts(500)])


def test_precompiled_finds_the_packages_graphemes(reader, opened):
    tokenizer = opened(small.showing(small.precompiled()))
    letters = "s\r\n\u0300\u0300\u0600\u200d\u094d\u093e\u0915\u0958™😀🇯\u1100\u1161\u11a8가각"
    joined = ["😀\u0300\u200d™\u0300", "\u0915\u094d\u200d\u0958\u0300"]

    agreement.assert_same_ids(reader, tokenizer, [*joined, *short_texts(letters, 4000)])


@pytest.mark.parametrize("name", PRE_TOKENIZERS)
def test_each_pre_tokenizer_gives_the_packages_words(reader, opened, name):
    tokenizer = opened(small.showing(None, PRE_TOKENIZERS[name]()))

    agreement.assert_same_ids(reader, tokenizer, [*ORDINARY, *seeded_texts(300)])


@pytest.mark.parametrize(("behavior", "invert"), list(product(BEHAVIORS, (False, True))))
def test_each_way_to_split_gives_the_packages_words(reader, opened, behavior, invert):
    tokenizer = opened(small.showing(None, pre.Split("ab", behavior, invert)))

    agreement.assert_same_ids(reader, tokenizer, short_texts(["ab", "a", "b"], 100, 6))


@pytest.mark.parametrize("pattern", PATTERNS)
def test_classes_and_escapes_match_what_the_packages_do(reader, opened, pattern):
    tokenizer = opened(small.showing(None, pre.Split(Regex(pattern), "isolated")))

    agreement.assert_same_ids(reader, tokenizer, [*ORDINARY, *seeded_texts(200)])


def random_pattern(chance, depth=2):
    def part():
        if depth and chance.random() < 0.4:
            return f"(?:{random_pattern(chance, depth - 1)})" + chance.choice(
                ["", "+", "+?", "{2}"]
            )
        return chance.choice("abé.") + chance.choice(["", "", "+", "+?", "++", "{1,3}", "{2,}"])

    def option():
        before = chance.choice(["", "", r"\A", "a?", "b*", "é*?", "a?+", "(?!a)"])
        after = chance.choice(["", "", "$", r"\z", "(?=b)", "(?!b)", "a*", "b??"])
        return before + "".join(part() for _ in range(chance.randint(1, 2))) + after

    return "|".join(option() for _ in range(chance.randint(1, 2)))


def test_seeded_patterns_match_where_the_packages_do(reader, opened):
    chance = random.Random(0)
    texts = short_texts("aabbé\n", 60)
    for _ in range(100):
        pattern = random_pattern(chance, depth=1)
        tokenizer = opened(small.showing(norm.Replace(Regex(pattern), "_")))
        for text in texts:
            assert reader.encode(text)[0] == tokenizer.encode(text).ids, (pattern, text)


@pytest.mark.parametrize("pattern", [r"a+\z", "(?:aa)+b|a", "a+b|é+(?!a)|aé"])
def test_attempts_that_fail_late_hide_no_later_match(reader, opened, pattern):
    tokenizer = opened(small.showing(norm.Replace(Regex(pattern), "_")))

    agreement.assert_same_ids(reader, tokenizer, short_texts(["a" * 37, "é" * 41, "a", "b"], 200))


@pytest.mark.parametrize("flag", ["lstrip", "rstrip", "single_word", "normalized", "special"])
def test_added_tokens_are_found_as_the_package_finds_them(reader, opened, flag):
    plain = {"normalized": False}
    added = [AddedToken(word, **plain | {flag: True}) for word in ("Ab", "AbA", "<x>", "\t")]
    others = [AddedToken("bb", **plain), AddedToken("b<", normalized=True)]
    tokenizer = opened(small.showing(norm.Lowercase(), None, *added, *others))
    texts = short_texts(["A", "b", "Ab", "a", "<x>", " ", "\u3000", "\t", "é", "_", "-"], 500)

    agreement.assert_same_ids(reader, tokenizer, texts)
    agreement.assert_same_with_options(reader, tokenizer, texts)


@pytest.mark.parametrize("name", DECODERS)
def test_each_decoder_gives_the_packages_text(reader, opened, name):
    words = ["do not", "a ' b", "n't", "'m", "'s", "'ve", "'re", *".?!,", "##a", "aaabaa", "a_b_"]
    tokens = small.numbered([*words, "_a", "<0xC3>", "<0xa9>", "<0xZZ>", "Ã", "©", "Ġ日"])
    tokenizer = opened(small.assembled(models.BPE(tokens, []), decoder=DECODERS[name]))

    for ids in product(tokens.values(), repeat=2):
        assert reader.decode(ids) == tokenizer.decode(ids)


def test_ill_formed_text_is_read_as_python_reads_it(reader, opened):
    tokenizer = opened(small.showing())
    chance = random.Random(0)
    edges = b"a\x80\x8f\x90\x9f\xa0\xbf\xc0\xc2\xe0\xe2\xed\xf0\xf4\xf5\xff"
    for _ in range(2000):
        text = bytes(chance.choices(edges, k=chance.randint(1, 6)))
        assert reader.encode(text)[0] == tokenizer.encode(text.decode(errors="replace")).ids
        assert reader.id_of(text) is None


def test_a_table_has_the_size_and_the_fingerprint_of_its_vocabulary(reader, tmp_path):
    tokenizer = small.roberta()
    table = small.table_of(tokenizer, tmp_path)
    expected = (
        tokenizer.get_vocab_size(),
        fingerprint(read_facts(tmp_path / "tokenizer.json").ids),
    )

    assert reader.open(table) == expected


def test_ids_that_no_token_has_are_left_out(reader, opened):
    tokenizer = opened(small.bpe_with_suffix())
    [known] = tokenizer.encode("a").ids

    assert reader.decode([-1, 2**32 + known, known, 2**63 - 1]) == "a"
    assert reader.decode([]) == ""
    assert reader.token_of(-1) is reader.token_of(2**32) is None


def test_a_limit_below_the_special_tokens_is_refused(reader, opened):
    opened(small.bert())

    assert reader.encode("a", "a", max_tokens=3)[0] == [1, 2, 2]
    with pytest.raises(ReaderError, match=r"INVALID_ARGUMENT: maxTokens is 2, .* adds 3 special"):
        reader.encode("a", "a", max_tokens=2)


def test_replacements_that_multiply_a_text_are_stopped(reader, opened):
    opened(small.showing(norm.Sequence([norm.Replace("a", "aaaa")] * 30)))

    with pytest.raises(ReaderError, match=r"LIMIT_EXCEEDED: .* 64 times as long"):
        reader.encode("a")


@pytest.mark.long
@pytest.mark.parametrize("name", NORMALIZERS)
def test_each_normalizer_agrees_on_every_character(reader, opened, name):
    tokenizer = opened(small.showing(NORMALIZERS[name]()))
    surroundings = "{}\U0001d16d{}\u0334 "
    if name == "Precompiled":
        surroundings = (
            "s{} {}s\u0300{}\u200d™\u0300{}\u094d\u0958\u0300{}\u11a8\u0300{}\u0301\u0300"
        )

    agreement.assert_same_ids(reader, tokenizer, every_character_in(surroundings))


@pytest.mark.long
@pytest.mark.parametrize("name", ["BERT", "Whitespace", "Digits", "Punctuation", "Llama 3"])
def test_each_pre_tokenizer_agrees_on_every_character(reader, opened, name):
    tokenizer = opened(small.showing(None, PRE_TOKENIZERS[name]()))

    agreement.assert_same_ids(reader, tokenizer, every_character_in("a{}1'{}"))
