import os
import random
from contextlib import ExitStack

import pytest

from sdkgen.devices import Workspace, connect, upload
from tests.rigs.adb.board import Board
from tests.rigs.adb.network import require_private_network
from tests.rigs.adb.relay import Relay
from tests.rigs.adb.server import AdbServer
from tests.rigs.adb.tools import adb_tools
from tests.rigs.android.tools import android_tools


@pytest.fixture(autouse=True)
def rig():
    require_private_network()
    # Found before a test moves HOME, and the cache with it.
    adb_tools()


@pytest.fixture
def stack():
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def server(tmp_path, monkeypatch):
    with AdbServer(tmp_path / "server") as server:
        for name, value in server.env.items():
            monkeypatch.setenv(name, value)
        yield server


@pytest.fixture(params=["direct", "server"])
def backend(request):
    if request.param == "server":
        request.getfixturevalue("server")
    return request.param


@pytest.fixture
def start_board(tmp_path, stack):
    return lambda **options: stack.enter_context(Board(tmp_path / os.urandom(4).hex(), **options))


@pytest.fixture
def board(start_board):
    return start_board()


@pytest.fixture
def stand_in_sdk(monkeypatch):
    for name, value in android_tools().env.items():
        monkeypatch.setenv(name, value)
    return android_tools()


@pytest.fixture
def start_relay(board, stack):
    return lambda **options: stack.enter_context(Relay(board.port, **options))


@pytest.fixture
def relay(start_relay):
    return start_relay()


@pytest.fixture
def device(backend, board):
    with connect(board.serial) as device:
        assert device.backend.name == backend
        yield device


@pytest.fixture
def workspace(device):
    with Workspace(device) as workspace:
        yield workspace


@pytest.fixture
def make_file(tmp_path):
    def make(size, name="model.onnx"):
        path = tmp_path / name
        path.write_bytes(random.Random(f"{name}{size}").randbytes(size))
        return path

    return make


@pytest.fixture
def give_up_soon(monkeypatch):
    monkeypatch.setattr(upload, "RECONNECT_SECONDS", 0.3)
