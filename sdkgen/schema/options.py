"""The options of a load and of a run."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from sdkgen.schema.enums import ENUMS, Enum
from sdkgen.schema.tables import read_table

Form = Literal["java", "objc", "typescript", "project"]
"""The places where an option can be set."""

OptionValues = Mapping[str, Any]
"""By the options' names, as sdkgen.toml has them: an enum's member or a provider is its word."""


@dataclass(frozen=True)
class Option:
    """A row of options.toml. docs/contributing/extending.md explains the fields."""

    name: str
    type: str
    summary: str
    default: bool | int | str | None = None
    default_on_arm32: bool | int | str | None = None
    default_in_words: str | None = None
    inherits: bool = False
    names: Mapping[Form, str] = field(default_factory=dict)
    not_in: Collection[Form] = ()

    @property
    def enum(self) -> Enum | None:
        return ENUMS.get(self.type)

    @property
    def kind(self) -> str:
        """The type, with all enums as one."""
        return "enum" if self.enum else self.type

    def name_in(self, form: Form) -> str:
        first, *rest = self.name.split("_")
        usual = self.name if form == "project" else first + "".join(map(str.capitalize, rest))
        return self.names.get(form, usual)

    @property
    def setting_name(self) -> str:
        """What Java and JavaScript call it when they send it to the core."""
        return self.name_in("typescript")


@dataclass(frozen=True)
class OptionGroup:
    name: str
    summary: str
    options: Mapping[str, Option]

    def available_in(self, form: Form) -> list[Option]:
        return [option for option in self.options.values() if form not in option.not_in]


def _group(name: str, summary: str, rows: Mapping[str, Any]) -> OptionGroup:
    return OptionGroup(name, summary, {key: Option(key, **row) for key, row in rows.items()})


_TABLE = read_table("options")
LOAD_OPTIONS = _group("LoadOptions", "How to load a model.", _TABLE["load"])
RUN_OPTIONS = _group("RunOptions", "How to run a model once.", _TABLE["run"])
OPTION_GROUPS = (LOAD_OPTIONS, RUN_OPTIONS)
