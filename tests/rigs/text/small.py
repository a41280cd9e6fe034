"""Small tokenizers of each kind, made the same way every time."""

import math
import random
from collections import Counter
from pathlib import Path

import numpy as np
from tokenizers import AddedToken, Regex, Tokenizer, decoders, models, processors
from tokenizers import normalizers as norm
from tokenizers import pre_tokenizers as pre

from sdkgen.tasks.tokenizer import compile_tokenizer
from sdkgen.tasks.tokenizer.graphemes import charsmap_of
from tests.rigs.text.texts import ORDINARY

LLAMA_3 = (
    r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}{1,3}"
    r"| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+"
)
QWEN_2 = LLAMA_3.replace("{1,3}", "")
BYTES = [f"<0x{byte:02X}>" for byte in range(256)]
_ALPHABET = sorted(pre.ByteLevel.alphabet())
_RULES = {"\r\n": "\n", "\t": " ", "\x7f": "", "™": "TM", "ｶﾞ": "ガ", "ｶ": "カ", "A\u0301": "Á"}
_RULES |= {"\u0958": "\u0915\u093c", "\u1161": "ㅏ", "\u11a8": "ㄱ", "s": "S", "\u0301": "'"}


def table_of(tokenizer: Tokenizer, folder: Path) -> bytes:
    tokenizer.save(str(folder / "tokenizer.json"))
    return compile_tokenizer(folder / "tokenizer.json")


def assembled(model, *added, **components) -> Tokenizer:
    tokenizer = Tokenizer(model)
    for role, component in components.items():
        setattr(tokenizer, role, component)
    tokenizer.add_tokens(list(added))
    return tokenizer


def numbered(tokens) -> dict[str, int]:
    return {token: i for i, token in enumerate(dict.fromkeys(tokens))}


def showing(normalizer=None, pre_tokenizer=None, *added) -> Tokenizer:
    """Its ids are the bytes of each word, and show where the word ends."""
    model = models.BPE(numbered(BYTES), [], byte_fallback=True, end_of_word_suffix="|")
    return assembled(model, *added, normalizer=normalizer, pre_tokenizer=pre_tokenizer)


def _special(*tokens: str) -> list[AddedToken]:
    return [AddedToken(token, special=True, normalized=False) for token in tokens]


def _common_parts(words: list[str]) -> Counter:
    """Most characters are left out, and so are unknown."""
    spans = ((w, i, i + n) for w in words for n in range(1, 6) for i in range(len(w) - n + 1))
    counts = Counter(word[start:end] for word, start, end in spans)
    return Counter({part: count for part, count in counts.items() if count > 1})


def _bpe(words, first_tokens, *, shuffled=False, suffix="", **options) -> models.BPE:
    """As in Llama's, any two tokens that spell a third are a merge."""
    parts = _common_parts(words)
    endings = [part + suffix for part in parts]
    ids = numbered([*first_tokens, *sorted(parts, key=len), *endings])
    merges = [
        (token[:cut], token[cut:])
        for token in ids
        for cut in range(1, len(token))
        if token[:cut] in parts and token[cut:] in ids
    ]
    if shuffled:
        random.Random(0).shuffle(merges)
    return models.BPE(ids, merges, end_of_word_suffix=suffix, **options)


def _byte_level_bpe(**options) -> models.BPE:
    splitter = pre.ByteLevel(add_prefix_space=False)
    words = [word for word, _ in splitter.pre_tokenize_str(" ".join(ORDINARY))]
    return _bpe(words, _ALPHABET, **options)


def _marked_words() -> list[str]:
    return [f"▁{word}" for word in " ".join(ORDINARY).split()] + ["▁▁▁▁"] * 2


def _unigram(*first_tokens: str, byte_fallback: bool = False) -> models.Unigram:
    parts = _common_parts(_marked_words())
    total = parts.total()
    scored = [(part, float(np.float32(math.log(count / total)))) for part, count in parts.items()]
    twice = (scored[0][0], -3.0)
    pieces = [*((token, 0.0) for token in first_tokens), *scored, twice]
    return models.Unigram(pieces, 0, byte_fallback)


def bert(**options) -> Tokenizer:
    normalizer = norm.BertNormalizer(**options)
    parts = _common_parts(normalizer.normalize_str(" ".join(ORDINARY)).split())
    special = ["[UNK]", "[CLS]", "[SEP]"]
    return assembled(
        models.WordPiece(numbered([*special, *parts, *(f"##{part}" for part in parts)])),
        *_special(*special),
        AddedToken("Ferry Boat"),
        normalizer=normalizer,
        pre_tokenizer=pre.BertPreTokenizer(),
        post_processor=processors.BertProcessing(("[SEP]", 2), ("[CLS]", 1)),
        decoder=decoders.WordPiece(),
    )


