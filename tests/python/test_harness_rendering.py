"""What the terminal, the HTML page and JUnit show of a report."""

import re
from dataclasses import replace
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest
from rich.cells import cell_len
from rich.text import Text

from sdkgen.cases import Case
from sdkgen.console import out
from sdkgen.harness.failure import Failure
from sdkgen.harness.reports.html import to_html
from sdkgen.harness.reports.junit import to_junit
from sdkgen.harness.reports.shapes import input_entries, shown_shapes
from sdkgen.harness.reports.terminal import print_report
from sdkgen.harness.reports.text import profile_lines, wrong_node_text
from sdkgen.harness.results import (
    CaseResult,
    InputShapes,
    OperatorTime,
    OutputVerdict,
    Report,
    WrongNode,
)
from sdkgen.sizes import GIB, MIB


def decoder_step(past):
    cache = {
        f"past_key_values.{layer}.{part}": (1, 3, past, 64)
        for layer in range(30)
        for part in ("key", "value")
    }
    return InputShapes({"input_ids": (1, 1), "attention_mask": (1, past + 1), **cache}, 1, 20.0)


MARKUP = '"><script>alert(1)</script>]]>[bold]&amp;'
HOSTILE = f"{MARKUP}\x1b[2J\0\ud800"
PASSED = CaseResult.of(
    Case("phone"),
    "passed",
    load_ms=100.0,
    private_peak_bytes=20 * MIB,
    memory=((0, 0), (100, 20 * MIB), (200, 10 * MIB)),
    shapes=(InputShapes({"x": (1, 3)}, 11, 1.0),),
)
SKIPPED = CaseResult.of(Case("phone", source="buffer"), "skipped", reason="Too large.")
LOST = CaseResult.of(Case("board"), "failed", failure=Failure.DEVICE_LOST, reason="Lost.")
FAILED = replace(
    PASSED,
    status="failed",
    failure=Failure.MISMATCH,
    notes=(HOSTILE,),
    providers=(HOSTILE,),
    outputs=(OutputVerdict(HOSTILE, False, None, HOSTILE),),
    shapes=(InputShapes({HOSTILE: ()}, 1, None),),
    profile=(OperatorTime(HOSTILE, HOSTILE, 1, 0.0),),
    wrong_node=WrongNode(HOSTILE, HOSTILE, HOSTILE, None, HOSTILE),
    **dict.fromkeys(
        ("device", "device_model", "reason", "log", "test", "model", "runtime"), HOSTILE
    ),
)
EVERYTHING = Report(HOSTILE, (PASSED, SKIPPED, LOST, FAILED), (HOSTILE,))

WIDEST = CaseResult.of(
    Case(
        "192.168.100.200:5555",
        "react-native",
        "compressed-asset",
        "cached",
        "xnnpack",
        "1.28.0",
        True,
    ),
    "passed",
    model="Encoder",
    runtime="1.28.1",
    load_ms=12345.6,
    relaunch_load_ms=22345.6,
    warm_load_ms=32345.6,
    first_run_ms=42345.6,
    run_ms=52345.6,
    run_p95_ms=62345.6,
    private_peak_bytes=1001 * MIB,
    relaunch_private_peak_bytes=1002 * MIB,
    java_heap_peak_bytes=1003 * MIB,
    mapped_bytes=14 * GIB,
    cached_bytes=15 * GIB,
    copied_bytes=16 * GIB,
    compared_runs=317,
    outputs=(
        OutputVerdict("ids", True, 0.0),
        OutputVerdict("logits", True, 1.5e-5, cosine=0.999991, top1_agreement=0.9999),
        OutputVerdict("hidden", True, 2.5e-4, cosine=0.987654, top1_agreement=0.5),
    ),
    shapes=tuple(map(decoder_step, range(300))),
    profile=(OperatorTime("Fused" * 30, "XnnpackExecutionProvider", 12, 7.5),),
)
WIDEST_FIGURES = (
    *(f"{digit}2345.6 ms" for digit in range(1, 7)),
    *("1001.0 MiB", "1002.0 MiB", "1003.0 MiB", "14.0 GiB", "15.0 GiB", "16.0 GiB"),
    *("2.5e-04", "0.987654", "99.9%", "317", "1.28.1"),
)
TWELVE = tuple(
    replace(case, device=device)
    for device in (WIDEST.device, "simulator:" + "0123-" * 7, "端末" * 20)
    for case in (WIDEST, replace(WIDEST, source="path"), PASSED, replace(PASSED, source="pipe"))
)
NODE = WrongNode("/layer.3/Add", "Gemm", "sum", 0.25, "3 of 8 elements differ")


