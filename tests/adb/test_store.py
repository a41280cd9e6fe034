import os
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from sdkgen.devices import Store, Workspace, connect
from sdkgen.devices.progress import Bar
from sdkgen.sizes import MIB
from tests.adb.helpers import assert_arrived, backing_file
from tests.rigs.adb.relay import Relay


def put_in_own_run(serial, board, local):
    with connect(serial) as device, Workspace(device) as workspace:
        remote = workspace.put(local, "model.onnx")
        assert_arrived(board, remote, local)
        return workspace.transfers[remote]


def test_an_unchanged_file_is_neither_sent_nor_checked_again(backend, board, relay, make_file):
    local = make_file(4 * MIB)
    assert put_in_own_run(relay.serial, board, local).sent_bytes == 4 * MIB
    before = relay.forwarded
    assert put_in_own_run(relay.serial, board, local).checksum_seconds == 0
    assert relay.forwarded - before < 20_000


def test_a_changed_local_file_is_sent(workspace, board, make_file):
    local = make_file(2 * MIB)
    workspace.put(local, "first")
    local.write_bytes(local.read_bytes()[::-1])
    assert_arrived(board, workspace.put(local, "second"), local)


def test_a_copy_altered_under_its_old_size_and_time_is_replaced(workspace, board, make_file):
    local = make_file(2 * MIB)
    copy = backing_file(board, workspace.put(local, "first"))
    status = copy.stat()
    copy.chmod(0o755)
    copy.write_bytes(local.read_bytes()[::-1])
    copy.chmod(status.st_mode)
    os.utime(copy, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert_arrived(board, workspace.put(local, "second"), local)


def test_a_touched_copy_is_checked_once_and_not_sent(workspace, board, make_file):
    local = make_file(2 * MIB)
    os.utime(backing_file(board, workspace.put(local, "first")), (1, 1))
    second = workspace.transfers[workspace.put(local, "second")]
    third = workspace.transfers[workspace.put(local, "third")]
    assert (second.sent_bytes, second.checksum_seconds > 0) == (0, True)
    assert (third.sent_bytes, third.checksum_seconds) == (0, 0)


def test_cleaning_spares_what_a_run_uses(device, board, make_file):
    store = Store(device)
    assert store.entries() == store.clean() == []
    put_in_own_run(board.serial, board, make_file(MIB, "idle"))
    used = make_file(2 * MIB, "used")
    with Workspace(device) as workspace:
        remote = workspace.put(used, "model.onnx")
        listed = {(entry.name, entry.size_bytes, entry.in_use) for entry in store.entries()}
        assert listed == {("idle", MIB, False), ("used", 2 * MIB, True)}
        assert [entry.name for entry in store.clean()] == ["idle"]
        assert_arrived(board, remote, used)
    assert [entry.name for entry in store.clean()] == ["used"]


def test_cleaning_removes_a_run_abandoned_long_ago(workspace, board, make_file):
    workspace.put(make_file(MIB), "model.onnx")
    folder = board.host_path(workspace.path)
    two_days_ago = folder.stat().st_mtime - 48 * 3600
    os.utime(folder, (two_days_ago, two_days_ago))
    assert [entry.name for entry in Store(workspace.device).clean()] == ["model.onnx"]
    assert not folder.exists()


def test_cleaning_spares_a_file_that_is_being_pushed(backend, board, relay, make_file):
    seen = []

    def clean():
        with connect(board.serial) as device:
            seen.extend([Store(device).clean(), Store(device).entries()])

    relay.after(10 * MIB, clean)
    assert put_in_own_run(relay.serial, board, make_file(16 * MIB)).sent_bytes == 16 * MIB
    assert seen[0] == []
    assert not any(entry.complete for entry in seen[1])


def test_two_runs_on_one_device_keep_their_own_files(workspace, board, make_file):
    mine = {size: make_file(size, f"mine{size}") for size in (10, MIB)}
    remotes = {size: workspace.put(local, f"file{size}") for size, local in mine.items()}
    with connect(board.serial) as device, Workspace(device) as other:
        for size in mine:
            other.put(make_file(size, "theirs"), f"file{size}")
    for size, local in mine.items():
        assert_arrived(board, remotes[size], local)


def test_two_runs_that_push_one_file_send_it_once(backend, board, relay, make_file, monkeypatch):
    local = make_file(12 * MIB)
    waiting = threading.Event()
    monkeypatch.setattr(Bar, "update", lambda _, stage, __: "Waiting" in stage and waiting.set())
    with ThreadPoolExecutor() as pool:
        second = []

        def start_second_run():
            second.append(pool.submit(put_in_own_run, board.serial, board, local))
            waiting.wait(30)

        relay.after(4 * MIB, start_second_run)
        assert put_in_own_run(relay.serial, board, local).sent_bytes == 12 * MIB
        assert second[0].result().sent_bytes == 0
    assert waiting.is_set()


def test_two_devices_are_pushed_to_at_once(backend, start_board, stack, make_file):
    both_under_way = threading.Barrier(2, timeout=30)
    runs = []
    for name in ("a", "b"):
        board = start_board()
        relay = stack.enter_context(Relay(board.port))
        relay.after(2 * MIB, both_under_way.wait)
        runs.append((relay.serial, board, make_file(8 * MIB, name)))
    with ThreadPoolExecutor() as pool:
        transfers = list(pool.map(lambda run: put_in_own_run(*run), runs))
    assert [transfer.sent_bytes for transfer in transfers] == [8 * MIB] * 2
    assert not both_under_way.broken


def test_a_board_with_dash_and_coreutils_has_a_store_too(start_board, make_file):
    board = start_board(binds={"/system/bin": Path("/usr/bin")})
    local = make_file(2 * MIB)
    assert put_in_own_run(board.serial, board, local).sent_bytes == 2 * MIB
    assert put_in_own_run(board.serial, board, local).sent_bytes == 0
    assert put_in_own_run(board.serial, board, make_file(10, "small")).sent_bytes == 10
    with connect(board.serial) as device:
        assert "coreutils" in device.shell(["stat", "--version"], timeout=30).stdout
        assert device.info().abi == "x86_64"
        assert [entry.name for entry in Store(device).clean()] == ["model.onnx"]
