"""Verifies a project's models in the cases that its settings multiply into."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import Any

from sdkgen.cases import Case, default_binding
from sdkgen.errors import BadInputError
from sdkgen.harness import verification
from sdkgen.harness.judging.baseline import against_baseline, read_baseline
from sdkgen.harness.results import CaseResult, Report
from sdkgen.harness.subject import Subject, read_subject
from sdkgen.project.layers import checks_of, require_models
from sdkgen.project.settings import Checks, ModelSettings, Project, Verification


def verify(project: Project) -> Report:
    """Builds each model's SDK, runs it in every case and compares it with onnxruntime in Python."""
    models, settings = require_models(project), project.verify
    subjects, choices = {}, {}
    for name, model in models.items():
        subjects[name] = read_subject(model.path)
        choices[name] = model.choices_for(subjects[name].spec)
    baseline = read_baseline(settings.baseline) if settings.baseline else None
    devices = verification.chosen_devices(settings.devices)
    results: list[CaseResult] = []
    for name, model in models.items():
        checks, wanted = checks_of(project, model), _cases(project, model, devices)
        more = {"templates": project.templates, "choices": choices[name]}
        try:
            cases = verify_cases(model, checks, subjects[name], wanted, **more)
        except BadInputError as error:
            if len(models) == 1:
                raise
            raise BadInputError(f"{name}: {error}") from None
        results += [replace(case, model=name) for case in cases] if len(models) > 1 else cases
    report = Report(", ".join(str(model.path) for model in models.values()), tuple(results))
    return guarded(report, baseline, settings)


def _cases(project: Project, model: ModelSettings, devices: list[str]) -> list[Case]:
    settings = project.verify
    cases = (
        Case(device, *choice, in_app=settings.in_app)
        for device in devices
        for choice in product(
            settings.bindings or [default_binding(device)],
            settings.sources or [Case.source],
            settings.weights or [model.choices.options.get("weights", Case.weights)],
            settings.providers or [Case.provider],
            _runtimes(project, device),
        )
    )
    return list(dict.fromkeys(cases))


def _runtimes(project: Project, device: str) -> Sequence[str | None]:
    """None is the version that an SDK pins by default."""
    if project.verify.runtimes:
        return project.verify.runtimes
    if "runtime" not in project.model_fields_set:
        return [None]
    return [verification.pinned_runtime(device, project.runtime)]


def verify_cases(
    model: ModelSettings, checks: Checks, subject: Subject | Path, cases: list[Case], **more: Any
) -> list[CaseResult]:
    """`more` are further fields of the harness's request, or replace those of `checks`."""
    own = ("dims", "runs", "warm_loads", "custom_op_libraries", "profile", "find_wrong_node")
    how = {key: getattr(checks, key) for key in own}
    how |= {"limits": checks.limits, "data": checks.data or (), "choices": model.choices, **more}
    report = verification.verify(subject, cases, **how)
    tried = {case.provider for case in cases}
    notes = [
        f"No case ran on {provider}, which the model's options name. Add it as a provider."
        for provider in model.choices.options.get("providers", ())
        if provider not in tried
    ]
    return [case.noting(*notes) for case in report.cases]


def guarded(
    report: Report, baseline: Sequence[CaseResult] | None, settings: Verification
) -> Report:
    if baseline is not None:
        return against_baseline(report, baseline, settings.max_regression)
    if "max_regression" in settings.model_fields_set:
        return replace(report, notes=("--max-regression was not applied: there is no --baseline.",))
    return report
