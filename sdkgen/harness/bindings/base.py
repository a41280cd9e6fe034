"""What the harness needs of a binding."""

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field

from sdkgen.cases import Case, Limits
from sdkgen.codegen.sdk import Sdk
from sdkgen.harness.protocol.job import Job
from sdkgen.harness.sites.base import Site
from sdkgen.toolchain.onnx_runtime import ort_libraries

LIBRARY_FOLDER = "lib"


@dataclass(frozen=True)
class Launch:
    argv: Sequence[str]
    """The files of jobs and of results are appended."""
    env: Mapping[str, str] = field(default_factory=dict)
    complaint: re.Pattern[str] | None = None
    """Output that fails the case even though the runner went on."""

    def complaint_in(self, log: str) -> str | None:
        found = self.complaint.search(log) if self.complaint else None
        return f"The runner printed: {found[0]}" if found else None


class Binding(ABC):
    @abstractmethod
    def obstacle(self, case: Case, jobs: Sequence[Job]) -> str | None:
        """Why the case is skipped, if it is."""

    def obstacle_at(self, site: Site, case: Case, jobs: Sequence[Job]) -> str | None:
        """Like `obstacle`, for what only the site can tell."""
        return None

    def decodes_pictures(self, case: Case) -> bool:
        """Whether the SDK can read a picture's file there."""
        return False

    def container(self, site: Site, case: Case) -> AbstractContextManager[Site]:
        """Where the runner lives: the site itself, or an app that is installed there."""
        return nullcontext(site)

    @abstractmethod
    def install(
        self, site: Site, case: Case, sdk: Sdk, jobs: Sequence[Job], limits: Limits
    ) -> Launch:
        """Builds the SDK with its runner, and puts them on the site."""


def install_runtime(site: Site, case: Case) -> None:
    for name, path in ort_libraries(site.machine, case.runtime).items():
        site.put(path, f"{LIBRARY_FOLDER}/{name}")
