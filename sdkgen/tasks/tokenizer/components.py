"""The components of a tokenizer.json, and which of them and of their options are understood."""

import json
from typing import Any

from tokenizers import Tokenizer

Component = dict[str, Any]


class UnsupportedError(Exception):
    """Its message names the thing, to follow "has"."""


_METASPACE = "replacement prepend_scheme add_prefix_space str_rep split"
_BYTE_LEVEL = "add_prefix_space trim_offsets use_regex"
_OPTIONS = {
    "normalizer": {
        "BertNormalizer": "clean_text handle_chinese_chars strip_accents lowercase",
        "ByteLevel": "",
        "Precompiled": "precompiled_charsmap",
        "Prepend": "prepend",
        "Replace": "pattern content",
        "Sequence": "normalizers",
        "Strip": "strip_left strip_right",
        **dict.fromkeys(("Lowercase", "NFC", "NFD", "NFKC", "NFKD", "Nmt", "StripAccents"), ""),
    },
    "pre_tokenizer": {
        "ByteLevel": _BYTE_LEVEL,
        "CharDelimiterSplit": "delimiter",
        "Digits": "individual_digits",
        "FixedLength": "length",
        "Metaspace": _METASPACE,
        "Punctuation": "behavior",
        "Sequence": "pretokenizers",
        "Split": "pattern behavior invert",
        **dict.fromkeys(("BertPreTokenizer", "Whitespace", "WhitespaceSplit"), ""),
    },
    "post_processor": {
        "BertProcessing": "cls sep",
        "ByteLevel": _BYTE_LEVEL,
        "RobertaProcessing": "cls sep trim_offsets add_prefix_space",
        "Sequence": "processors",
        "TemplateProcessing": "single pair special_tokens",
    },
    "decoder": {
        "BPEDecoder": "suffix",
        "ByteFallback": "",
        "ByteLevel": _BYTE_LEVEL,
        "Fuse": "",
        "Metaspace": _METASPACE,
        "Replace": "pattern content",
        "Sequence": "decoders",
        "Strip": "content start stop",
        "WordPiece": "prefix cleanup",
    },
    "model": {
        "BPE": "vocab merges dropout unk_token continuing_subword_prefix end_of_word_suffix "
        "fuse_unk byte_fallback ignore_merges",
        "Unigram": "vocab unk_id byte_fallback",
        "WordPiece": "vocab unk_token continuing_subword_prefix max_input_chars_per_word",
    },
}
_MOST_IDS = 1 << 24
_ADDED_TOKEN = "id content single_word lstrip rstrip normalized special"
_OTHER_KEYS = "version truncation padding added_tokens"


def components_of(original: str, tokenizer: Tokenizer, model_ids: dict[str, int]) -> Component:
    """As `tokenizers` writes them: with every default, and with the scores that it really uses."""
    if max(model_ids.values(), default=0) >= _MOST_IDS:
        raise UnsupportedError(f"an id as high as {max(model_ids.values())}")
    if len(set(model_ids.values())) < len(model_ids):
        raise UnsupportedError("two tokens with the same id")
    parts: Component = json.loads(tokenizer.to_str())
    # The package drops the options that it does not know.
    for form in (json.loads(original), parts):
        _check_options("the file", form, f"{' '.join(_OPTIONS)} {_OTHER_KEYS}")
        for role in _OPTIONS:
            _check(role, form.get(role))
        for token in form.get("added_tokens") or ():
            _check_options(f"the added token {token['content']!r}", token, _ADDED_TOKEN)
    return parts


def members(component: Component | None, key: str) -> list[Component]:
    """With every Sequence replaced by what it holds under `key`."""
    if component is None:
        return []
    if component["type"] != "Sequence":
        return [component]
    return [member for child in component.get(key) or () for member in members(child, key)]


def _check(role: str, component: Component | None) -> None:
    # An old file leaves out its model's type, and the package's own form has it.
    if component is None or "type" not in component:
        return
    kind = component["type"]
    if kind not in _OPTIONS[role]:
        raise UnsupportedError(f"the {role} {kind}")
    _check_options(f"the {role} {kind}", component, f"type {_OPTIONS[role][kind]}")
    if kind == "Sequence":
        for member in component.get(_OPTIONS[role][kind]) or ():
            _check(role, member)


def _check_options(owner: str, component: Component, known: str) -> None:
    if unknown := sorted(component.keys() - set(known.split())):
        raise UnsupportedError(f"the option {unknown[0]!r} in {owner}")
