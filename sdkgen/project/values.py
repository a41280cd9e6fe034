"""The kinds of value in a project's settings."""

from collections.abc import Callable, Collection, Iterator
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationInfo

from sdkgen.errors import BadInputError
from sdkgen.sizes import parse_size
from sdkgen.suggestions import suggestion

_T = TypeVar("_T")


class Table(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, strict=True)


def checked_by(check: Callable[[Any], object]) -> AfterValidator:
    """Lets a check that the command line also uses take part in validation."""

    def validate(value: object) -> object:
        try:
            check(value)
        except BadInputError as error:
            raise ValueError(str(error)) from None
        return value

    return AfterValidator(validate)


def one_of(known: Collection[str]) -> AfterValidator:
    def check(word: str) -> None:
        if word not in known:
            raise BadInputError(f"{word!r} is not known. {suggestion(word, known)}")

    return checked_by(check)


def _size(value: object) -> object:
    try:
        return parse_size(value) if isinstance(value, str) else value
    except BadInputError as error:
        raise ValueError(str(error)) from None


def as_location(value: object, info: ValidationInfo) -> object:
    """In a file, a path is relative to that file and may have Windows' separators."""
    if not isinstance(value, str | Path) or value == "":
        raise ValueError("Input should be a path in quotes")
    if not info.context:
        return Path(value)
    if any(letter < " " for letter in str(value)):
        raise ValueError(f"{value!r} holds an escape. Write it with / between its folders.")
    return Path(info.context["folder"], str(value).replace("\\", "/"))


def _list(value: object) -> object:
    if isinstance(value, str):
        return [value]
    return list(value) if isinstance(value, tuple) else value


def as_list(value: object) -> list[Any]:
    return list(value) if isinstance(value, list | tuple | range | Iterator) else [value]


Location = Annotated[Path, BeforeValidator(as_location)]
Count = Annotated[int, Field(ge=0, lt=2**31)]
Size = Annotated[int, Field(ge=0, lt=2**53), BeforeValidator(_size)]
Amount = Annotated[float, Field(ge=0, allow_inf_nan=False)]
Several = Annotated[list[_T], BeforeValidator(_list)]
"""A list, or one word in its place."""
OneOrMore = Annotated[list[_T], Field(min_length=1), BeforeValidator(as_list)]
