"""A report as JUnit XML: a suite for each device."""

from collections.abc import Sequence
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from sdkgen.console import printable
from sdkgen.harness.reports.text import FIGURE_TITLES, figures, printable_lines
from sdkgen.harness.results import CaseResult, Report


def to_junit(report: Report) -> str:
    root = Element("testsuites", _counts(report.cases), name=printable(report.model))
    for device in dict.fromkeys(case.device for case in report.cases):
        cases = [case for case in report.cases if case.device == device]
        suite = SubElement(root, "testsuite", _counts(cases), name=printable(device))
        suite.extend([_test_case(case) for case in cases])
    ElementTree.indent(root)
    body = ElementTree.tostring(root, encoding="unicode")
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{body}\n'


def _problem_tag(case: CaseResult) -> str | None:
    if case.blames_device:
        return "error"
    return {"passed": None, "failed": "failure", "skipped": "skipped"}[case.status]


def _counts(cases: Sequence[CaseResult]) -> dict[str, str]:
    tags = list(map(_problem_tag, cases))
    names = {"failures": "failure", "errors": "error", "skipped": "skipped"}
    return {"tests": str(len(tags)), **{name: str(tags.count(tag)) for name, tag in names.items()}}


def _test_case(case: CaseResult) -> Element:
    seconds = ((case.load_ms or 0) + (case.first_run_ms or 0)) / 1000
    element = Element(
        "testcase",
        classname=printable(case.device),
        name=printable(case.variant),
        time=f"{seconds:.3f}",
    )
    if tag := _problem_tag(case):
        kind = {"type": str(case.failure)} if case.failure else {}
        SubElement(element, tag, kind, message=printable(case.reason or ""))
    lines = [f"{t}: {value}" for t, value in zip(FIGURE_TITLES, figures(case), strict=True)]
    text = "\n".join([*lines, *case.notes, case.log])
    SubElement(element, "system-out").text = printable_lines(text)
    return element
