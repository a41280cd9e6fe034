"""Compiles a tokenizer.json into the table that core/text/tokenizer.h reads."""

from pathlib import Path

from sdkgen.errors import BadInputError
from sdkgen.tasks.tokenizer.facts import fingerprint_of

__all__ = ["compile_tokenizer", "fingerprint_of"]


def compile_tokenizer(path: Path) -> bytes:
    raise BadInputError(f"{path}: no kind of tokenizer can be compiled yet.")