@pytest.fixture
def printed(monkeypatch):
    """Prints to a terminal of the given width, or else to a log, and returns the plain text."""

    def run(*cases, notes=(), columns=None):
        monkeypatch.setattr(out, "_force_terminal", columns is not None)
        monkeypatch.setattr(out, "_width", columns or 80)
        monkeypatch.setattr(out, "_height", 25)
        with out.capture() as captured:
            print_report(Report("m", cases, notes))
        return Text.from_ansi(captured.get()).plain

    return run


def squeezed(text):
    return [" ".join(line.split()) for line in text.splitlines()]


@pytest.mark.parametrize("cases", [(WIDEST,), TWELVE], ids=["one", "twelve"])
@pytest.mark.parametrize("columns", [None, 200, 80, 60])
def test_the_terminals_tables_fit_and_cut_no_figure(printed, cases, columns):
    text = printed(*cases, columns=columns)

    assert max(map(cell_len, text.splitlines())) <= min(columns or 100, 100)
    copies = sum(case.runtime is not None for case in cases)
    assert [figure for figure in WIDEST_FIGURES if text.count(figure) < copies] == []


def test_a_log_gets_the_full_100_columns(printed):
    assert printed(*TWELVE) == printed(*TWELVE, columns=100) != printed(*TWELVE, columns=80)


def test_a_row_of_figures_says_what_sets_its_case_apart(printed):
    pipe = replace(PASSED, source="pipe", load_ms=7.0)

    lines = squeezed(printed(PASSED, SKIPPED, pipe, replace(pipe, device="board")))

    start = lines.index("Time Cold load") + 1
    assert lines[start : start + 6] == [
        *("phone", "1 path 100.0 ms", "3 pipe 7.0 ms"),
        *("board", "4 pipe 7.0 ms", ""),
    ]


def test_reasons_notes_and_logs_are_not_wrapped(printed):
    reason, note, log = (f"{word} " * 40 + "end." for word in ("reason", "note", "log"))
    case = replace(PASSED, status="failed", reason=reason, notes=(note,), log=log)

    lines = printed(case, columns=60).splitlines()

    assert lines[-3:] == [f"{case.label}: {reason}", f"{case.label}: {note}", log]


@pytest.mark.parametrize(
    ("others", "subject"), [((), "all cases"), ((SKIPPED,), "all cases that ran")]
)
def test_what_all_cases_share_is_printed_once(printed, others, subject):
    first = replace(PASSED, notes=("Shared.",))
    slower = (replace(PASSED.shapes[0], run_ms=3.0),)
    second = replace(PASSED, source="pipe", notes=("Shared.", "Own."), shapes=slower)

    lines = squeezed(printed(first, second, *others))

    assert [line for line in lines if line.endswith(("Shared.", "Own."))] == [
        f"{subject.capitalize()}: Shared.",
        "phone jni pipe auto: Own.",
    ]
    assert f"Shapes in {subject} Runs p50" in lines
    assert [line for line in lines if "[1, 3]" in line] == ["x [1, 3] 11 1.0 to 3.0 ms"]


def test_what_only_some_cases_share_is_not_said_of_all(printed):
    noted = replace(PASSED, notes=("Hot.",))

    text = printed(noted, replace(PASSED, shapes=(decoder_step(0),)), noted)

    assert text.count("phone jni path auto: Hot.") == 2
    assert re.findall(r"Shapes in (.*?)  ", text) == ["cases 1, 3", "case 2"]


def test_the_terminal_gets_no_control_characters(capsys):
    print_report(EVERYTHING)

    printed = capsys.readouterr()
    assert MARKUP in printed.out
    assert not {"\x1b", "\0"} & set(printed.out)
    assert "Error: Lost." in printed.err


def test_numbered_inputs_of_one_shape_share_an_entry():
    step = decoder_step(7)
    shapes = replace(step, inputs={**step.inputs, "past_key_values.30.key": (2,)})

    assert input_entries(shapes) == [
        "input_ids [1, 1]",
        "attention_mask [1, 8]",
        "past_key_values.* [1, 3, 7, 64] (60 inputs)",
        "past_key_values.30.key [2]",
    ]


def test_inputs_that_are_left_out_are_counted():
    shapes = InputShapes(dict.fromkeys([*"abcdefghi", "x0", "x1", "x2"], ()), 1, None)

    assert input_entries(shapes)[-2:] == ["h []", "and 4 more inputs"]


