"""The value of the `verify_model` fixture."""

import json
import os
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, fields, replace
from pathlib import Path
from typing import Any

import pytest

from sdkgen.cases import Case
from sdkgen.console import printable
from sdkgen.errors import BadInputError, SdkgenError
from sdkgen.harness.failure import Failure
from sdkgen.harness.judging.baseline import read_baseline
from sdkgen.harness.reports.text import log_tail, wrong_node_text
from sdkgen.harness.results import CaseResult, Report
from sdkgen.harness.verification import pinned_runtime
from sdkgen.model.reader import read_model
from sdkgen.project.layers import load_project
from sdkgen.project.settings import Checks
from sdkgen.project.tasks.settings import TaskSettings
from sdkgen.project.validation import validated
from sdkgen.project.values import as_list
from sdkgen.project.verifying import guarded, verify_cases
from sdkgen.suggestions import suggestion

_Sample = str | Path | Mapping[str, Any]
_CASE_KEYS = [field.name for field in fields(Case)]
_CHECK_KEYS = [*Checks.model_fields, "baseline", "max_regression"]
_TASK_KEYS = list(TaskSettings.model_fields)


@dataclass(frozen=True)
class Verifier:
    case: Case
    test_name: str
    results: list[str]

    def __call__(
        self,
        model: str | Path,
        *,
        data: _Sample | Iterable[_Sample] | None = None,
        options: Mapping[str, Any] | None = None,
        deployed: str | Path | None = None,
        expect_error: str | None = None,
        **keywords: Any,
    ) -> CaseResult:
        """`keywords` are keys of a project's `verify` table, fields of the case, or a model's task.

        `deployed` is a file that the model's SDK loads in its place. With `expect_error`, such as
        FILE_TRUNCATED, the test passes only if the SDK gives that error.
        """
        __tracebackhide__ = True
        try:
            more = {"data": _samples(data), "deployed": deployed and Path(deployed)}
            result = self._verified(Path(model), options or {}, keywords, more)
        except SdkgenError as error:
            raise pytest.fail.Exception(str(error), pytrace=False) from None
        if expect_error is not None:
            result = _expecting(expect_error, result)
        self.results.append(json.dumps(asdict(replace(result, test=self.test_name))))
        if result.status == "skipped":
            pytest.skip(printable(result.reason or ""))
        if result.status == "failed":
            pytest.fail(_failure_text(result), pytrace=False)
        return result

    def _verified(
        self,
        path: Path,
        options: Mapping[str, Any],
        keywords: Mapping[str, Any],
        more: Mapping[str, Any],
    ) -> CaseResult:
        known = (*_CASE_KEYS, *_CHECK_KEYS, *_TASK_KEYS)
        if unknown := next((key for key in keywords if key not in known), None):
            raise BadInputError(
                f"verify_model has no keyword {unknown}. {suggestion(unknown, known)}"
            )
        checks = {k: v for k, v in keywords.items() if k in _CHECK_KEYS and v is not None}
        task = {key: value for key, value in keywords.items() if key in _TASK_KEYS}
        task = {key: value for key, value in (task or _task_in_project(path)).items() if value}
        models = {
            "model": {"path": path, **task, "options": {**task.get("options", {}), **options}}
        }
        project = validated({"models": models, "verify": checks}, strict=False)
        model, settings = project.models["model"], project.verify
        chosen = {key: value for key, value in keywords.items() if key in _CASE_KEYS}
        weights = model.choices.options.get("weights", self.case.weights)
        case = _on_pinned_runtime(replace(self.case, **{"weights": weights, **chosen}))
        baseline = None
        if settings.baseline:
            earlier = read_baseline(settings.baseline)
            baseline = [before for before in earlier if before.test in (None, self.test_name)]
        if task:
            more = {**more, "choices": model.choices_for(read_model(path))}
        results = verify_cases(model, settings, path, [case], **more)
        report = guarded(Report(str(path), tuple(results)), baseline, settings)
        return report.cases[0].noting(*report.notes)


def _samples(data: _Sample | Iterable[_Sample] | None) -> list[_Sample]:
    samples = [] if data is None else as_list(data)
    if data is not None and not samples:
        raise BadInputError("`data` holds no sample. Give one, or leave it out to generate some.")
    return [Path(sample) if isinstance(sample, str) else sample for sample in samples]


def _task_in_project(path: Path) -> dict[str, Any]:
    """What the nearest project says of that file's task, tokenizer and picture inputs."""
    for model in load_project().models.values():
        if os.path.realpath(model.path) == os.path.realpath(path):
            task = model.model_dump(include=set(_TASK_KEYS), exclude_unset=True)
            # They may decide a picture's size or a text's length.
            sizes = model.choices.options.get("dimensions")
            return task | {"options": {"dimensions": sizes}} if task and sizes else task
    return {}


def _on_pinned_runtime(case: Case) -> Case:
    """The version that the nearest project pins, unless the test or the command line names one."""
    if case.runtime is None and "runtime" in (project := load_project()).model_fields_set:
        return replace(case, runtime=pinned_runtime(case.device, project.runtime))
    return case


def _failure_text(result: CaseResult) -> str:
    lines = [f"{result.label}: {result.reason} ({result.failure})"]
    lines += [wrong_node_text(result.wrong_node)] if result.wrong_node else []
    return "\n".join([*map(printable, lines), log_tail(result)]).strip()


def _expecting(code: str, result: CaseResult) -> CaseResult:
    if result.error_code == code:
        return replace(result, status="passed", failure=None)
    if result.status == "skipped":
        return result
    reason = f"Expected the error {code}. {result.reason or 'The model loaded and ran.'}"
    return replace(
        result, status="failed", failure=result.failure or Failure.MISMATCH, reason=reason
    )
