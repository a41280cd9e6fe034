"""The keys of a model's `options` in sdkgen.toml, which come from the table of options."""

from typing import TYPE_CHECKING, Annotated, Any

from pydantic import create_model

from sdkgen.project.values import Count, Several, Size, Table, one_of
from sdkgen.schema.options import LOAD_OPTIONS, Option, OptionValues
from sdkgen.schema.providers import CPU, PROVIDERS

ProviderWord = Annotated[str, one_of(PROVIDERS)]

# Each key's type, and its value when it is left out.
_FIELDS: dict[str, tuple[Any, Any]] = {
    "flag": (bool | None, None),
    "opt_in": (bool | None, None),
    "count": (Count | None, None),
    "size": (Size | None, None),
    "text": (str | None, None),
    "texts": (Several[str], []),
    "texts_by_name": (dict[str, str], {}),
    "sizes_by_name": (dict[str, Count], {}),
    "providers": (Several[ProviderWord], []),
}


def _field(option: Option) -> tuple[Any, Any]:
    if option.enum:
        return Annotated[str, one_of(option.enum.words)] | None, None
    return _FIELDS[option.type]


class _Options(Table):
    """What a model loads with unless the app says otherwise."""

    def chosen(self) -> OptionValues:
        values = self.model_dump(exclude_defaults=True)
        if "providers" in values:
            # The CPU always comes last, wherever the project names it.
            values["providers"] = [word for word in values["providers"] if word != CPU]
        return values


if TYPE_CHECKING:
    Options = _Options
else:
    Options = create_model(
        "Options",
        __base__=_Options,
        **{option.name: _field(option) for option in LOAD_OPTIONS.available_in("project")},
    )
