"""Turns plain settings into a Project, or names everything that is wrong with them."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, get_args, get_origin

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from sdkgen.console import printable
from sdkgen.errors import BadInputError
from sdkgen.project.settings import Project
from sdkgen.project.values import Table
from sdkgen.suggestions import suggestion

_ANY_NAME = "NAME"
_Place = tuple[str, ...]


def validated(
    settings: Mapping[str, Any], file: Path | None = None, *, strict: bool = True
) -> Project:
    """Unless it is `strict`, a number may be of any type that holds it, such as numpy's."""
    try:
        return Project.model_validate(
            settings, strict=strict, context=file and {"folder": file.parent}
        )
    except ValidationError as invalid:
        prefix = f"{file}: " if file else ""
        lines = (printable(prefix + _explained(error)) for error in invalid.errors())
        raise BadInputError("\n".join(lines)) from None


def _explained(error: ErrorDetails) -> str:
    place = tuple(part for part in error["loc"] if isinstance(part, str))
    key = ".".join(place)
    if error["type"] == "extra_forbidden":
        return f"There is no key {key}. {_nearest_key(place)}"
    if error["type"] == "missing":
        return f"{key} is missing. Add it."
    if error["type"] in ("model_type", "dict_type"):
        return f"{key} should be a table, as in [{key}]."
    message = error["msg"].removeprefix("Value error, ")
    if message.endswith((".", "?")):
        return f"{key}: {message}"
    if isinstance(error["input"], dict):
        return f"{key}: {message}, not a table. Put a name that has dots in quotes."
    return f"{key}: {message}, not {error['input']!r}."


def _tables(table: type[Table], place: _Place = ()) -> Iterator[tuple[_Place, list[str]]]:
    yield place, [field.alias or name for name, field in table.model_fields.items()]
    for name, field in table.model_fields.items():
        for inner in (field.annotation, *get_args(field.annotation)):
            if isinstance(inner, type) and Table in inner.__mro__:
                steps = (name, _ANY_NAME) if get_origin(field.annotation) is dict else (name,)
                yield from _tables(inner, (*place, *steps))


def _nearest_key(place: _Place) -> str:
    *table, key = place
    if table[:1] == ["models"]:
        table[1] = _ANY_NAME
    if table[:3] == ["models", _ANY_NAME, "images"]:
        table[3] = _ANY_NAME
    keys = dict(_tables(Project))
    # In TOML a key lands in whichever table was opened last, which is easy to miss.
    homes = [
        f"in [{'.'.join(home)}]" if home else "above the first table"
        for home in keys
        if key in keys[home]
    ]
    return f"It belongs {' or '.join(homes)}." if homes else suggestion(key, keys[tuple(table)])
