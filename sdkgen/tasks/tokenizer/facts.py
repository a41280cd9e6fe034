"""Opens a tokenizer.json, and gives what planning a task needs to know of it."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path

from tokenizers import CompiledTokenizer, Tokenizer

from sdkgen.errors import BadInputError


@dataclass(frozen=True)
class TokenizerFacts:
    ids: dict[str, int]
    added_to_a_text: int
    """How many special tokens it puts around one text."""


def open_tokenizer(path: Path) -> CompiledTokenizer:
    """It neither pads nor truncates, whatever the file says."""
    return read_tokenizer(path)[1]


def read_tokenizer(path: Path) -> tuple[Tokenizer, CompiledTokenizer]:
    try:
        tokenizer = Tokenizer.from_str(path.read_text(encoding="utf-8-sig"))
        tokenizer.padding = tokenizer.truncation = None
        return tokenizer, tokenizer.compile()
    except (OSError, ValueError) as error:
        raise BadInputError(
            f"{path} cannot be read as a tokenizer: {error}. Name the model's tokenizer.json."
        ) from error


def read_facts(path: Path) -> TokenizerFacts:
    tokenizer = open_tokenizer(path)
    return TokenizerFacts(tokenizer.get_vocab(), len(tokenizer.encode("")))


def fingerprint_of(path: Path) -> str:
    """Differs between vocabularies, and not between releases of sdkgen."""
    return fingerprint(read_facts(path).ids)


def fingerprint(ids: dict[str, int]) -> str:
    return hashlib.sha256(json.dumps(ids, sort_keys=True).encode()).hexdigest()[:32]