def roberta() -> Tokenizer:
    tokenizer = assembled(
        _byte_level_bpe(),
        *_special("<s>", "</s>"),
        AddedToken("<mask>", lstrip=True, special=True, normalized=True),
        AddedToken("é ü"),
        pre_tokenizer=pre.ByteLevel(add_prefix_space=True),
        decoder=decoders.ByteLevel(),
    )
    marks = ((token, tokenizer.token_to_id(token)) for token in ("</s>", "<s>"))
    tokenizer.post_processor = processors.RobertaProcessing(*marks)
    return tokenizer


def _byte_level_after(splitter, *, use_regex=False, normalizer=None, **options) -> Tokenizer:
    return assembled(
        _byte_level_bpe(**options),
        *_special("<|end|>"),
        normalizer=normalizer,
        pre_tokenizer=pre.Sequence([splitter, pre.ByteLevel(False, use_regex=use_regex)]),
        post_processor=processors.ByteLevel(),
        decoder=decoders.ByteLevel(),
    )


def llama_3() -> Tokenizer:
    tokenizer = _byte_level_after(pre.Split(Regex(LLAMA_3), "isolated"), ignore_merges=True)
    start = {"id": "start", "ids": [5, 6], "tokens": ["&", "'"]}
    template = processors.TemplateProcessing("start $A", "start $B:3 start:2 $A:1", [start])
    tokenizer.post_processor = processors.Sequence([processors.ByteLevel(), template])
    return tokenizer


def llama_2(*, bytes_kept=BYTES, **components) -> Tokenizer:
    options = {"unk_token": "<unk>", "fuse_unk": True, "byte_fallback": True}
    steps = [decoders.Replace("▁", " "), decoders.ByteFallback(), decoders.Fuse()]
    marking = norm.Sequence([norm.Prepend("▁"), norm.Replace(" ", "▁")])
    return assembled(
        _bpe(_marked_words(), ["<unk>", "<s>", *bytes_kept], **options),
        *_special("<unk>"),
        AddedToken("<s>", special=True, normalized=True),
        post_processor=processors.TemplateProcessing("<s> $A", "<s> $A <s>:1 $B:1", [("<s>", 1)]),
        decoder=decoders.Sequence([*steps, decoders.Strip(" ", 1, 0)]),
        **(components or {"normalizer": marking}),
    )


def bpe_with_suffix() -> Tokenizer:
    words = " ".join(ORDINARY).lower().split()
    return assembled(
        _bpe(words, ["<unk>"], suffix="</w>", shuffled=True, unk_token="<unk>"),
        normalizer=norm.Lowercase(),
        pre_tokenizer=pre.WhitespaceSplit(),
        decoder=decoders.BPEDecoder(),
    )


def precompiled() -> norm.Precompiled:
    return norm.Precompiled(charsmap_of(_RULES))


def t5() -> Tokenizer:
    return assembled(
        _unigram("<unk>", "</s>"),
        *_special("</s>"),
        normalizer=norm.Sequence([precompiled(), norm.Replace(Regex(" {2,}"), " ")]),
        pre_tokenizer=pre.Sequence([pre.WhitespaceSplit(), pre.Metaspace()]),
        post_processor=processors.TemplateProcessing("$A </s>", "$A </s> $B </s>", [("</s>", 1)]),
        decoder=decoders.Metaspace(),
    )


def unigram_with_bytes() -> Tokenizer:
    steps = [decoders.Metaspace(prepend_scheme="never"), decoders.Replace(Regex("a+"), "<a>")]
    return assembled(
        _unigram("<unk>", *BYTES[:0xF0], byte_fallback=True),
        pre_tokenizer=pre.Metaspace(prepend_scheme="never", split=False),
        decoder=decoders.Sequence([*steps, decoders.ByteFallback()]),
    )


KINDS = {
    "BERT uncased": bert,
    "BERT cased": lambda: bert(lowercase=False),
    "RoBERTa": roberta,
    "SmolLM2": lambda: _byte_level_after(pre.Digits(individual_digits=True), use_regex=True),
    "Llama 3": llama_3,
    "Qwen 2": lambda: _byte_level_after(
        pre.Split(Regex(QWEN_2), "isolated"), normalizer=norm.NFC()
    ),
    "Llama 2": llama_2,
    "Mistral": lambda: llama_2(pre_tokenizer=pre.Metaspace(prepend_scheme="first", split=False)),
    "BPE that lacks some bytes": lambda: llama_2(bytes_kept=BYTES[:0xE1]),
    "BPE with a suffix": bpe_with_suffix,
    "T5": t5,
    "Unigram with bytes": unigram_with_bytes,
}
