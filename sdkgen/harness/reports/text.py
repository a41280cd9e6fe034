"""A case's findings as plain text, for the reports and the pytest plugin."""

from sdkgen.console import printable
from sdkgen.harness.reports.columns import MAX_WIDTH, table_lines
from sdkgen.harness.reports.figures import format_error
from sdkgen.harness.reports.profile import FIGURE_HEADINGS, by_operator, by_provider
from sdkgen.harness.results import CaseResult, WrongNode
from sdkgen.sizes import format_size

_OPERATORS_SHOWN = 10


def printable_lines(text: str) -> str:
    return printable(text, keep="\n\t")


def log_tail(case: CaseResult, lines: int = 20) -> str:
    return printable_lines("\n".join(case.log.strip().split("\n")[-lines:]))


def wrong_node_text(node: WrongNode) -> str:
    name = repr(node.name) if node.name else "unnamed"
    error = "" if node.max_abs_error is None else f", max error {format_error(node.max_abs_error)}"
    return printable(
        f"The first wrong node is {name} ({node.operator}{error}). "
        f"Its output {node.output!r}: {node.reason.rstrip('.')}."
    )


def profile_lines(case: CaseResult, width: int = MAX_WIDTH) -> list[str]:
    """A table of the time by operator and then one by provider. Empty without a profile."""
    if not case.profile:
        return []
    operators = [
        (row.name, row.provider, *row.figures)
        for row in by_operator(case.profile, _OPERATORS_SHOWN)
    ]
    providers = [(row.name, *row.figures) for row in by_provider(case.profile)]
    tables = (
        table_lines([("Operator", "Provider", *FIGURE_HEADINGS), *operators], "<<>>>", width),
        table_lines([("Provider", *FIGURE_HEADINGS), *providers], "<>>>", width),
    )
    return [*map(str, tables[0]), "", *map(str, tables[1])]


def case_facts(case: CaseResult) -> dict[str, str]:
    """What is known about how the case ran, by title."""
    growth = case.growth_bytes_per_run
    facts = {
        "ONNX Runtime": case.runtime,
        "Weights": case.weights,
        "Route": case.route,
        "Providers": ", ".join(case.providers),
        "Memory growth": None if growth is None else f"{format_size(growth)} per run",
    }
    return {title: fact for title, fact in facts.items() if fact}
