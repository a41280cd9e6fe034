import re
import subprocess
import sys

import pytest

from sdkgen.codegen.sdk import DEFAULT_RUNTIME
from sdkgen.resources import ROOT
from sdkgen.sizes import GIB, MIB
from tests.adb.helpers import (
    ENDLESS,
    finish_verify,
    run_verify,
    signal_runner,
    stand_ins,
    start_verify,
    wait_for_first_run,
)
from tests.rigs import models
from tests.rigs.adb import arm_board
from tests.rigs.downloads import minilm, synthetic
from tests.rigs.models import deceptive
from tests.rigs.native.programs import shared_library

# Pushing would repair a copy that was altered earlier, so this damages it as the runner starts.
# The four bytes are the float 100.
ALTER_A_WEIGHT = r"""
model=$(readlink job-0/Resources/synth.onnx)
chmod u+w "$model"
truncate -s {offset} "$model" && printf '\0\0\310\102' >>"$model"
exec /system/bin/java "$@"
"""


@pytest.mark.long
def test_a_gibibyte_loads_in_a_heap_that_cannot_hold_it(board, tmp_path):
    limits = ["--max-heap", "64M", "--max-private", "32M", "--weights", "mapped", "--runs", "0"]
    sources = ["--source", "path", "--source", "byte-array"]

    code, _, [in_place, in_array] = run_verify(
        tmp_path, synthetic("1G"), "--device", board.serial, *limits, *sources
    )

    assert in_place["status"] == "passed", in_place["reason"]
    assert 0 < in_place["private_peak_bytes"] <= 32 * MIB
    assert in_place["mapped_bytes"] >= GIB
    assert in_array["status"] == "failed"
    assert "OutOfMemoryError" in in_array["reason"]
    assert code == 1


def test_one_altered_weight_on_the_device_fails_and_names_the_output(start_board, tmp_path):
    model = synthetic("4M")
    last_weight = model.stat().st_size - 4
    board = start_board(
        **stand_ins(tmp_path / "bin", java=ALTER_A_WEIGHT.format(offset=last_weight))
    )

    code, printed, [case] = run_verify(tmp_path, model, "--device", board.serial)

    assert code == 1
    assert "Output 'y': 1 of 512 elements differ" in printed
    assert [(output["name"], output["ok"]) for output in case["outputs"]] == [("y", False)]


@pytest.mark.long
def test_the_node_that_reads_a_weight_altered_on_the_device_is_found(start_board, tmp_path):
    model = synthetic("4M")
    script = ALTER_A_WEIGHT.format(offset=model.stat().st_size - 4)
    board = start_board(**stand_ins(tmp_path / "bin", java=script))
    options = ["--device", board.serial, "--find-wrong-node", "--profile"]

    _, printed, [case] = run_verify(tmp_path, model, *options)

    assert (case["wrong_node"]["operator"], case["wrong_node"]["output"]) == ("MatMul", "y")
    assert case["profile"][0]["operator"] == "MatMul"
    assert "MatMul" in printed


def test_the_plugin_checks_and_explains_on_a_board(board, tmp_path):
    protos = {
        "right": deceptive.noisy(),
        "wrong": deceptive.noisy(1),
        "upper": models.extension_operator(),
        "custom": models.custom_operator(),
        "halves": deceptive.halves_with_layer_norm(),
    }
    for name, proto in protos.items():
        models.save(proto, tmp_path / name)
    library = shared_library(ROOT / "tests/native/programs/custom_op.cpp")
    (tmp_path / "test_own.py").write_text(f"""
def test_profile(verify_model):
    result = verify_model("right", profile=True, min_cosine=0.99)
    assert result.relaunch_load_ms > 0
def test_extensions(verify_model): verify_model("upper", dims={{"n": [1, 5]}})
def test_custom(verify_model):
    samples = [{{"x": [1]}}, {{"x": [2, 3]}}]
    verify_model("custom", custom_op_libraries={str(library)!r}, data=samples)
def test_level(verify_model): verify_model("halves", runtime="1.24.2")
def test_fix(verify_model):
    verify_model("halves", runtime="1.24.2", options={{"optimization": "extended"}})
def test_wrong(verify_model): verify_model("right", deployed="wrong", find_wrong_node=True)
""")
    command = [sys.executable, "-m", "pytest", f"--sdkgen-device={board.serial}"]

    printed = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout

    assert "2 failed, 4 passed" in printed
    assert 'set optimization = "extended"' in printed
    assert re.search(r"wrong node.*MatMul.*clean", printed)
    assert re.search(r"sdkgen: test_profile.*RandomNormalLike", printed)
    assert f"Ran on ONNX Runtime 1.24.2, {DEFAULT_RUNTIME}." in printed


