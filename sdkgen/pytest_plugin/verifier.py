"""The value of the `verify_model` fixture."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import pytest

from sdkgen.cases import TIMED_RUNS, WARM_LOADS, Case, Limits, Tolerance
from sdkgen.console import printable
from sdkgen.errors import SdkgenError
from sdkgen.harness.failure import Failure
from sdkgen.harness.reports.text import log_tail
from sdkgen.harness.results import CaseResult
from sdkgen.harness.verification import verify
from sdkgen.sizes import parse_size


@dataclass(frozen=True)
class Verifier:
    case: Case
    test_name: str
    results: list[str]

    def __call__(
        self,
        model: str | Path,
        *,
        data: str | Path | Mapping[str, Any] | None = None,
        dims: Mapping[str, int] | None = None,
        tolerances: Mapping[str, float | tuple[float, float]] | None = None,
        max_heap: str | int | None = None,
        max_private: str | int | None = None,
        max_load_ms: float | None = None,
        max_latency_ms: float | None = None,
        timeout: float = Limits.timeout,
        runs: int = TIMED_RUNS,
        warm_loads: int = WARM_LOADS,
        deployed: str | Path | None = None,
        expect_error: str | None = None,
        **case: Any,
    ) -> CaseResult:
        """The options are those of `sdkgen verify`, and `case` replaces fields of the case.

        `deployed` is a file that the model's SDK loads in its place. With `expect_error`, such as
        FILE_TRUNCATED, the test passes only if the SDK gives that error.
        """
        __tracebackhide__ = True
        allowed = {
            name: Tolerance(*amount) if isinstance(amount, tuple) else Tolerance(amount)
            for name, amount in (tolerances or {}).items()
        }
        try:
            heap, private = (
                parse_size(size) if isinstance(size, str) else size
                for size in (max_heap, max_private)
            )
            [result] = verify(
                Path(model),
                [replace(self.case, **case)],
                limits=Limits(heap, private, timeout, max_load_ms, max_latency_ms, allowed),
                data=Path(data) if isinstance(data, str) else data,
                dims=dims,
                runs=runs,
                warm_loads=warm_loads,
                deployed=None if deployed is None else Path(deployed),
            ).cases
        except SdkgenError as error:
            raise pytest.fail.Exception(str(error), pytrace=False) from None
        if expect_error is not None:
            result = _expecting(expect_error, result)
        self.results.append(json.dumps(asdict(replace(result, test=self.test_name))))
        if result.status == "skipped":
            pytest.skip(printable(result.reason or ""))
        if result.status == "failed":
            summary = printable(f"{result.label}: {result.reason} ({result.failure})")
            pytest.fail(f"{summary}\n{log_tail(result)}".strip(), pytrace=False)
        return result


def _expecting(code: str, result: CaseResult) -> CaseResult:
    if result.error_code == code:
        return replace(result, status="passed", failure=None)
    if result.status == "skipped":
        return result
    reason = f"Expected the error {code}. {result.reason or 'The model loaded and ran.'}"
    return replace(
        result, status="failed", failure=result.failure or Failure.MISMATCH, reason=reason
    )
