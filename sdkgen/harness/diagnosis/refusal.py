"""Looks for a setting under which the device takes a model that it refused."""

from collections.abc import Iterable
from dataclasses import replace

from sdkgen.errors import MissingToolError
from sdkgen.harness.bindings import BINDINGS
from sdkgen.harness.launcher import Launcher
from sdkgen.harness.protocol.value_file import Values
from sdkgen.harness.results import CaseResult

REFUSALS = ("LOAD_FAILED", "RUN_FAILED")
_LEVELS = ("all", "extended", "basic", "disabled")


def with_remedy(
    result: CaseResult, launcher: Launcher, samples: list[Values], runtimes: Iterable[str]
) -> CaseResult:
    """`runtimes` are other versions that are worth a try."""
    options = launcher.choices.options
    chosen = options.get("optimization", _LEVELS[0])
    lower = _LEVELS[_LEVELS.index(chosen) + 1 :] if chosen in _LEVELS else _LEVELS[1:]
    remedies = []
    for level in lower:
        choices = replace(launcher.choices, options={**options, "optimization": level})
        if _works(replace(launcher, choices=choices), samples):
            remedies.append(
                f'It loads and runs with optimization `{level}`: set optimization = "{level}" '
                "in the model's options."
            )
            break
    for version in runtimes:
        other = replace(launcher, case=replace(launcher.case, runtime=version))
        if version != result.runtime and _works(other, samples):
            remedies.append(
                f'It loads and runs on ONNX Runtime {version}: set runtime = "{version}".'
            )
            break
    return replace(result, reason=" ".join([result.reason or "", *remedies]))


def _works(launcher: Launcher, samples: list[Values]) -> bool:
    job = launcher.job(samples, timed_runs=len(samples) - 1, kept_runs=0)
    if BINDINGS[launcher.case.binding].obstacle(launcher.case, [job]):
        return False
    try:
        return launcher.launch(job).failure is None
    except MissingToolError:
        # That version has no build for the device.
        return False