@pytest.mark.parametrize(
    ("signal", "failure", "words"),
    [("SEGV", "native-crash", "SIGSEGV"), ("KILL", "killed", "no lack of memory")],
)
def test_a_dying_runner_is_explained(board, tmp_path, signal, failure, words):
    process = start_verify(tmp_path, synthetic("4M"), "--device", board.serial, *ENDLESS)
    wait_for_first_run(board, process)

    signal_runner(board, signal)

    code, printed, [case] = finish_verify(tmp_path, process)
    assert (code, case["failure"]) == (1, failure)
    assert words in case["log"] + case["reason"]
    assert case["reason"] in printed


def test_a_kill_that_a_fake_kernel_counts_is_a_memory_kill(start_board, tmp_path):
    scripts = {
        "cat": '[ "$1" = /proc/vmstat ] && set -- /data/vmstat; exec /system/bin/cat "$@"',
        "java": 'echo "score $(cat /proc/$$/oom_score_adj)"; '
        "echo oom_kill 8 >/data/vmstat; kill -s KILL $$",
    }
    board = start_board(**stand_ins(tmp_path / "bin", **scripts))
    (board.data / "vmstat").write_text("oom_kill 7\n")

    code, _, [case] = run_verify(tmp_path, synthetic("4M"), "--device", board.serial)

    assert (code, case["failure"]) == (1, "memory-kill")
    assert "score 1000" in case["log"]


def test_a_runner_that_never_ends_times_out(board, tmp_path):
    options = ["--device", board.serial, "--timeout", "1", *ENDLESS]

    code, _, [case] = run_verify(tmp_path, synthetic("4M"), *options)

    assert (code, case["failure"]) == (1, "timeout")
    assert not any(board.data.glob("local/tmp/sdkgen/runs/*"))


def test_all_devices_run_at_once_and_a_lost_one_spoils_only_its_case(
    server, start_board, tmp_path, monkeypatch
):
    lost, healthy = start_board(), start_board()
    for board in (lost, healthy):
        server.adb("connect", board.serial)
    monkeypatch.delenv("ANDROID_SERIAL")
    process = start_verify(tmp_path, synthetic("4M"), "--device", "all", *ENDLESS)
    # Neither run can end, so both start only if they run at once.
    wait_for_first_run(lost, process)
    wait_for_first_run(healthy, process)

    lost.kill()
    signal_runner(healthy, "KILL")

    code, printed, cases = finish_verify(tmp_path, process)
    failures = {case["device"]: case["failure"] for case in cases}
    assert failures == {lost.serial: "device-lost", healthy.serial: "killed"}
    assert f"Lost the connection to {lost.serial}" in printed
    assert code == 1


def test_a_full_disk_exits_with_3_and_keeps_the_other_results(start_board, tmp_path):
    board = start_board(disk_size=8 * MIB)

    code, printed, cases = run_verify(
        tmp_path, synthetic("4M"), "--device", board.serial, "--device", "host"
    )

    assert code == 3
    assert f"The disk of {board.serial} is full" in printed
    assert [case["failure"] for case in cases] == ["device-unusable", None]


def test_heap_weights_that_a_fake_meminfo_has_no_room_for_are_not_run(start_board, tmp_path):
    small = 'printf "MemTotal: 4096 kB\\nMemAvailable: 1024 kB\\n"'
    board = start_board(**stand_ins(tmp_path / "bin", cat=small))

    code, printed, [case] = run_verify(
        tmp_path, synthetic("4M"), "--device", board.serial, "--weights", "heap"
    )

    assert (code, case["status"]) == (1, "skipped")
    assert "has 1.0 MiB available" in printed
    assert "No case ran" in printed


@pytest.mark.long
def test_the_plugin_gives_each_device_its_own_worker(start_board, tmp_path):
    serials = [start_board().serial, start_board().serial]
    (tmp_path / "test_own.py").write_text(f"""
import pytest

@pytest.mark.parametrize("round", range(3))
def test_worker(sdkgen_device, worker_id, round):
    with open("workers", "a") as log:
        print(sdkgen_device, worker_id, file=log)

def test_model(verify_model):
    verify_model({str(synthetic("4M"))!r})
""")
    options = [*(f"--sdkgen-device={serial}" for serial in serials), "--sdkgen-html=report.html"]

    subprocess.run([sys.executable, "-m", "pytest", *options], cwd=tmp_path, check=True)

    pairs = {tuple(line.split()) for line in (tmp_path / "workers").read_text().splitlines()}
    assert sorted(device for device, _ in pairs) == sorted(serials)
    assert len({worker for _, worker in pairs}) == 2
    assert all(serial in (tmp_path / "report.html").read_text() for serial in serials)


@pytest.mark.long
def test_minilm_passes_on_an_arm64_board_under_qemu(start_board, tmp_path):
    options = stand_ins(tmp_path / "bin", **arm_board.COMMANDS)
    options["binds"] |= arm_board.arm_binds()
    board = start_board(**options)

    code, printed, [case] = run_verify(tmp_path, minilm(), "--device", board.serial, "--runs", "1")

    assert code == 0, printed
    assert case["outputs"][0]["name"] == "last_hidden_state"
