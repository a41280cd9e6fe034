"""A report as one HTML page that loads nothing and runs no script."""

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from sdkgen.harness.reports import figures, profile, shapes
from sdkgen.harness.reports.chart import memory_chart
from sdkgen.harness.reports.figures import GROUPS, MEMORY, TIME, Figure, FigureGroup
from sdkgen.harness.reports.text import case_facts, printable_lines
from sdkgen.harness.results import CaseResult, Report
from sdkgen.resources import ROOT
from sdkgen.sizes import MIB

_UNITS = {TIME: ("ms", 1), MEMORY: ("MiB", MIB)}
"""One unit for a whole group makes its columns narrow and easy to compare."""
_OPERATORS_SHOWN = 15
_SHAPES_SHOWN = 20


def to_html(report: Report) -> str:
    environment = Environment(
        loader=FileSystemLoader(ROOT / "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    page = environment.get_template("report/report.html.j2").render(
        report=report,
        cases=list(enumerate(report.cases, start=1)),
        columns={group: shown for group in GROUPS if (shown := group.measured_in(report.cases))},
        chart=memory_chart(report.cases),
        group_title=_group_title,
        cell_text=_cell_text,
        case_facts=case_facts,
        figures=figures,
        profile=profile,
        shapes=shapes,
        operators_shown=_OPERATORS_SHOWN,
        shapes_shown=_SHAPES_SHOWN,
    )
    return printable_lines(page)


def _group_title(group: FigureGroup) -> str:
    return f"{group.title} ({_UNITS[group][0]})" if group in _UNITS else group.title


def _cell_text(group: FigureGroup, figure: Figure, case: CaseResult) -> str:
    value = figure.value(case)
    if value is None or group not in _UNITS:
        return figure.text(case)
    value /= _UNITS[group][1]
    return "<0.1" if 0 < value < 0.05 else f"{value:,.1f}"
