"""The execution providers that sdkgen knows by name."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal

from sdkgen.schema.options import Form
from sdkgen.schema.tables import read_table


@dataclass(frozen=True)
class Provider:
    runtime_name: str
    summary: str
    factory: str | None = None
    phones: Collection[str] = ()
    short_name: str | None = None
    packing: Literal["unused", "possible", "needed"] = "possible"
    inlines_weights: bool = False

    @property
    def keeps_weights_on_heap(self) -> bool:
        is_cpu = self is PROVIDERS[CPU]
        return self.inlines_weights or (self.packing != "unused" and not is_cpu)

    def has_factory_in(self, form: Form) -> bool:
        is_reachable = {"objc": "ios" in self.phones, "typescript": bool(self.phones)}
        return self.factory is not None and is_reachable.get(form, True)


PROVIDERS = {word: Provider(**row) for word, row in read_table("providers").items()}
CPU = "cpu"
