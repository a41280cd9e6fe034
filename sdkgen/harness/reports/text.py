"""A case's figures and words, as every form of report shows them."""

from sdkgen.console import printable
from sdkgen.harness.results import CaseResult
from sdkgen.sizes import format_size

FIGURE_TITLES = (
    "Cold load",
    "Warm load",
    "First run",
    "p50",
    "p95",
    "Private",
    "Java heap",
    "Mapped",
    "Cached",
    "Copied",
    "Max error",
)


def figures(case: CaseResult) -> list[str]:
    times = (case.load_ms, case.warm_load_ms, case.first_run_ms, case.run_ms, case.run_p95_ms)
    sizes = (
        case.private_peak_bytes,
        case.java_heap_peak_bytes,
        case.mapped_bytes,
        case.cached_bytes,
        case.copied_bytes,
    )
    errors = [o.max_abs_error for o in case.outputs if o.max_abs_error is not None]
    return [
        *("-" if time is None else f"{time:.1f} ms" for time in times),
        *("-" if size is None else format_size(size) for size in sizes),
        f"{max(errors):.1e}" if errors else "-",
    ]


def printable_lines(text: str) -> str:
    return printable(text, keep="\n\t")


def log_tail(case: CaseResult, lines: int = 20) -> str:
    return printable_lines("\n".join(case.log.strip().split("\n")[-lines:]))
