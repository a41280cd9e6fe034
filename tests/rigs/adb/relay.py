"""A TCP relay in front of a real adbd, which misbehaves as networks do."""

import socket
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Self

from tests.rigs.adb.network import require_private_network


class Relay:
    """Counts the bytes from host to device, and runs an action when the count passes a mark.

    `greet` may talk to each client first. It returns the bytes to pass on, or None to hang up.
    """

    def __init__(
        self,
        device_port: int,
        *,
        segment_size: int | None = None,
        greet: Callable[[socket.socket], bytes | None] = lambda client: b"",
    ) -> None:
        require_private_network()
        self.forwarded = 0
        self.connections = 0
        self._device_port = device_port
        self._greet = greet
        self._marks: list[tuple[int, Callable[[], object]]] = []
        self._sockets: list[socket.socket] = []
        self._clients: list[socket.socket] = []
        self._abandoned: set[socket.socket] = set()
        self._listener = socket.socket()
        if segment_size:
            self._listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_MAXSEG, segment_size)
        self._listener.bind(("127.0.0.1", 0))
        self._listener.listen()
        self.serial = f"127.0.0.1:{self._listener.getsockname()[1]}"

    def __enter__(self) -> Self:
        threading.Thread(target=self._accept, daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.go_away()
        for connection in (self._listener, *self._sockets):
            connection.close()

    def after(self, byte_count: int, action: Callable[[], object]) -> None:
        """Runs `action` once, when that many more bytes have passed. Nothing passes meanwhile."""
        self._marks.append((self.forwarded + byte_count, action))

    def cut(self) -> None:
        """Ends the present connections, at both ends."""
        _shut(*self._sockets)

    def cut_host_side(self) -> None:
        """Ends the present connections without the device noticing, as lost Wi-Fi does."""
        self._abandoned.update(self._sockets)
        _shut(*self._clients)

    def go_away(self) -> None:
        """Ends the present connections and refuses new ones."""
        _shut(self._listener, *self._sockets)

    def _accept(self) -> None:
        with suppress(OSError):
            while True:
                client, _ = self._listener.accept()
                self.connections += 1
                self._sockets.append(client)
                self._clients.append(client)
                threading.Thread(target=self._serve, args=[client], daemon=True).start()

    def _serve(self, client: socket.socket) -> None:
        try:
            if (opening := self._greet(client)) is None:
                return _shut(client)
            device = socket.create_connection(("127.0.0.1", self._device_port))
            self._sockets.append(device)
            for end in (client, device):
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            device.sendall(opening)
        except OSError:
            return _shut(client)
        threading.Thread(target=self._pump, args=[device, client, False], daemon=True).start()
        return self._pump(client, device, True)

    def _pump(self, source: socket.socket, sink: socket.socket, counted: bool) -> None:
        with suppress(OSError):
            while data := source.recv(1 << 16):
                sink.sendall(data)
                if counted:
                    self._count(len(data))
        if sink not in self._abandoned:
            _shut(sink)
        if counted or source not in self._abandoned:
            # Only closing resets a peer that is blocked in a write.
            source.close()

    def _count(self, size: int) -> None:
        self.forwarded += size
        for mark in [mark for mark in self._marks if mark[0] <= self.forwarded]:
            self._marks.remove(mark)
            mark[1]()


def _shut(*connections: socket.socket) -> None:
    for connection in connections:
        with suppress(OSError):
            connection.shutdown(socket.SHUT_RDWR)
