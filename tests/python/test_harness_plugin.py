"""The plugin's own logic. tests/adb and device_tests run it with real runners."""

import json
import subprocess
import sys

import pytest

# Imported here, since pytester forgets what a run imports and numpy cannot be loaded twice.
from sdkgen.harness import verification
from sdkgen.harness.failure import Failure
from sdkgen.harness.results import CaseResult, Report

pytest_plugins = ["pytester"]

RESULTS = {
    "good": ("passed", {}),
    "noted": ("passed", {"runtime": "1.28.0", "load_ms": 500.0, "notes": ("Not applied.",)}),
    "huge": ("skipped", {"reason": "Too large."}),
    "wrong": ("failed", {"reason": "Output 'y' differs.", "log": "last words"}),
    "empty": ("failed", {"error_code": "FILE_EMPTY", "failure": Failure.EXCEPTION}),
}


@pytest.fixture
def run_with_fake_verify(pytester, monkeypatch):
    def fake_verify(model, cases, **options):
        status, fields = RESULTS[model.name]
        return Report(model.name, (CaseResult.of(cases[0], status, **fields),))

    def run(source, *options):
        pytester.makepyfile(source)
        return pytester.runpytest_inprocess("-p", "no:hypothesispytest", "-n0", *options)

    monkeypatch.setattr(verification, "verify", fake_verify)
    monkeypatch.delenv("ANDROID_SERIAL", raising=False)
    return run


def test_the_plugin_is_idle_until_used(pytester):
    pytester.makepyfile("""
        import sys
        def test_idle(pytestconfig):
            assert pytestconfig.pluginmanager.hasplugin("sdkgen")
            assert not {"numpy", "onnxruntime", "sdkgen.devices"} & sys.modules.keys()
    """)

    assert subprocess.run([sys.executable, "-m", "pytest", "-q"], check=False).returncode == 0


def test_options_multiply_into_cases_of_a_fake_verify(run_with_fake_verify, pytester):
    result = run_with_fake_verify(
        """
        import pytest
        def test_chosen(verify_model): verify_model("good")
        @pytest.mark.parametrize("sdkgen_source", ["buffer"])
        def test_own(verify_model): verify_model("good", provider="qnn")
        """,
        *("--sdkgen-device=a", "--sdkgen-device=b", "--sdkgen-json=report.json"),
        *("--sdkgen-source=path", "--sdkgen-source=pipe", "--sdkgen-provider=xnnpack"),
    )

    result.assert_outcomes(passed=6)
    cases = json.loads((pytester.path / "report.json").read_text())["cases"]
    variants = [("buffer", "qnn"), ("path", "xnnpack"), ("pipe", "xnnpack")]
    assert sorted((case["device"], case["source"], case["provider"]) for case in cases) == [
        (device, *variant) for device in "ab" for variant in variants
    ]


def test_failures_of_a_fake_verify_read_well(run_with_fake_verify):
    result = run_with_fake_verify("""
        def test_wrong(verify_model): verify_model("wrong")
        def test_refused(verify_model): verify_model("empty", expect_error="FILE_EMPTY")
        def test_accepted(verify_model): verify_model("good", expect_error="FILE_EMPTY")
        def test_size(verify_model): verify_model("good", max_heap="much")
    """)

    result.assert_outcomes(passed=1, failed=3)
    result.stdout.fnmatch_lines(
        [
            "host jni path auto: Output 'y' differs.*",
            "last words",
            "*Expected the error FILE_EMPTY. The model loaded and ran.*",
            "*max_heap: 'much' is not a size.*",
        ]
    )


@pytest.mark.parametrize(
    "source", ["def test_it(verify_model): verify_model('huge')", "def test_it(): assert True"]
)
def test_a_fake_device_on_which_nothing_ran_fails_the_run(run_with_fake_verify, source):
    assert run_with_fake_verify(source).ret == 0

    result = run_with_fake_verify(source, "--sdkgen-device=phone")

    assert result.ret == 1
    result.stdout.fnmatch_lines(["sdkgen: No test ran on phone.*"])


def test_all_of_a_fake_empty_listing_is_an_error(run_with_fake_verify, monkeypatch):
    monkeypatch.setattr("sdkgen.harness.verification.list_devices", list)

    result = run_with_fake_verify("def test_it(verify_model): pass", "--sdkgen-device=all")

    assert result.ret == pytest.ExitCode.USAGE_ERROR
    result.stderr.fnmatch_lines(["*No device is attached*"])


def test_each_device_of_a_fake_verify_gets_its_own_default_binding(run_with_fake_verify):
    source = """
        def test_binding(verify_model, sdkgen_device):
            expected = {"host": "jni", "simulator": "objc"}[sdkgen_device]
            assert verify_model("good").binding == expected
    """

    result = run_with_fake_verify(source, "--sdkgen-device=host", "--sdkgen-device=simulator")

    result.assert_outcomes(passed=2)


def test_the_runtime_and_notes_of_a_passing_fake_verify_are_shown(run_with_fake_verify):
    result = run_with_fake_verify("def test_it(verify_model): verify_model('noted')")

    result.stdout.fnmatch_lines(["sdkgen: Ran on ONNX Runtime 1.28.0.", "*test_it*: Not applied."])


def test_a_fake_verify_takes_any_kind_of_number_and_names_each_mistake(run_with_fake_verify):
    result = run_with_fake_verify("""
        import numpy as np
        def test_numbers(verify_model):
            dims = {"a": np.int64(2), "b": range(1, 3)}
            verify_model("good", dims=dims, max_private=1e8, tolerances={"y": np.float32(1)})
        def test_unapplied(verify_model):
            verify_model("good", max_regression=1, options={"providers": ["nnapi"]})
        def test_no_files(verify_model, tmp_path): verify_model("good", data=tmp_path.glob("*"))
        def test_typo(verify_model): verify_model("good", dim={"n": 1})
        def test_negative(verify_model): verify_model("good", dims={"n": -1})
    """)

    result.assert_outcomes(passed=2, failed=3)
    mistakes = ["*holds no sample*", "*no keyword dim.*dims*", "verify.dims.n: *"]
    result.stdout.fnmatch_lines([*mistakes, "*No case ran on nnapi*", "*there is no --baseline*"])


def test_a_fake_verify_runs_on_what_the_nearest_project_pins(run_with_fake_verify, pytester):
    pytester.makefile(".toml", sdkgen='runtime = "1.24.2"')
    source = "def test_it(verify_model): assert verify_model('good').requested_runtime == '{}'"

    pinned = run_with_fake_verify(source.format("1.24.2"))
    chosen = run_with_fake_verify(source.format("1.22.0"), "--sdkgen-runtime=1.22.0")

    assert (pinned.ret, chosen.ret) == (0, 0)


def test_a_fake_verify_is_held_to_the_same_tests_baseline(run_with_fake_verify, pytester):
    source = """
        def test_slower(verify_model): verify_model("noted", {0})
        def test_same(verify_model): verify_model("noted", {0})
    """
    run_with_fake_verify(source.format(""), "--sdkgen-json=old.json")
    report = pytester.path / "old.json"
    report.write_text(report.read_text().replace("500.0", "100.0", 1))

    result = run_with_fake_verify(source.format("baseline='old.json'"))

    result.assert_outcomes(passed=1, failed=1)
    result.stdout.fnmatch_lines(["*Cold load rose from 100.0 ms to 500.0 ms*"])
