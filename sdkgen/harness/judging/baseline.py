"""Fails the cases that have got worse since an earlier report."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from sdkgen.cases import ALLOWED_PERCENT
from sdkgen.errors import BadInputError
from sdkgen.harness.failure import Failure
from sdkgen.harness.results import REPORT_SCHEMA, CaseResult, Report
from sdkgen.sizes import MIB, format_size

_SPEED = "tokens_per_second"


def _time(milliseconds: float) -> str:
    return f"{milliseconds:.1f} ms"


def _size(count: float) -> str:
    return format_size(int(count))


# A rise must also pass the figure's noise, which would be a large share of a small value.
_FIGURES: tuple[tuple[str, str, float, Callable[[float], str]], ...] = (
    ("load_ms", "Cold load", 20, _time),
    ("relaunch_load_ms", "The second launch's load", 20, _time),
    ("warm_load_ms", "Warm load", 20, _time),
    ("run_ms", "The median run", 2, _time),
    ("private_peak_bytes", "Private memory", 4 * MIB, _size),
    ("relaunch_private_peak_bytes", "The second launch's private memory", 4 * MIB, _size),
    ("java_heap_peak_bytes", "The Java heap", 8 * MIB, _size),
    ("copied_bytes", "Copying", MIB, _size),
    ("first_token_ms", "The time to the first token", 20, _time),
    ("generation_private_peak_bytes", "Private memory while generating", 4 * MIB, _size),
    (_SPEED, "The time for each token", 1, _time),
)


def read_baseline(path: Path) -> list[CaseResult]:
    """The cases that passed."""
    try:
        document = json.loads(path.read_bytes())
        if document["schema"] != REPORT_SCHEMA:
            raise ValueError(f"its schema is {document['schema']!r}, not {REPORT_SCHEMA}")
        cases = [CaseResult.from_json({"provider": "cpu", **case}) for case in document["cases"]]
        for case in cases:
            if not all(isinstance(getattr(case, f[0]), int | float | None) for f in _FIGURES):
                raise ValueError(f"a figure of {case.label} is not a number")
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        why = f"it has no {error}" if isinstance(error, KeyError) else error
        raise BadInputError(
            f"Cannot use {path} as a baseline: {why}. Write one with `sdkgen verify --json`."
        ) from None
    return [case for case in cases if case.status == "passed"]


def against_baseline(
    report: Report, baseline: Sequence[CaseResult], percent: float = ALLOWED_PERCENT
) -> Report:
    """A baseline that covers no case fails them all, since it would guard nothing."""
    earlier = [_counterpart(case, baseline) for case in report.cases]
    cases = []
    for case, before in zip(report.cases, earlier, strict=True):
        problems = list(_regressions(case, before, percent)) if before else []
        if before and case.status == "passed":
            case = case.noting(*_unlike(case, before))
        elif case.status == "passed" and any(earlier):
            case = case.noting("The baseline has no such case.")
        elif case.status == "passed":
            problems = ["No case of this run passed in the baseline. Write a new one."]
        if problems and case.status != "failed":
            case = case.failing(Failure.REGRESSION, " ".join(problems))
        cases.append(case)
    gone = (before.label for before in baseline if not any(before is used for used in earlier))
    notes = (f"The baseline's case {label} is not in this run." for label in dict.fromkeys(gone))
    return replace(report, cases=tuple(cases), notes=(*report.notes, *notes))


def _unlike(case: CaseResult, before: CaseResult) -> Iterator[str]:
    """What the baseline could not guard, and what makes its figures less comparable."""
    for whose, one, other in (("The baseline", before, case), ("This run", case, before)):
        lacking = [
            key
            for key, *_ in _FIGURES
            if getattr(one, key) is None and getattr(other, key) is not None
        ]
        if lacking:
            yield f"{whose} has no {', '.join(lacking)}, so that was not compared."
    if before.runtime and before.runtime != case.runtime:
        yield f"The baseline ran on ONNX Runtime {before.runtime}."
    if before.shapes and [s.inputs for s in before.shapes] != [s.inputs for s in case.shapes]:
        yield "The baseline's inputs had other shapes."


def _counterpart(case: CaseResult, baseline: Sequence[CaseResult]) -> CaseResult | None:
    """From the same device, or else from one of its kind, since addresses and serials change."""
    alike = [before for before in baseline if before.variant == case.variant]
    # One of the two may have named the version that the other got by default.
    unnamed = replace(case, requested_runtime=None).variant
    alike += [
        before
        for before in baseline
        if (replace(before, requested_runtime=None).variant, before.runtime)
        == (unnamed, case.runtime)
        and case.runtime
    ]
    same_device = [before for before in alike if before.device == case.device]
    same_kind = [b for b in alike if case.device_model and b.device_model == case.device_model]
    return next(iter(same_device + same_kind), None)


def _cost(case: CaseResult, key: str) -> float | None:
    """A figure that is worse when it is higher."""
    value: float | None = getattr(case, key)
    return 1000 / value if key == _SPEED and value else value


def _regressions(case: CaseResult, before: CaseResult, percent: float) -> Iterator[str]:
    if case.status == "skipped":
        yield f"It passed in the baseline and is now skipped: {case.reason}"
    for key, subject, noise, show in _FIGURES:
        old, new = _cost(before, key), _cost(case, key)
        if old is not None and new is not None and new - old > max(noise, old * percent / 100):
            yield f"{subject} rose from {show(old)} to {show(new)}."
