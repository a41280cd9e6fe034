"""The shell of an Android device, and what its system says about a run."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from sdkgen.devices import DeviceInfo
from sdkgen.devices.store import APP_PREFIX
from sdkgen.errors import DeviceError
from sdkgen.harness.failure import Ended
from sdkgen.harness.sites.adb_device import DeviceSite
from sdkgen.harness.sites.base import OnOutput
from sdkgen.toolchain.android_sdk import MIN_API_LEVEL, NDK_TARGETS
from sdkgen.toolchain.machine import Machine

_LOG_LINES = 300


class AndroidSite(DeviceSite):
    """Its machine's processor is an ABI, such as arm64-v8a."""

    def _machine_of(self, info: DeviceInfo) -> Machine:
        return android_machine(info)

    @property
    def process_name(self) -> str:
        """Also the test app's package. It finds this run's lines in a log that others share."""
        return APP_PREFIX + self.path.rpartition("/")[2]

    def java(self) -> list[str]:
        return ["app_process"]

    def watch(
        self,
        argv: Sequence[str],
        env: Mapping[str, str],
        timeout: float,
        on_output: OnOutput = None,
    ) -> Ended:
        started = self.ask("date", "+%s").strip()
        ended = super().watch(argv, env, timeout, on_output)
        filters = ("lowmemorykiller:I", "*:W")
        log = self.ask("logcat", "-d", "-v", "threadtime", "-T", f"{started}.000", *filters)
        memory_kill = rf"lowmemorykiller.*Kill(ing)? '{re.escape(self.process_name)}'"
        return replace(
            ended,
            out_of_memory=ended.out_of_memory or re.search(memory_kill, log) is not None,
            system_log=self._excerpt(log),
            notes=self._thermal_notes(),
        )

    def _excerpt(self, log: str) -> str:
        """From the runner's death, if that was logged. Other apps' lines can bury it."""
        lines = log.splitlines(keepends=True)
        name = self.process_name
        marks = (f">>> {name} <<<", f"Process: {name}, PID", f"'{name}'", name)
        # A tombstone can be longer than all the rest, and its first lines say the most.
        found = (n for mark in marks for n, line in enumerate(lines) if mark in line)
        start = max(0, min(next(found, len(lines)) - _LOG_LINES // 10, len(lines) - _LOG_LINES))
        return "".join(lines[start : start + _LOG_LINES])

    def _thermal_notes(self) -> tuple[str, ...]:
        """The service exists since Android 10."""
        found = re.search(r"Thermal Status: ([1-9])", self.ask("dumpsys", "thermalservice"))
        if found is None:
            return ()
        return (f"The device is throttled (thermal status {found[1]}), so times are suspect.",)


def android_machine(info: DeviceInfo) -> Machine:
    if (info.api_level or 0) < MIN_API_LEVEL:
        raise DeviceError(
            f"{info.serial} has API level {info.api_level}, and the SDKs need {MIN_API_LEVEL}. "
            "Use a device with Android 7 or later."
        )
    if info.abi not in NDK_TARGETS:
        raise DeviceError(
            f"ONNX Runtime has no Android build for {info.abi}, the ABI of {info.serial}. "
            f"Use one of {', '.join(NDK_TARGETS)}."
        )
    return Machine("android", info.abi)
