"""A workspace on a device that adb reaches."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from sdkgen.devices import CommandFailedError, DeviceInfo, DeviceTimeoutError, Workspace
from sdkgen.errors import MissingToolError
from sdkgen.harness.failure import VMSTAT, Ended, memory_kills
from sdkgen.harness.sites.base import OnOutput, Site
from sdkgen.toolchain.machine import Machine, linux_board

_HOUSEKEEPING_SECONDS = 60
# adbd's children are nearly immune, so the kernel would kill the owner's apps instead.
_AS_FIRST_VICTIM = ("sh", "-c", 'echo 1000 2>/dev/null >/proc/self/oom_score_adj; exec "$@"', "sh")


class DeviceSite(Site):
    """A Linux board."""

    def __init__(self, workspace: Workspace, info: DeviceInfo, scratch: Path) -> None:
        self.workspace = workspace
        self.device = workspace.device
        self.machine = self._machine_of(info)
        self.scratch = scratch
        self.path = workspace.path
        self.model = info.model
        self.available_memory = info.memory_available_bytes

    def _machine_of(self, info: DeviceInfo) -> Machine:
        return linux_board(info.abi)

    def ask(self, *argv: str) -> str:
        """What a short command printed, which is nothing if the device lacks or refuses it."""
        result = self.device.shell(argv, timeout=_HOUSEKEEPING_SECONDS)
        return "" if result.exit_code else result.stdout

    def put(self, local: Path, name: str) -> None:
        self.workspace.put(local, name)

    def read(self, name: str) -> bytes | None:
        try:
            self.device.pull(f"{self.path}/{name}", self.scratch / "pulled")
        except CommandFailedError:
            return None
        return (self.scratch / "pulled").read_bytes()

    def run(
        self,
        argv: Sequence[str],
        env: Mapping[str, str],
        timeout: float,
        on_output: OnOutput = None,
    ) -> Ended:
        return self.watch([*_AS_FIRST_VICTIM, *argv], env, timeout, on_output)

    def watch(
        self,
        argv: Sequence[str],
        env: Mapping[str, str],
        timeout: float,
        on_output: OnOutput = None,
    ) -> Ended:
        """Runs a command that is the runner or waits for it, and asks what happened meanwhile."""
        kills = memory_kills(self.ask("cat", VMSTAT))
        try:
            result = self.device.shell(
                argv, timeout=timeout, env=env, cwd=self.path, on_stdout=on_output
            )
        except DeviceTimeoutError as error:
            return Ended(None, error.stdout + error.stderr)
        starved = memory_kills(self.ask("cat", VMSTAT)) > kills
        return Ended(result.exit_code, result.stdout + result.stderr, starved)

    def java(self) -> list[str]:
        if not self.ask("sh", "-c", "command -v java"):
            raise MissingToolError(
                f"{self.device.serial} has no java on its PATH. "
                "Install one there: apt-get install default-jre-headless"
            )
        return ["java"]
