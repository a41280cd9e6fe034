"""Builds an SDK for a model and starts it in one case, each time in a new folder."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from sdkgen.cases import Case, Limits
from sdkgen.codegen.sdk import Choices, Sdk, plan_sdk
from sdkgen.harness.execution import execute, execute_and_relaunch
from sdkgen.harness.protocol.job import Job, Outcome
from sdkgen.harness.protocol.value_file import Values
from sdkgen.harness.sites.opening import open_site
from sdkgen.model.spec import ModelSpec


def harness_sdk(
    models: Mapping[str, ModelSpec], choices: Choices | None = None, templates: Path | None = None
) -> Sdk:
    """Always under one name, so that every model shares the native builds."""
    return plan_sdk(
        "Verified",
        "sdkgen.verified",
        models,
        choices=dict.fromkeys(models, choices or Choices()),
        templates=templates,
    )


@dataclass(frozen=True)
class Launcher:
    case: Case
    spec: ModelSpec
    path: Path
    """The file that the SDK loads."""
    limits: Limits
    choices: Choices
    templates: Path | None = None
    libraries: Sequence[Path] = ()

    def for_derived(self, path: Path, spec: ModelSpec) -> Self:
        """The project's names for outputs may not fit a derived model."""
        return replace(self, path=path, spec=spec, choices=replace(self.choices, output_names={}))

    def job(self, samples: Sequence[Values], **how: Any) -> Job:
        first, *later = samples
        model = self._sdk().models[0]
        return Job(model, self.path, first, later_inputs=later, libraries=self.libraries, **how)

    def launch(self, job: Job) -> Outcome:
        with open_site(self.case.device) as site:
            [outcome] = execute(site, self.case, self._sdk(), [job], self.limits)
        return outcome

    def launch_twice(self, first: Job, second: Job) -> list[Outcome]:
        with open_site(self.case.device) as site:
            return execute_and_relaunch(site, self.case, self._sdk(), first, second, self.limits)

    def _sdk(self) -> Sdk:
        return harness_sdk({"Subject": self.spec}, self.choices, self.templates)
