"""The backend that goes through a running adb server.

It speaks the server's few requests itself, because adbutils starts a server when none answers.
"""

import os
import select
import socket
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from sdkgen.devices.address import Address, parse_address
from sdkgen.devices.backends.base import CONNECT_SECONDS, Stream
from sdkgen.devices.errors import (
    AmbiguousDeviceError,
    DeviceLostError,
    DeviceNotFoundError,
    DeviceTimeoutError,
)
from sdkgen.devices.listing import Listing
from sdkgen.errors import BadInputError, DeviceError
from sdkgen.sizes import MIB

# The server gives a device ten seconds to answer before it replies itself.
_REPLY_SECONDS = CONNECT_SECONDS + 5
_FORGETTING_SECONDS = 3


class _RefusedError(DeviceError):
    """The server answered FAIL."""


def server_address() -> Address:
    """Where adb's own client would look."""
    host = os.environ.get("ANDROID_ADB_SERVER_ADDRESS") or "127.0.0.1"
    port = os.environ.get("ANDROID_ADB_SERVER_PORT") or "5037"
    text = os.environ.get("ADB_SERVER_SOCKET", "").removeprefix("tcp:") or f"{host}:{port}"
    try:
        return parse_address(f"127.0.0.1:{text}" if text.isdigit() else text)
    except BadInputError:
        raise BadInputError(
            f"The adb server's address {text!r} is not a TCP host and port. Correct "
            "ADB_SERVER_SOCKET, ANDROID_ADB_SERVER_ADDRESS or ANDROID_ADB_SERVER_PORT."
        ) from None


class Server:
    def __init__(self, address: Address) -> None:
        self.address = address

    def is_running(self) -> bool:
        try:
            self.query("host:version", timeout=2)
        except DeviceError:
            return False
        return True

    def devices(self) -> list[Listing]:
        lines = self.query("host:devices").splitlines()
        return [Listing(*line.split("\t", 1)) for line in lines if "\t" in line]

    def query(self, request: str, timeout: float = _REPLY_SECONDS) -> str:
        with self.request(request.encode(), timeout=timeout) as connection, self._translated():
            return _receive_text(connection)

    @contextmanager
    def request(self, *requests: bytes, timeout: float = _REPLY_SECONDS) -> Iterator[socket.socket]:
        """A connection on which the server has accepted each of `requests`."""
        with self._translated():
            connection = socket.create_connection(self.address, timeout)
        with connection:
            with self._translated():
                connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                for request in requests:
                    connection.sendall(b"%04x%b" % (len(request), request))
                    if _receive(connection, 4) != b"OKAY":
                        raise _RefusedError(f"The adb server says: {_receive_text(connection)}")
            yield connection

    @contextmanager
    def _translated(self) -> Iterator[None]:
        try:
            yield
        except TimeoutError as error:
            raise DeviceTimeoutError(
                f"The adb server at {self.address} got no answer from the device, or hangs. "
                "Connect the device again, or run `adb kill-server`."
            ) from error
        except (OSError, ValueError) as error:
            raise DeviceLostError(
                f"No adb server answers at {self.address}. Run `adb start-server`."
            ) from error


class ServerBackend:
    name = "server"

    def __init__(self, server: Server, serial: str, address: Address | None) -> None:
        self.serial = serial
        self._server = server
        self._address = address

    def connect(self) -> None:
        listing = self._listing()
        if self._address and _is_dropped(listing):
            listing = self._dial(forget_first=listing is not None)
        if listing is None:
            known = ", ".join(device.serial for device in self._server.devices()) or "none"
            raise DeviceNotFoundError(
                f"No device has the serial {self.serial!r}. Attached: {known}. "
                "Check its cable, and that USB debugging is on."
            )
        if problem := listing.problem:
            raise problem

    @contextmanager
    def open(self, service: bytes) -> Iterator[Stream]:
        self.connect()
        try:
            with self._server.request(f"host:transport:{self.serial}".encode(), service) as link:
                yield _SocketStream(link, self.serial)
        except _RefusedError as error:
            raise DeviceLostError(f"{DeviceLostError.of(self.serial)} {error}") from error

    def close(self) -> None:
        """The server keeps the device, for its other clients."""

    def _listing(self) -> Listing | None:
        matches = [device for device in self._server.devices() if device.serial == self.serial]
        if len(matches) > 1:
            raise AmbiguousDeviceError(
                f"{len(matches)} devices have the serial {self.serial}. Unplug all but one, "
                "or reach them over TCP and name them as HOST:PORT."
            )
        return matches[0] if matches else None

    def _dial(self, forget_first: bool) -> Listing:
        if forget_first:
            # Left alone, the server retries a dropped device only every ten seconds.
            with suppress(_RefusedError):
                self._server.query(f"host:disconnect:{self.serial}")
        deadline = time.monotonic() + _FORGETTING_SECONDS
        while True:
            reply = self._server.query(f"host:connect:{self.serial}")
            listing = self._listing()
            # The server forgets a device on another thread, and until then refuses to dial it.
            is_stale = reply.startswith("already connected") and _is_dropped(listing)
            if not is_stale or time.monotonic() > deadline:
                break
            time.sleep(0.02)
        if listing:
            return listing
        raise DeviceNotFoundError(
            f"Nothing answers at {self.serial} ({reply}). Check the address, and that adbd "
            "listens on TCP. Wireless debugging needs `adb pair` first."
        )


def _is_dropped(listing: Listing | None) -> bool:
    return listing is None or listing.state in ("offline", "connecting")


class _SocketStream:
    def __init__(self, connection: socket.socket, serial: str) -> None:
        self._connection = connection
        self._serial = serial

    def read(self, timeout: float) -> bytes:
        self._connection.settimeout(timeout)
        try:
            return self._connection.recv(MIB)
        except TimeoutError as error:
            raise DeviceTimeoutError.of(self._serial) from error
        except OSError:
            return b""

    def write(self, data: bytes, timeout: float) -> None:
        self._connection.settimeout(timeout)
        try:
            self._connection.sendall(data)
        except TimeoutError as error:
            raise DeviceTimeoutError.of(self._serial) from error
        except OSError:
            pass  # The next read tells why the stream was closed.

    def has_reply(self) -> bool:
        return bool(select.select([self._connection], [], [], 0)[0])


def _receive(connection: socket.socket, size: int) -> bytes:
    data = b""
    while len(data) < size:
        if not (more := connection.recv(size - len(data))):
            raise ConnectionResetError
        data += more
    return data


def _receive_text(connection: socket.socket) -> str:
    return _receive(connection, int(_receive(connection, 4), 16)).decode(errors="replace")
