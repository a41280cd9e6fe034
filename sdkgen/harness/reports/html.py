"""A report as one HTML page that loads nothing and runs no script."""

from collections import defaultdict
from dataclasses import dataclass

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from sdkgen.harness.reports.text import FIGURE_TITLES, figures, printable_lines
from sdkgen.harness.results import CaseResult, Report
from sdkgen.resources import ROOT
from sdkgen.sizes import MIB, format_size

_WIDTH, _HEIGHT = 560, 120


@dataclass(frozen=True)
class _Plot:
    points: str
    top: str
    end: str
    loaded_at: float | None


def to_html(report: Report) -> str:
    environment = Environment(
        loader=FileSystemLoader(ROOT / "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    cells: dict[tuple[str, str], list[tuple[int, CaseResult]]] = defaultdict(list)
    for number, case in enumerate(report.cases, start=1):
        cells[case.variant, case.device].append((number, case))
    page = environment.get_template("report/report.html.j2").render(
        report=report,
        devices={case.device: case.device_model for case in report.cases},
        variants=dict.fromkeys(case.variant for case in report.cases),
        cells=cells,
        titles=FIGURE_TITLES,
        figures=figures,
        plot_of=_plot,
        width=_WIDTH,
        height=_HEIGHT,
    )
    return printable_lines(page)


def _plot(case: CaseResult) -> _Plot | None:
    if not case.memory:
        return None
    end = max(case.memory[-1][0], 1)
    top = max(MIB, *(size for _, size in case.memory))
    points = (f"{t / end * _WIDTH:.1f},{(1 - size / top) * _HEIGHT:.1f}" for t, size in case.memory)
    loaded_at = None if case.load_ms is None else round(min(case.load_ms / end, 1) * _WIDTH, 1)
    return _Plot(" ".join(points), format_size(top), f"{end} ms", loaded_at)
