"""The ways in which a case fails, and which of them a runner's end was."""

import re
from dataclasses import dataclass
from enum import StrEnum


class Failure(StrEnum):
    MISMATCH = "mismatch"
    UNCHECKED = "unchecked"
    MEMORY_GROWTH = "memory-growth"
    BUDGET = "budget"
    REGRESSION = "regression"
    EXCEPTION = "exception"
    NATIVE_CRASH = "native-crash"
    MEMORY_KILL = "memory-kill"
    KILLED = "killed"
    TIMEOUT = "timeout"
    EXIT = "exit"
    DEVICE_LOST = "device-lost"
    DEVICE_UNUSABLE = "device-unusable"

    @property
    def blames_device(self) -> bool:
        """Whether it says nothing about the model."""
        return self in (Failure.DEVICE_LOST, Failure.DEVICE_UNUSABLE)


SIGNALLED = 128
KILLED = SIGNALLED + 9
# Python's own table is this computer's. These are Linux's numbers, and macOS has SIGBUS at 10.
_CRASHES = {
    4: "SIGILL",
    5: "SIGTRAP",
    6: "SIGABRT",
    7: "SIGBUS",
    8: "SIGFPE",
    10: "SIGBUS",
    11: "SIGSEGV",
    31: "SIGSYS",
}
_KILLS = {1: "SIGHUP", 2: "SIGINT", 9: "SIGKILL", 13: "SIGPIPE", 15: "SIGTERM"}
_QUOTED_LOG = 500
VMSTAT = "/proc/vmstat"


@dataclass(frozen=True)
class Ended:
    exit_code: int | None
    """None after a timeout. Death by a signal is 128 and its number, as in a shell."""
    log: str
    out_of_memory: bool = False
    """Whether the system reported killing for memory meanwhile."""
    system_log: str = ""
    """Worth reading only after a failure."""
    notes: tuple[str, ...] = ()


def memory_kills(vmstat: str) -> int:
    """How many processes the kernel has killed for memory. It counts them since Linux 4.13."""
    found = re.search(r"^oom_kill (\d+)", vmstat, re.MULTILINE)
    return int(found[1]) if found else 0


def death(ended: Ended, timeout: float) -> tuple[Failure, str]:
    """The kind and description of an end that the runner did not choose."""
    if ended.exit_code is None:
        return Failure.TIMEOUT, f"The runner did not finish within {timeout:g} s. Raise --timeout."
    if ended.exit_code == KILLED and ended.out_of_memory:
        return Failure.MEMORY_KILL, (
            "The system killed the runner for lack of memory. "
            "Try --weights mapped, smaller inputs or a smaller model."
        )
    number = ended.exit_code - SIGNALLED
    if number in _CRASHES:
        return Failure.NATIVE_CRASH, f"The runner died of signal {_CRASHES[number]} in native code."
    if number > 0:
        return Failure.KILLED, (
            f"The runner died of signal {_KILLS.get(number, number)}, "
            "and the system reported no lack of memory."
        )
    last_words = ended.log.strip()[-_QUOTED_LOG:]
    return Failure.EXIT, f"The runner ended with exit code {ended.exit_code}: {last_words}"
