import json
from dataclasses import replace

import pytest
from click.testing import CliRunner

from sdkgen.cases import Case
from sdkgen.cli import main
from sdkgen.errors import BadInputError
from sdkgen.harness.failure import Failure
from sdkgen.harness.judging.baseline import against_baseline, read_baseline
from sdkgen.harness.results import CaseResult, InputShapes, OutputVerdict, Report
from sdkgen.sizes import MIB
from tests.rigs.models import layers, save

MARKUP = '"><script>alert(1)</script>]]>[bold]&amp;'
HOSTILE = f"{MARKUP}\x1b[2J\0\ud800"
PASSED = CaseResult.of(
    Case("phone"),
    "passed",
    device_model="Pixel",
    load_ms=100.0,
    run_ms=1.0,
    private_peak_bytes=20 * MIB,
    outputs=(OutputVerdict("y", True, 0.0),),
    memory=((0, 0), (100, 20 * MIB), (200, 10 * MIB)),
)
SKIPPED = CaseResult.of(Case("phone", source="buffer"), "skipped", reason="Too large.")
LOST = CaseResult.of(Case("board"), "failed", failure=Failure.DEVICE_LOST, reason="Lost.")
FAILED = replace(
    PASSED,
    status="failed",
    failure=Failure.MISMATCH,
    notes=(HOSTILE,),
    **dict.fromkeys(("device", "device_model", "reason", "log", "test"), HOSTILE),
)
EVERYTHING = Report(HOSTILE, (PASSED, SKIPPED, LOST, FAILED))


@pytest.mark.parametrize(
    ("cases", "code"),
    [((PASSED, SKIPPED), 0), ((SKIPPED,), 1), ((), 1), ((PASSED, LOST), 3), ((FAILED, LOST), 1)],
)
def test_exit_codes(cases, code):
    assert (Report("m", cases).exit_code, Report("m", cases).ok) == (code, code == 0)


def test_json_keeps_the_contracts_keys_and_reads_back():
    document = json.loads(EVERYTHING.to_json())

    assert (document["schema"], document["ok"]) == (1, False)
    assert document["cases"][0].keys() >= {
        *("device", "binding", "source", "weights", "status", "reason", "outputs"),
        *("load_ms", "first_run_ms", "run_ms", "mapped_bytes", "copied_bytes"),
        *("private_peak_bytes", "java_heap_peak_bytes"),
    }
    assert tuple(map(CaseResult.from_json, document["cases"])) == EVERYTHING.cases


def compared(tmp_path, *cases):
    path = tmp_path / "baseline.json"
    path.write_text(Report("m", (PASSED, LOST)).to_json())
    return against_baseline(Report("m", cases), read_baseline(path))


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"load_ms": 126.0}, "Cold load rose from 100.0 ms to 126.0 ms."),
        ({"run_ms": 3.5}, "The median run rose"),
        ({"private_peak_bytes": 26 * MIB, "device": "another Pixel"}, "Private memory rose"),
        ({"status": "skipped"}, "is now skipped"),
        ({"source": "pipe"}, "No case of this run passed in the baseline"),
    ],
)
def test_a_regression_fails(tmp_path, change, words):
    report = compared(tmp_path, replace(PASSED, **change))

    assert (report.exit_code, report.cases[0].failure) == (1, "regression")
    assert words in report.cases[0].reason


def test_noise_and_new_cases_are_no_regression(tmp_path):
    noisy = replace(PASSED, load_ms=124.0, run_ms=2.5, private_peak_bytes=MIB)

    report = compared(tmp_path, noisy, replace(PASSED, source="pipe", load_ms=9999.0))

    assert report.ok
    assert report.cases[1].notes == ("The baseline has no such case.",)


def test_a_baseline_that_named_the_default_runtime_guards_a_run_that_does_not():
    now = replace(PASSED, runtime="1.28.0")

    report = against_baseline(Report("m", (now,)), [replace(now, requested_runtime="1.28.0")])

    assert (report.ok, report.notes) == (True, ())


def test_what_a_baseline_cannot_guard_is_said(tmp_path):
    shapes = (InputShapes({"x": (1,)}, 1, None),)
    before = replace(PASSED, runtime="1.32.0", shapes=shapes)
    now = replace(
        before,
        runtime="1.28.0",
        run_ms=None,
        relaunch_load_ms=5.0,
        shapes=(InputShapes({"x": (8,)}, 1, None),),
    )
    path = tmp_path / "baseline.json"
    path.write_text(Report("m", (before, replace(before, source="pipe"))).to_json())

    report = against_baseline(Report("m", (now,)), read_baseline(path))

    assert report.notes == ("The baseline's case phone jni pipe auto is not in this run.",)
    assert report.cases[0].notes == (
        "The baseline has no relaunch_load_ms, so that was not compared.",
        "This run has no run_ms, so that was not compared.",
        "The baseline ran on ONNX Runtime 1.32.0.",
        "The baseline's inputs had other shapes.",
    )


@pytest.mark.parametrize(
    "text",
    [
        *("", "[]", "{}", '{"schema": 2, "cases": []}', '{"schema": 1, "cases": [{}]}'),
        Report("m", (replace(PASSED, load_ms="fast"),)).to_json(),
    ],
    ids=range(6),
)
def test_a_file_that_is_no_report_is_no_baseline(tmp_path, text):
    (tmp_path / "baseline.json").write_text(text)

    with pytest.raises(BadInputError, match="Write one with"):
        read_baseline(tmp_path / "baseline.json")


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--tolerance", "0.1"], "is not like logits=1e-3"),
        (["--tolerance", "y=nan"], "not a number from 0 up"),
        (["--tolerance", "z=1"], "The outputs are y."),
        (["--min-cosine", "99"], "not above 0 and at most 1"),
        (["--min-top1", "z=0.9"], "The outputs are y."),
        (["--dim", "batch=1,"], "batch_size=1,8"),
        (["--custom-op-library", "nonesuch.so"], "nonesuch.so is not a file"),
        (["--timeout", "0"], "not above 0"),
        (["--max-load", "-1"], "not a number from 0 up"),
        (["--baseline", "nonesuch.json"], "Cannot use nonesuch.json"),
        (["--data", "a.npz", "--dim", "batch=2"], "Give one."),
    ],
)
def test_bad_options_exit_with_2_and_write_no_report(tmp_path, options, words):
    model, report = save(layers(1), tmp_path / "model.onnx"), tmp_path / "report.json"

    result = CliRunner().invoke(main, ["verify", str(model), "--json", str(report), *options])

    assert result.exit_code == 2
    assert words in result.stderr
    assert not report.exists()
