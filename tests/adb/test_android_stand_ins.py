"""The Android driver, whole, against the real adbd and ART, and the stand-ins of rigs/android."""

import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from click.testing import CliRunner

from sdkgen.cases import Case
from sdkgen.cli import main
from sdkgen.harness.bindings.java.binding import JNI_WARNING
from sdkgen.harness.verification import verify
from sdkgen.resources import ROOT
from sdkgen.sizes import MIB
from tests.adb.helpers import (
    ENDLESS,
    finish_verify,
    signal_runner,
    start_verify,
    wait_for_first_run,
)
from tests.rigs import models
from tests.rigs.android.phone import stand_in_phone
from tests.rigs.downloads import synthetic
from tests.rigs.marks import long
from tests.rigs.native.programs import shared_library

pytestmark = pytest.mark.usefixtures("stand_in_sdk")


@pytest.fixture(scope="module")
def running_phone(tmp_path_factory):
    with stand_in_phone(tmp_path_factory.mktemp("phone")) as phone:
        yield phone


@pytest.fixture
def phone(running_phone):
    shutil.rmtree(running_phone.data / "misc", ignore_errors=True)
    (running_phone.data / "misc").mkdir()
    yield running_phone
    for log in running_phone.data.glob("misc/logcat"):
        assert not JNI_WARNING.search(log.read_text())
    assert not any(running_phone.data.glob("app/*")), "a test app stayed installed"
    assert not any(running_phone.data.glob("local/tmp/sdkgen/runs/*"))


def test_the_dexed_runner_passes_through_stand_in_app_process(phone):
    (phone.data / "misc/thermal-status").write_text("2")

    [case] = verify(synthetic("4M"), [Case(phone.serial, source="descriptor")]).cases

    assert case.status == "passed", case.reason
    assert not JNI_WARNING.search(case.log)
    assert case.device_model == "Stand-in phone"
    assert 192 * MIB < case.java_heap_limit_bytes <= 256 * MIB
    assert any("thermal status 2" in note for note in case.notes)


@pytest.mark.parametrize(
    ("source", "route"),
    [("asset", "in-place"), ("compressed-asset", "copied"), long("content-uri", "in-place")],
)
def test_the_signed_app_passes_through_stand_in_am(phone, source, route):
    [case] = verify(synthetic("4M", external=True), [Case(phone.serial, source=source)]).cases

    assert (case.status, case.route) == ("passed", route), case.reason
    assert case.java_heap_limit_bytes <= 192 * MIB
    # Only a second launch that finds the first one's cache says this.
    assert any("so the copy that" in note for note in case.notes) == (route == "copied")


@pytest.mark.long
@pytest.mark.parametrize("in_app", [False, True])
def test_a_stand_in_phone_downloads_from_its_own_loopback(phone, in_app):
    [case] = verify(synthetic("1M"), [Case(phone.serial, source="url", in_app=in_app)]).cases

    assert (case.status, case.route) == ("passed", "in-place"), case.reason


@pytest.mark.long
def test_a_stand_in_app_is_relaunched_over_its_cache_with_its_custom_operators(phone, tmp_path):
    proto = models.layers()
    proto.graph.node[-1].output[0] = "product"
    proto.graph.node.append(models.node("Triple", ["product"], ["y"], domain="test.custom"))
    proto.opset_import.add(domain="test.custom", version=1)
    model, cases = models.save(proto, tmp_path / "m.onnx"), [Case(phone.serial, in_app=True)]
    library = [shared_library(ROOT / "tests/native/programs/custom_op.cpp")]
    both = {"host": library, "android-x86_64": library}

    lacking = verify(model, cases, custom_op_libraries={"host": library})
    [case] = verify(model, cases, custom_op_libraries=both, profile=True).cases

    assert lacking.exit_code == 3
    assert "--custom-op-library android-x86_64=FILE" in lacking.problems()
    assert (case.status, case.compared_runs) == ("passed", 14), case.reason
    assert {time.operator for time in case.profile} == {"MatMul", "Triple"}


@pytest.mark.parametrize("in_app", [False, True], ids=["app_process", "am"])
def test_a_model_that_no_byte_array_holds_passes_on_the_stand_in_phones_art(phone, in_app):
    (phone.data / "misc/heap-limit").write_text("64m")
    cases = [
        Case(phone.serial, source=source, weights="mapped", in_app=in_app)
        for source in ("asset" if in_app else "path", "byte-array")
    ]

    mapped, array = verify(synthetic("128M"), cases, runs=1).cases

    assert (mapped.status, mapped.route) == ("passed", "in-place"), mapped.reason
    assert mapped.java_heap_limit_bytes <= 64 * MIB < mapped.mapped_bytes
    assert mapped.private_peak_bytes < 32 * MIB
    # OpenJDK would say "Java heap space".
    assert "OutOfMemoryError: Failed to allocate a" in array.reason


