"""The body of scripts/with-device. It runs twice: outside the namespaces, then as their init."""

import os
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

from sdkgen.cache import cache_root
from sdkgen.errors import MissingToolError, SdkgenError
from tests.rigs.adb.board import Board
from tests.rigs.adb.network import adopt_new_network, unshare_command
from tests.rigs.adb.tools import adb_tools
from tests.rigs.android.phone import phone_binds, stand_in_phone
from tests.rigs.android.tools import android_tools
from tests.rigs.prefetch import prefetch, prefetch_for_device_tests, prefetch_for_verify

_INSIDE = "--inside-namespace"
_ANDROID = "--android"
_OUTSIDE_ADB_SETTINGS = (
    "ADB_SERVER_SOCKET",
    "ANDROID_ADB_SERVER_ADDRESS",
    "ANDROID_ADB_SERVER_PORT",
    "SDKGEN_ADB",
)


def main(arguments: list[str]) -> int:
    try:
        if arguments[0] == _INSIDE:
            folder, working_folder, *command = arguments[1:]
            return _run_beside_board(Path(folder), working_folder, command)
        return _enter_namespaces(arguments[0], arguments[1:])
    except SdkgenError as error:
        print(error, file=sys.stderr)
        return error.exit_code


def _enter_namespaces(working_folder: str, command: list[str]) -> int:
    adb_tools()
    prefetch_for_verify()
    if command[0] == _ANDROID:
        phone_binds()
    # Other commands should not wait for the tests' models and tools.
    if any("tests/adb" in word for word in command):
        prefetch()
    elif any("pytest" in word for word in command):
        prefetch_for_device_tests()
    with tempfile.TemporaryDirectory(prefix="board-", dir=cache_root()) as folder:
        _require_real_disk(folder)
        init = [sys.executable, "-m", __spec__.name, _INSIDE, folder, working_folder, *command]
        with subprocess.Popen([*unshare_command(), *init]) as namespaces:
            _leave_interrupts_to_command()
            for number in (signal.SIGTERM, signal.SIGHUP):
                signal.signal(number, lambda *_: namespaces.kill())
            return _as_shell_reports(namespaces.wait())


def _require_real_disk(folder: str) -> None:
    if subprocess.check_output(["stat", "-f", "-c", "%T", folder], text=True).strip() == "tmpfs":
        raise MissingToolError(
            f"{cache_root()} is on tmpfs, where mapped files count as private memory. "
            "Set SDKGEN_CACHE to a folder on a disk."
        )


def _run_beside_board(folder: Path, working_folder: str, command: list[str]) -> int:
    _leave_interrupts_to_command()
    # unshare blocks or ignores SIGTERM, which the command must not inherit.
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_SETMASK, [])
    adopt_new_network()
    is_android = command[0] == _ANDROID
    command = command[is_android:]
    with stand_in_phone(folder) if is_android else Board(folder) as board:
        env = {name: text for name, text in os.environ.items() if name not in _OUTSIDE_ADB_SETTINGS}
        env |= {"ANDROID_SERIAL": board.serial, "SDKGEN_RIG_DATA": str(board.data), "ADB_USB": "0"}
        env |= android_tools().env if is_android else {}
        try:
            child = subprocess.Popen(command, env=env, cwd=working_folder)
        except OSError as error:
            print(f"Cannot run {command[0]}: {error.strerror}", file=sys.stderr)
            return 127
        # As init, this process must also reap the orphans.
        while (ended := os.wait())[0] != child.pid:
            pass
        return _as_shell_reports(os.waitstatus_to_exitcode(ended[1]))


def _leave_interrupts_to_command() -> None:
    # The terminal sends Ctrl-C to the command too. Unlike SIG_IGN, a handler is not inherited.
    signal.signal(signal.SIGINT, lambda *_: None)


def _as_shell_reports(code: int) -> int:
    return code if code >= 0 else 128 - code


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
