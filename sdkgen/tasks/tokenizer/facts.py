"""Opens a tokenizer.json, and gives what planning a task needs to know of it."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path

from tokenizers import Tokenizer

from sdkgen.errors import BadInputError


@dataclass(frozen=True)
class TokenizerFacts:
    ids: dict[str, int]
    added_to_a_text: int
    """How many special tokens it puts around one text."""
    normalized_special_tokens: tuple[str, ...]
    """Those that it looks for only after a normalizer has rewritten the text."""


def open_tokenizer(path: Path) -> Tokenizer:
    """It neither pads nor truncates, whatever the file says."""
    try:
        tokenizer = Tokenizer.from_str(path.read_text(encoding="utf-8-sig"))
    except (KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # A panic in the package is not even an Exception.
        raise BadInputError(
            f"{path} cannot be read as a tokenizer: {error}. Name the model's tokenizer.json."
        ) from error
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return tokenizer


def read_facts(path: Path) -> TokenizerFacts:
    tokenizer = open_tokenizer(path)
    added = tokenizer.get_added_tokens_decoder().values() if tokenizer.normalizer else ()
    normalized = tuple(token.content for token in added if token.special and token.normalized)
    return TokenizerFacts(tokenizer.get_vocab(), len(tokenizer.encode("")), normalized)


def lowers_case(path: Path) -> bool:
    normalizer = open_tokenizer(path).normalizer
    return normalizer is not None and bool(normalizer.normalize_str("AZ").endswith("az"))


def fingerprint(ids: dict[str, int]) -> str:
    """Differs between vocabularies, and not between releases of sdkgen."""
    return hashlib.sha256(json.dumps(ids, sort_keys=True).encode()).hexdigest()[:32]