@pytest.mark.long
def test_a_crash_that_stand_in_am_hides_is_read_from_a_busy_log(phone, tmp_path):
    (phone.data / "misc/logcat").write_text("1000000000 E Old an earlier run's line\n")
    process = start_verify(
        tmp_path, synthetic("4M"), "--device", phone.serial, "--in-app", *ENDLESS
    )
    wait_for_first_run(phone, process)
    [run] = phone.data.glob("local/tmp/sdkgen/runs/*")
    noise = [f"ActivityManager Slow start of sdkgen.run_{run.name}", *["Other noise"] * 400]
    with (phone.data / "misc/logcat").open("a") as log:
        log.writelines(f"{int(time.time())} W {line}\n" for line in noise)

    signal_runner(phone, "ABRT")

    code, _, [case] = finish_verify(tmp_path, process)
    assert (code, case["failure"]) == (1, "native-crash")
    assert "signal 6 (SIGABRT)" in case["log"]
    assert "earlier run" not in case["log"]


@pytest.mark.parametrize(
    ("options", "victim", "failure"),
    [(["--in-app"], "sdkgen.run_{}", "memory-kill"), ([], "com.example.other", "killed")],
)
def test_a_stand_in_lmkd_is_blamed_only_for_this_run(phone, tmp_path, options, victim, failure):
    process = start_verify(tmp_path, synthetic("4M"), "--device", phone.serial, *options, *ENDLESS)
    wait_for_first_run(phone, process)
    [run] = phone.data.glob("local/tmp/sdkgen/runs/*")
    line = f"Kill '{victim.format(run.name)}' (4242), uid 10234, oom_score_adj 0 to free 9000kB rss"
    (phone.data / "misc/logcat").write_text(f"{int(time.time())} I lowmemorykiller {line}\n")

    signal_runner(phone, "KILL")

    code, _, [case] = finish_verify(tmp_path, process)
    assert (code, case["failure"]) == (1, failure)
    assert line in case["log"]


def test_an_apps_kill_that_a_fake_kernel_counts_is_a_memory_kill(phone, monkeypatch):
    monkeypatch.setattr("sdkgen.harness.sites.adb_device.VMSTAT", "/data/misc/vmstat")
    (vmstat := phone.data / "misc/vmstat").write_text("oom_kill 7\n")
    with ThreadPoolExecutor() as pool:
        run = pool.submit(verify, synthetic("4M"), [Case(phone.serial, in_app=True)], runs=2**30)
        while not any(phone.data.glob("data/*/files/job-0/outputs")):
            assert not run.done(), run.result().problems()
            time.sleep(0.05)

        vmstat.write_text("oom_kill 8\n")
        signal_runner(phone, "KILL")

    assert run.result().cases[0].failure == "memory-kill"


@pytest.mark.long
def test_cleaning_has_stand_in_pm_remove_the_app_of_a_killed_run_and_no_other(phone, tmp_path):
    process = start_verify(
        tmp_path, synthetic("4M"), "--device", phone.serial, "--in-app", *ENDLESS
    )
    wait_for_first_run(phone, process)
    process.kill()
    process.communicate()
    (other := phone.data / "app/com.example.other").mkdir()
    assert len(list(phone.data.glob("app/*"))) == 2

    CliRunner().invoke(main, ["devices", "clean", "--all", "--device", phone.serial])

    assert list(phone.data.glob("app/*")) == [other]
    other.rmdir()


def test_an_install_that_stand_in_pm_refuses_says_what_to_do(phone):
    (phone.data / "misc/install-failure").write_text("INSTALL_FAILED_USER_RESTRICTED")

    report = verify(synthetic("4M"), [Case(phone.serial, source="asset")])

    assert report.exit_code == 3
    assert "INSTALL_FAILED_USER_RESTRICTED]. Unlock the device" in report.problems()


@pytest.mark.parametrize(
    ("claims", "words"),
    [
        ({"API_LEVEL": "23"}, "Android 7 or later"),
        ({"ABI": "riscv64"}, "no Android build for riscv64"),
        ({"ABI": "arm64-v8a"}, "has no ONNX Runtime for arm64-v8a"),
    ],
)
def test_a_stand_in_phone_that_cannot_be_built_for_exits_with_3(tmp_path, claims, words):
    with stand_in_phone(tmp_path, **claims) as phone:
        result = CliRunner().invoke(
            main, ["verify", str(synthetic("4M")), "--device", phone.serial]
        )

    assert result.exit_code == 3
    assert words in result.stderr


def test_doctor_finds_the_stand_in_sdk_and_phone_but_no_board(phone, monkeypatch):
    monkeypatch.setenv("ANDROID_SERIAL", phone.serial)

    android, board = (CliRunner().invoke(main, ["doctor", name]) for name in ("android", "board"))

    assert android.exit_code == 0, android.output
    assert f"{phone.serial} (Stand-in phone, x86_64)" in android.stdout
    assert board.exit_code == 3


@pytest.mark.long
def test_device_tests_pass_on_a_stand_in_phone(phone):
    command = [sys.executable, "-m", "pytest", "device_tests", f"--sdkgen-device={phone.serial}"]

    result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)

    assert result.returncode == 0, result.stdout
    assert "skipped" not in result.stdout
