"""The value of the `verify_model` fixture."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import pytest

from sdkgen.cases import ALLOWED_PERCENT, TIMED_RUNS, WARM_LOADS, Case, Limits, Tolerance
from sdkgen.console import printable
from sdkgen.errors import SdkgenError
from sdkgen.harness.failure import Failure
from sdkgen.harness.judging.baseline import against_baseline, read_baseline
from sdkgen.harness.reports.text import log_tail, wrong_node_text
from sdkgen.harness.results import CaseResult, Report
from sdkgen.harness.verification import pinned_runtime, verify
from sdkgen.project.layers import load_project
from sdkgen.project.settings import ModelSettings
from sdkgen.project.values import as_list
from sdkgen.sizes import parse_size

_Sample = str | Path | Mapping[str, Any]
_Shares = float | Mapping[str, float]


@dataclass(frozen=True)
class Verifier:
    case: Case
    test_name: str
    results: list[str]

    def __call__(
        self,
        model: str | Path,
        *,
        data: _Sample | Sequence[_Sample] | None = None,
        dims: Mapping[str, int | Sequence[int]] | None = None,
        tolerances: Mapping[str, float | tuple[float, float]] | None = None,
        min_cosine: _Shares | None = None,
        min_top1: _Shares | None = None,
        max_heap: str | int | None = None,
        max_private: str | int | None = None,
        max_load_ms: float | None = None,
        max_latency_ms: float | None = None,
        timeout: float = Limits.timeout,
        runs: int = TIMED_RUNS,
        warm_loads: int = WARM_LOADS,
        options: Mapping[str, Any] | None = None,
        custom_op_libraries: object = None,
        profile: bool = False,
        find_wrong_node: bool = False,
        baseline: str | Path | None = None,
        max_regression: float = ALLOWED_PERCENT,
        deployed: str | Path | None = None,
        expect_error: str | None = None,
        **case: Any,
    ) -> CaseResult:
        """The options are those of `sdkgen verify`, and `case` replaces fields of the case.

        `deployed` is a file that the model's SDK loads in its place. With `expect_error`, such as
        FILE_TRUNCATED, the test passes only if the SDK gives that error.
        """
        __tracebackhide__ = True
        allowed = {name: Tolerance(*as_list(amount)) for name, amount in (tolerances or {}).items()}
        samples = [] if data is None else as_list(data)
        try:
            heap, private = (
                parse_size(size) if isinstance(size, str) else size
                for size in (max_heap, max_private)
            )
            settings = _settings(
                model,
                options or {},
                min_cosine=min_cosine,
                min_top1=min_top1,
                custom_op_libraries=custom_op_libraries,
            )
            checks = settings.verify
            if weights := settings.choices.options.get("weights"):
                case.setdefault("weights", weights)
            budgets = (heap, private, timeout, max_load_ms, max_latency_ms)
            earlier = None if baseline is None else read_baseline(Path(baseline))
            [result] = verify(
                Path(model),
                [_on_pinned_runtime(replace(self.case, **case))],
                limits=Limits(*budgets, allowed, checks.min_cosine, checks.min_top1),
                data=[Path(sample) if isinstance(sample, str) else sample for sample in samples],
                dims={name: as_list(sizes) for name, sizes in (dims or {}).items()},
                runs=runs,
                warm_loads=warm_loads,
                custom_op_libraries=checks.custom_op_libraries,
                profile=profile,
                find_wrong_node=find_wrong_node,
                deployed=None if deployed is None else Path(deployed),
                choices=settings.choices,
            ).cases
        except SdkgenError as error:
            raise pytest.fail.Exception(str(error), pytrace=False) from None
        if earlier is not None:
            own = [before for before in earlier if before.test in (None, self.test_name)]
            report = against_baseline(Report(str(model), (result,)), own, max_regression)
            result = report.cases[0].noting(*report.notes)
        if expect_error is not None:
            result = _expecting(expect_error, result)
        self.results.append(json.dumps(asdict(replace(result, test=self.test_name))))
        if result.status == "skipped":
            pytest.skip(printable(result.reason or ""))
        if result.status == "failed":
            pytest.fail(_failure_text(result), pytrace=False)
        return result


def _settings(model: str | Path, options: Mapping[str, Any], **checks: object) -> ModelSettings:
    """Checked as the keys of a project are."""
    given = {key: value for key, value in checks.items() if value is not None}
    table = {"path": model, "options": dict(options), "verify": given}
    return load_project(False, models={"model": table}).models["model"]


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
