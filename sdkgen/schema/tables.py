"""Reads the files of core/tables."""

import ast
import re
import tomllib
from typing import Any

from sdkgen.resources import ROOT

_FOLDER = ROOT / "core/tables"


def read_table(name: str) -> dict[str, Any]:
    return tomllib.loads((_FOLDER / f"{name}.toml").read_text(encoding="utf-8"))


def macro_rows(name: str) -> list[tuple[Any, ...]]:
    """A `.def` table, which C++ includes as it is. Strings come as bytes, bare words as text."""
    text = (_FOLDER / f"{name}.def").read_text(encoding="ascii")
    cell = re.compile(r'"(?:[^"\\]|\\.)*"|-?\w+')
    return [
        tuple(_value(item) for item in cell.findall(row))
        for row in re.findall(r"^[A-Z_]+\((.*)\)$", text, re.MULTILINE)
    ]


def _value(cell: str) -> object:
    if cell.startswith('"'):
        return ast.literal_eval(f"b{cell}")
    return cell if cell.isidentifier() else int(cell)
