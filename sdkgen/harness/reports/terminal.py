"""A report as a table for the terminal."""

from rich.table import Column, Table
from rich.text import Text

from sdkgen.console import err, out, printable
from sdkgen.harness.reports.text import FIGURE_TITLES, figures, log_tail
from sdkgen.harness.results import Report

_STYLES = {"passed": "green", "failed": "bold red", "skipped": "yellow"}
_WIDE_ENOUGH = 300


def print_report(report: Report) -> None:
    # A log has no width, and rich would squeeze it into 80 columns.
    out.width = out.width if out.is_terminal else _WIDE_ENOUGH
    table = _wide_table(report)
    needed = out.measure(table, options=out.options.update_width(out.width + 1)).maximum
    out.print(table if needed <= out.width else _narrow_table(report))
    for case in report.cases:
        reason = None if case.blames_device else case.reason
        for line in filter(None, (reason, *case.notes)):
            out.print(printable(f"{case.label}: {line}"), soft_wrap=True)
        if case.status == "failed" and (log := log_tail(case)):
            out.print(log, style="dim", soft_wrap=True)
    if all(case.status == "skipped" for case in report.cases):
        out.print("No case ran.")
    for reason in dict.fromkeys(case.reason for case in report.cases if case.blames_device):
        err.print(printable(f"Error: {reason}"), soft_wrap=True)


def _wide_table(report: Report) -> Table:
    columns = (Column(title, justify="right") for title in FIGURE_TITLES)
    table = Table("Case", "Result", "Weights", *columns, box=None, pad_edge=False)
    for case in report.cases:
        status = Text(case.status, _STYLES[case.status])
        table.add_row(printable(case.label), status, case.weights, *figures(case))
    return table


def _narrow_table(report: Report) -> Table:
    table = Table(Column(overflow="fold"), box=None, pad_edge=False, show_header=False)
    for case in report.cases:
        table.add_row(
            Text.assemble((case.status, _STYLES[case.status]), " ", printable(case.label))
        )
        pairs = zip(FIGURE_TITLES, figures(case), strict=True)
        if known := [f"{title.lower()} {value}" for title, value in pairs if value != "-"]:
            table.add_row(", ".join([f"{case.weights} weights", *known]), style="dim")
    return table
