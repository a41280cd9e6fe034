"""The enums that the core and every binding declare."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from sdkgen.schema.tables import read_table


class EnumMember(NamedTuple):
    name: str
    summary: str

    @property
    def word(self) -> str:
        """As sdkgen.toml, the command line and reports spell it, such as fall-back."""
        return re.sub(r"(?<=.)(?=[A-Z])", "-", self.name).lower()


@dataclass(frozen=True)
class Enum:
    name: str
    summary: str
    members: tuple[EnumMember, ...]
    feature: str | None = None
    """Only an SDK that has this feature declares it."""

    @property
    def words(self) -> tuple[str, ...]:
        return tuple(member.word for member in self.members)

    def member(self, word: str) -> EnumMember:
        return self.members[self.words.index(word)]


ENUMS = {
    name: Enum(
        name,
        row["summary"],
        tuple(EnumMember(*pair) for pair in row["members"].items()),
        row.get("feature"),
    )
    for name, row in read_table("enums").items()
}