def test_the_most_frequent_shapes_and_both_ends_are_shown():
    steps = [replace(decoder_step(past), runs=9 if past == 50 else 2) for past in range(100)]

    shown, left_out = shown_shapes(steps, 3)

    assert shown == [steps[0], steps[50], steps[99]]
    assert "97 more shapes (194 runs)" in left_out


def test_a_profile_adds_up_by_operator_and_by_provider():
    small = (OperatorTime(f"Op{number}", "CPU", 2, 0.5) for number in range(12))
    case = replace(PASSED, profile=(OperatorTime("Conv", "XNNPACK", 5, 4.0), *small))

    lines = squeezed("\n".join(profile_lines(case)))

    assert lines[1] == "Conv XNNPACK 5 4.000 ms 40.0%"
    assert lines[-5] == "3 others 6 1.500 ms 15.0%"
    assert lines[-2:] == ["CPU 24 6.000 ms 60.0%", "XNNPACK 5 4.000 ms 40.0%"]
    assert profile_lines(PASSED) == []


def test_a_wrong_node_may_lack_a_name_and_a_finite_error():
    assert wrong_node_text(replace(NODE, name="", max_abs_error=None)) == (
        "The first wrong node is unnamed (Gemm). Its output 'sum': 3 of 8 elements differ."
    )


class Page(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(source.encode().decode())

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data

    def values(self, tag, attribute):
        return [found[attribute] for name, found in self.tags if name == tag and attribute in found]


@pytest.mark.parametrize("form", ["terminal", "html", "junit"])
def test_every_form_shows_the_findings(printed, form):
    report = Report("m", (replace(WIDEST, wrong_node=NODE),), ("A case is gone.",))

    text = {
        "terminal": lambda: printed(*report.cases, notes=report.notes),
        "html": lambda: Page(to_html(report)).text.replace(",345", "345").replace("1,00", "100"),
        "junit": lambda: ElementTree.fromstring(to_junit(report)).findtext(".//system-out"),
    }[form]()

    expected = (
        *("1.28.1", "22345.6", "1002.0", "0.987654", "99.9%", "317", "A case is gone."),
        *("past_key_values.* [1, 3, 299, 64] (60 inputs)", "more shapes"),
        *("XnnpackExecutionProvider", "7.500 ms", "/layer.3/Add", "Gemm", "2.5e-01"),
    )
    assert [words for words in expected if words not in text] == []


def test_junit_parses_and_counts_each_kind():
    root = ElementTree.fromstring(to_junit(EVERYTHING).encode())

    counts = [root.get(name) for name in ("tests", "failures", "errors", "skipped")]
    assert counts == ["4", "1", "1", "1"]
    assert len(root.findall("testsuite")) == 3
    assert root.find(".//failure").get("type") == "mismatch"
    assert root.find(".//failure").get("message").startswith(MARKUP)


def test_html_is_self_contained_and_keeps_text_as_text():
    page = Page(to_html(EVERYTHING))

    assert not {tag for tag, _ in page.tags} & {"script", "link", "img"}
    assert MARKUP in page.text
    sections = [f"#{name}" for name in page.values("section", "id")]
    assert sorted(set(page.values("a", "href"))) == sections == [f"#case-{n}" for n in (1, 2, 3, 4)]


def test_html_leads_with_the_cases_side_by_side():
    names = [found["id"] for _, found in Page(to_html(EVERYTHING)).tags if "id" in found]

    assert names[:5] == ["cases", "memory", "profiles", "wrong-nodes", "case-1"]


def test_all_launches_share_the_charts_axes():
    large = replace(
        PASSED,
        source="pipe",
        load_ms=200.0,
        memory=((0, -MIB), (400, 40 * MIB)),
        relaunch_memory=((0, 0), (500, 50 * MIB)),
    )

    page = Page(to_html(Report("m", (PASSED, SKIPPED, large))))

    points = ["0,100 20,60 40,80", "0,100 80,20", "0,100 100,0"]
    assert page.values("polyline", "points") == points
    assert page.values("polyline", "class") == ["first-launch", "first-launch", "relaunch"]
    assert page.values("circle", "cy") == ["60.0%", "61.0%"]
    assert page.values("g", "class") == ["case-1 color-0", "case-3 color-2"]
    assert page.values("li", "class") == ["case-1", "case-3"]
    assert "50 MiB" in page.text
    assert "500 ms" in page.text


def test_a_report_without_cases_says_so(printed):
    assert printed(notes=("Gone.",)).splitlines() == ["Gone.", "No case ran."]
    assert "No case ran." in Page(to_html(Report("m", ()))).text
