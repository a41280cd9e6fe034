"""One device, whichever backend reaches it."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Self

from sdkgen.devices.backends.base import Backend
from sdkgen.devices.errors import DeviceTimeoutError
from sdkgen.devices.info import INFO_SCRIPT, DeviceInfo, parse_info
from sdkgen.devices.scripts import command_script
from sdkgen.devices.shell import ShellResult, start
from sdkgen.errors import BadInputError
from sdkgen.files import replacing
from sdkgen.timeouts import MAX_SECONDS

_HOUSEKEEPING_SECONDS = 60.0


class Device:
    """Made by `connect`. After a lost connection, the next call connects again."""

    def __init__(self, backend: Backend) -> None:
        self.backend = backend
        self.serial = backend.serial

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.backend.close()

    def info(self) -> DeviceInfo:
        return parse_info(self.serial, self.run_script(INFO_SCRIPT, "read the device's properties"))

    def shell(
        self,
        argv: Sequence[str],
        *,
        timeout: float,
        env: Mapping[str, str] | None = None,
        cwd: str | None = None,
        on_stdout: Callable[[bytes], object] | None = None,
    ) -> ShellResult:
        """Runs a program with exactly these words, and no input.

        The program and its children end when the call does, also on a timeout or Ctrl-C.
        `on_stdout` gets the output as it arrives, and the result still has all of it.
        """
        if not 0 < timeout <= MAX_SECONDS:
            raise BadInputError(f"A timeout is above 0 seconds and at most a day, not {timeout}.")
        with start(self.backend, command_script(argv, env or {}, cwd), timeout) as process:
            try:
                return process.wait(timeout, on_stdout)
            except DeviceTimeoutError as error:
                raise DeviceTimeoutError(
                    f"{argv[0]} did not finish within {timeout:g} s on {self.serial}, "
                    "and was stopped. Allow it more time."
                ) from error

    def run_script(self, script: str, action: str) -> str:
        """The output of a short script that must succeed. `action` completes "Cannot ..."."""
        with start(self.backend, script, _HOUSEKEEPING_SECONDS) as process:
            return process.wait(_HOUSEKEEPING_SECONDS).check(self.serial, action)

    def pull(self, remote: str, local: Path, *, app: str | None = None) -> None:
        """Copies one file. `local` is replaced only once all of it has arrived.

        With `app`, a debuggable package, `remote` starts in that app's own folder.
        """
        reader = ["run-as", app] if app else []
        script = command_script([*reader, "cat", "--", remote], {}, None)
        with (
            replacing(local) as [partial],
            partial.open("wb") as file,
            start(self.backend, script) as process,
        ):
            process.copy_stdout(file.write)
            process.wait(0).check(self.serial, f"read {remote}")
