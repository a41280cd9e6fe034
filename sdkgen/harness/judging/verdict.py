"""From what a runner reported to a case's result."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from sdkgen.cases import WEIGHTS, Case, Limits
from sdkgen.harness.failure import Failure
from sdkgen.harness.judging.compare import Noise, compare_output
from sdkgen.harness.protocol.job import Outcome
from sdkgen.harness.protocol.value_file import Value
from sdkgen.harness.results import CaseResult
from sdkgen.schema.enums import ENUMS
from sdkgen.sizes import format_size

_BYTE_COUNTS = (
    "private_peak_bytes",
    "java_heap_peak_bytes",
    "java_heap_limit_bytes",
    "retained_bytes",
    "mapped_bytes",
    "copied_bytes",
    "cached_bytes",
)


def judge(
    case: Case, outcome: Outcome, expected: Mapping[str, Value | Noise], limits: Limits
) -> CaseResult:
    outputs = tuple(
        compare_output(name, outcome.outputs[name], value, limits.tolerances)
        for name, value in expected.items()
        if name in outcome.outputs
    )
    result = replace(_measured(case, outcome), outputs=outputs)
    if outcome.failure:
        problems = [(outcome.failure_kind or Failure.EXCEPTION, outcome.failure)]
    else:
        problems = [
            (Failure.MISMATCH, f"Output {o.name!r}: {o.reason}.") for o in outputs if not o.ok
        ]
        problems += [(Failure.BUDGET, excess) for excess in _excesses(result, limits)]
    if not problems:
        return result
    reason = " ".join(text for _, text in problems)
    return replace(result, status="failed", failure=problems[0][0], reason=reason)


def _measured(case: Case, outcome: Outcome) -> CaseResult:
    def milliseconds(key: str, percentile: int = 50) -> float | None:
        times = outcome.numbers(key)
        return round(float(np.percentile(times, percentile)), 3) if times else None

    weights, route = map(outcome.whole, ("weights", "route"))
    return CaseResult.of(
        case,
        "passed",
        weights=case.weights if weights is None else WEIGHTS[weights],
        error_code=outcome.error_code,
        runtime=outcome.text("runtime"),
        load_ms=milliseconds("load_ms"),
        warm_load_ms=milliseconds("warm_load_ms"),
        first_run_ms=milliseconds("first_run_ms"),
        run_ms=milliseconds("run_ms"),
        run_p95_ms=milliseconds("run_ms", 95),
        route=None if route is None else ENUMS["Route"].words[route],
        providers=tuple(outcome.facts["provider"]),
        notes=tuple(outcome.facts["note"]),
        memory=tuple(tuple(map(int, sample.split())) for sample in outcome.facts["memory"]),
        log=outcome.log,
        **{key: outcome.whole(key) for key in _BYTE_COUNTS},
    )


def _excesses(result: CaseResult, limits: Limits) -> Iterator[str]:
    if limits.max_private is not None:
        private, limit = result.private_peak_bytes, format_size(limits.max_private)
        if private is None:
            yield f"Private memory cannot be measured there, so {limit} is not proved."
        elif private > limits.max_private:
            yield f"Private memory rose by {format_size(private)}, more than {limit}."
    heap = result.java_heap_peak_bytes
    if limits.max_heap is not None and heap is not None and heap > limits.max_heap:
        yield f"The Java heap held {format_size(heap)}, more than {format_size(limits.max_heap)}."
    for subject, time, budget in (
        ("Loading", result.load_ms, limits.max_load_ms),
        ("The 95th percentile of runs", result.run_p95_ms, limits.max_latency_ms),
    ):
        if budget is not None and time is None:
            yield f"{subject} was not timed, so {budget:g} ms is not proved."
        elif budget is not None and time is not None and time > budget:
            yield f"{subject} took {time:g} ms, more than {budget:g} ms."
