"""Words that generated code cannot use as they are. Each target's folder lists its own.

A name is the same in every language, so what one language reserves is reserved in all.
"""

import tomllib
from pathlib import Path


def _read(folder: str) -> dict[str, frozenset[str]]:
    lists = tomllib.loads((Path(__file__).parent / folder / "reserved.toml").read_text("utf-8"))
    return {kind: frozenset(words.split()) for kind, words in lists.items()}


JAVA, APPLE, REACT_NATIVE = (_read(f"targets/{name}") for name in ("java", "apple", "react_native"))
_ALL = (_read("."), JAVA, APPLE, REACT_NATIVE)

MEMBERS = frozenset(
    word for lists in _ALL for word in (*lists["members"], *lists.get("keywords", ()))
)
CLASSES = frozenset(word for lists in _ALL for word in lists["classes"])
