"""A report for the terminal or a log: its tables, then a line for each thing to know."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from rich.cells import cell_len
from rich.text import Text

from sdkgen.console import err, out, printable
from sdkgen.harness.reports.columns import MAX_WIDTH, Row, heading_lines, table_lines, table_width
from sdkgen.harness.reports.figures import format_time
from sdkgen.harness.reports.shapes import input_entries, shown_shapes
from sdkgen.harness.reports.terminal_tables import case_table, figure_tables
from sdkgen.harness.reports.text import log_tail, profile_lines, wrong_node_text
from sdkgen.harness.results import CaseResult, InputShapes, Report

_SHAPES_SHOWN = 5


def print_report(report: Report) -> None:
    # A log has no width of its own, and rich would assume 80 columns.
    width = min(out.width, MAX_WIDTH) if out.is_terminal else MAX_WIDTH
    cases = report.cases
    paragraphs: list[Sequence[str | Text]] = [
        case_table(cases, width) if cases else [],
        *figure_tables(cases, width),
        *_shape_tables(cases, width),
        *_profiles(cases, width),
        list(_remarks(report)),
    ]
    for index, paragraph in enumerate(filter(None, paragraphs)):
        if index:
            out.print()
        for line in paragraph:
            out.print(line, soft_wrap=True)
    for reason in dict.fromkeys(case.reason for case in cases if case.blames_device):
        err.print(printable(f"Error: {reason}"), soft_wrap=True)


def _remarks(report: Report) -> Iterator[str | Text]:
    shared = _shared_notes(report.cases)
    for note, subject in shared.items():
        yield printable(f"{subject}: {note}")
    for case in report.cases:
        reason = None if case.blames_device else case.reason
        node = wrong_node_text(case.wrong_node) if case.wrong_node else None
        for line in filter(None, (reason, node, *(n for n in case.notes if n not in shared))):
            yield printable(f"{case.label}: {line}")
        if case.status == "failed" and (log := log_tail(case)):
            yield Text(log, "dim")
    yield from map(printable, report.notes)
    if all(case.status == "skipped" for case in report.cases):
        yield "No case ran."


def _shared_notes(cases: Sequence[CaseResult]) -> dict[str, str]:
    """The notes to print only once, each with the words for the cases that have it."""
    subjects = {
        note: _all_of_them([note in case.notes for case in cases], cases)
        for note in dict.fromkeys(note for case in cases for note in case.notes)
    }
    return {note: subject.capitalize() for note, subject in subjects.items() if subject}


def _all_of_them(chosen: Sequence[bool], cases: Sequence[CaseResult]) -> str | None:
    """Words for the chosen cases, if they are several and no other case ran."""
    if sum(chosen) < 2:
        return None
    if all(chosen):
        return "all cases"
    ran = [case.load_ms is not None for case in cases]
    return "all cases that ran" if list(chosen) == ran else None


def _shape_tables(cases: Sequence[CaseResult], width: int) -> Iterator[list[Text]]:
    """One table for all the cases that ran the same shapes."""
    alike: dict[object, list[int]] = defaultdict(list)
    for index, case in enumerate(cases):
        if case.shapes:
            alike[tuple((*s.inputs.items(), s.runs) for s in case.shapes)].append(index)
    for indices in alike.values():
        subject = _all_of_them([i in indices for i in range(len(cases))], cases)
        numbers = ", ".join(str(i + 1) for i in indices)
        subject = subject or f"case{'s' * (len(indices) > 1)} {numbers}"
        title = "Shapes" if len(cases) == 1 else f"Shapes in {subject}"
        yield _shape_table(title, [cases[i].shapes for i in indices], width)


def _shape_table(title: str, alike: Sequence[Sequence[InputShapes]], width: int) -> list[Text]:
    shown = [shown_shapes(shapes, _SHAPES_SHOWN) for shapes in alike]
    shapes, left_out = shown[0]
    figures = [("Runs", "p50")] + [
        (str(same[0].runs), _time_range(s.run_ms for s in same))
        for same in zip(*(shapes for shapes, _ in shown), strict=True)
    ]
    room = width - table_width([("", *row) for row in figures])
    rows: list[Row] = [(title, *figures[0])]
    for item, row in zip(shapes, figures[1:], strict=True):
        first, *more = _filled_lines(input_entries(item), room)
        rows += [(first, *row), *((line, "", "") for line in more)]
    return table_lines(rows, "<>>", width) + ([Text(left_out)] if left_out else [])


def _time_range(times: Iterable[float | None]) -> str:
    known = [time for time in times if time is not None]
    low, high = format_time(min(known, default=None)), format_time(max(known, default=None))
    return high if low == high else f"{low.removesuffix(' ms')} to {high}"


def _filled_lines(entries: Sequence[str], width: int) -> list[str]:
    """Breaks lines only between entries, so that a name stays beside its shape."""
    lines = [entries[0]]
    for entry in entries[1:]:
        if cell_len(f"{lines[-1]}, {entry},") <= width:
            lines[-1] += f", {entry}"
        else:
            lines[-1] += ","
            lines.append(f"  {entry}")
    return lines


def _profiles(cases: Sequence[CaseResult], width: int) -> Iterator[list[str | Text]]:
    for case in cases:
        if case.profile:
            title = heading_lines(printable(f"Profile of {case.label}"), width)
            yield [*title, *profile_lines(case, width)]
