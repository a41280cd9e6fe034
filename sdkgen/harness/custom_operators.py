"""The libraries that a model's custom operators need, for each machine that runs it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from sdkgen.cases import HOST
from sdkgen.errors import BadInputError, DeviceError
from sdkgen.harness.subject import Subject
from sdkgen.model.graphs import EXTENSION_DOMAINS
from sdkgen.toolchain.extensions import extensions_library
from sdkgen.toolchain.machine import Machine, host_machine


@dataclass(frozen=True)
class CustomOperators:
    libraries: tuple[tuple[str, Path], ...] = ()
    """Each with the machine that it was built for."""
    uses_extensions: bool = False

    @classmethod
    def of(
        cls, subject: Subject, given: Mapping[str, Sequence[Path]], opted_in: bool | None
    ) -> Self:
        """`given` has the user's libraries by machine. `opted_in` is the option use_extensions."""
        libraries = tuple(
            (str(host_machine()) if machine == HOST else machine, path)
            for machine, paths in given.items()
            for path in paths
        )
        for _, path in libraries:
            if not path.is_file():
                raise BadInputError(
                    f"{path} is not a file. Name a library of custom operators, as FILE for this "
                    "computer, or as in android-arm64-v8a=FILE or linux-aarch64=FILE."
                )
        if libraries and str(host_machine()) not in dict(libraries):
            raise BadInputError(
                "The reference needs the custom operators too. Add their build for this computer "
                "with --custom-op-library FILE."
            )
        has_extensions = not subject.domains.isdisjoint(EXTENSION_DOMAINS)
        # A library of the user's may be their own build of the extensions.
        return cls(libraries, has_extensions and (opted_in or not libraries))

    def built_for(self, machine: Machine) -> list[Path]:
        own = [path for built_for, path in self.libraries if built_for == str(machine)]
        if self.libraries and not own:
            raise DeviceError(
                f"No library of the custom operators is for {machine}. "
                f"Add one with --custom-op-library {machine}=FILE."
            )
        return [*own, extensions_library(machine)] if self.uses_extensions else own
