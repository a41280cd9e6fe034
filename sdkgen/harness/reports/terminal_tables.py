"""The terminal's tables: one lists the cases, and the others refer to them by number."""

from collections.abc import Iterator, Sequence

from rich.text import Text

from sdkgen.console import printable
from sdkgen.harness.reports.columns import Row, heading_lines, table_lines, table_width
from sdkgen.harness.reports.figures import GROUPS, MISSING
from sdkgen.harness.results import CaseResult

_STYLES = {"passed": "green", "failed": "bold red", "skipped": "yellow"}

Column = Sequence[str]


def case_table(cases: Sequence[CaseResult], width: int) -> list[Text]:
    rows: list[Row] = [("#", "Case", "Result", "Weights", "ONNX Runtime")]
    for number, case in enumerate(cases, start=1):
        status = Text(case.status, _STYLES[case.status])
        runtime = printable(case.runtime or MISSING)
        rows.append((str(number), printable(case.label), status, case.weights, runtime))
    if len(cases) == 1:
        return table_lines([row[1:] for row in rows], "<<<<", width)
    return table_lines(rows, "><<<<", width, wrapped=1)


def figure_tables(cases: Sequence[CaseResult], width: int) -> Iterator[list[Text]]:
    """A table for each group of figures, without its empty rows and columns."""
    differences = _differences(cases)
    # A device's name is long, so it becomes a heading unless nothing else sets the cases apart.
    several_devices = len({case.device for case in cases}) > 1
    under_devices = several_devices and any(differences)
    if several_devices and not under_devices:
        differences = [printable(case.device) for case in cases]
    digits = len(str(len(cases)))
    numbers = [f"{i + 1:>{digits}}" if len(cases) > 1 else "" for i in range(len(cases))]
    for group in GROUPS:
        measured = [i for i, case in enumerate(cases) if group.measured_in([case])]
        shown = [cases[i] for i in measured]
        columns = [[f.heading, *map(f.text, shown)] for f in group.measured_in(shown)]
        labels = [group.title, *(f"{numbers[i]}  {differences[i]}".rstrip() for i in measured)]
        if table_width(_rows([labels, *columns])) > width:
            labels = [group.title, *(numbers[i] for i in measured)]
        for table in _tables_within(labels, columns, width):
            yield _with_device_headings(table, shown, width) if under_devices else table


def _tables_within(labels: Column, columns: Sequence[Column], width: int) -> Iterator[list[Text]]:
    """Columns that do not fit continue in another table."""
    parts: list[list[Column]] = []
    for column in columns:
        if parts and table_width(_rows([*parts[-1], column])) <= width:
            parts[-1].append(column)
        else:
            parts.append([labels, column])
    for part in parts:
        rows = _rows(part)
        yield table_lines(rows, "<".ljust(len(part), ">"), table_width(rows))


def _rows(columns: Sequence[Column]) -> list[Row]:
    return list(zip(*columns, strict=True))


def _with_device_headings(
    table: Sequence[Text], cases: Sequence[CaseResult], width: int
) -> list[Text]:
    lines, device = [table[0]], None
    for line, case in zip(table[1:], cases, strict=True):
        if case.device != device:
            device = case.device
            lines += heading_lines(printable(device), width, "cyan")
        lines.append(line)
    return lines


def _differences(cases: Sequence[CaseResult]) -> list[str]:
    """The words of each case's variant that not all of the cases share."""
    variants = [
        (
            case.model,
            case.binding,
            case.source,
            case.requested_weights or case.weights,
            case.provider,
            "in-app" if case.in_app else None,
            case.requested_runtime,
        )
        for case in cases
    ]
    varying = [i for i, words in enumerate(zip(*variants, strict=True)) if len(set(words)) > 1]
    return [printable(" ".join(filter(None, (words[i] for i in varying)))) for words in variants]
