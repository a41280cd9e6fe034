"""A running command, over adb's shell protocol v2: separate streams and a real exit code."""

import struct
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from sdkgen.devices.backends.base import Backend, Stream
from sdkgen.devices.errors import (
    CallInterruptedError,
    DeviceLostError,
    DeviceTimeoutError,
    failure,
)
from sdkgen.devices.scripts import supervised
from sdkgen.errors import BadInputError
from sdkgen.sizes import MIB
from sdkgen.timeouts import MAX_SECONDS

# How long a transfer may make no progress.
IDLE_SECONDS = 30.0

_HEADER = struct.Struct("<BI")
_STDIN, _STDOUT, _STDERR, _EXIT, _CLOSE_STDIN = range(5)
# The adb server takes a request's length as four hexadecimal digits.
_MAX_REQUEST = 0xFFFF
# Only the end of an endless output is kept.
_MAX_OUTPUT = 64 * MIB

_OnStdout = Callable[[bytes], object] | None


@dataclass(frozen=True)
class ShellResult:
    exit_code: int
    """128 plus the signal's number for a command that was killed."""
    stdout: str
    stderr: str

    def check(self, serial: str, action: str) -> str:
        """The output of a command that succeeded. `action` completes "Cannot ..." otherwise."""
        if self.exit_code:
            raise failure(serial, action, self.stderr.strip() or f"exit code {self.exit_code}")
        return self.stdout


class Process:
    def __init__(self, stream: Stream, serial: str) -> None:
        self._stream = stream
        self._serial = serial
        self._packets = bytearray()
        self._stdout = bytearray()
        self._stderr = bytearray()
        self._exit_code: int | None = None

    @property
    def output(self) -> tuple[str, str]:
        return self._stdout.decode(errors="replace"), self._stderr.decode(errors="replace")

    def write(self, data: bytes) -> None:
        self._stream.write(_HEADER.pack(_STDIN, len(data)) + data, IDLE_SECONDS)

    def close_stdin(self) -> None:
        self._stream.write(_HEADER.pack(_CLOSE_STDIN, 0), IDLE_SECONDS)

    def has_reply(self) -> bool:
        return self._exit_code is not None or self._stream.has_reply()

    def read_line(self, timeout: float) -> str:
        """The next line of stdout, or an empty one once the command has ended."""
        deadline = time.monotonic() + timeout
        while b"\n" not in self._stdout and self._exit_code is None:
            self._receive(deadline)
        line, _, self._stdout = self._stdout.partition(b"\n")
        return line.decode(errors="replace")

    def copy_stdout(self, write: Callable[[bytearray], object]) -> None:
        while self._exit_code is None:
            self._receive(time.monotonic() + IDLE_SECONDS)
            write(self._stdout)
            self._stdout.clear()

    def wait(self, timeout: float, on_stdout: _OnStdout = None) -> ShellResult:
        deadline = time.monotonic() + timeout
        while self._exit_code is None:
            self._receive(deadline, on_stdout)
        return ShellResult(self._exit_code, *self.output)

    def _receive(self, deadline: float, on_stdout: _OnStdout = None) -> None:
        if (remaining := deadline - time.monotonic()) <= 0:
            raise DeviceTimeoutError.of(self._serial)
        if not (data := self._stream.read(remaining)):
            raise DeviceLostError.of(self._serial)
        self._packets += data
        while len(self._packets) >= _HEADER.size:
            kind, size = _HEADER.unpack_from(self._packets)
            if len(self._packets) < (end := _HEADER.size + size):
                break
            payload = self._packets[_HEADER.size : end]
            del self._packets[:end]
            if kind == _EXIT:
                self._exit_code = payload[0]
            elif kind in (_STDOUT, _STDERR):
                output = self._stdout if kind == _STDOUT else self._stderr
                output += payload
                del output[:-_MAX_OUTPUT]
                if on_stdout and kind == _STDOUT:
                    on_stdout(bytes(payload))


@contextmanager
def start(backend: Backend, script: str, timeout: float = MAX_SECONDS) -> Iterator[Process]:
    """Runs `script` until the block ends, or the device itself finds `timeout` exceeded."""
    service = b"shell,v2,raw:" + supervised(script, timeout).encode(errors="surrogateescape")
    if len(service) > _MAX_REQUEST:
        raise BadInputError(
            f"A device command of {len(service)} bytes exceeds adb's limit of {_MAX_REQUEST}. "
            "Pass long arguments in a file."
        )
    with backend.open(service) as stream:
        process = Process(stream, backend.serial)
        try:
            yield process
        except CallInterruptedError as error:
            error.stdout, error.stderr = process.output
            raise
