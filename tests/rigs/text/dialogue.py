"""Asks questions of a program that includes dialogue.h."""

import subprocess
from pathlib import Path

from sdkgen.schema.error_codes import ERROR_CODES

HEADER = Path(__file__).with_name("dialogue.h")
_NAMES = {code.number: code.name for code in ERROR_CODES}


class ReaderError(Exception):
    """Its text starts with the name of the error code."""


class Dialogue:
    def __init__(self, command) -> None:
        self._process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._process.communicate()

    def _ask(self, verb: str, *arguments) -> list[str]:
        print(" ".join([verb, *map(_spelled, arguments)]), file=self._process.stdin, flush=True)
        line = self._process.stdout.readline()
        assert line, f"the program ended with {self._process.wait()}"
        code, *words = line.split()
        if code != "0":
            raise ReaderError(f"{_NAMES[int(code)]}: {' '.join(words)}")
        return words


def _spelled(value) -> str:
    if isinstance(value, str):
        value = value.encode()
    return f"x{value.hex()}" if isinstance(value, bytes) else str(int(value))


def text_of(word: str) -> str:
    return bytes.fromhex(word[1:]).decode()
