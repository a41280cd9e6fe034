"""Stand-ins for the RSA and TLS greetings of a phone, which the rig's adbd is built without."""

import base64
import os
import socket
import struct

from adb_shell.adb_message import AdbMessage
from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric import padding, rsa, utils
from cryptography.hazmat.primitives.hashes import SHA1

_TOKEN, _SIGNATURE, _PUBLIC_KEY = 1, 2, 3
_HEADER = struct.Struct("<4s5I")


class FakeRsaAuth:
    """A relay's greeting. It checks real signatures, and its owner accepts or ignores prompts."""

    def __init__(self, *, accept_prompt: bool) -> None:
        self.accept_prompt = accept_prompt
        self.prompts = 0
        self._trusted: list[rsa.RSAPublicKey] = []

    def trust(self, adb_public_key: bytes) -> None:
        fields = struct.unpack("<LL256s256sL", base64.b64decode(adb_public_key.split()[0]))
        modulus = int.from_bytes(fields[2], "little")
        self._trusted.append(rsa.RSAPublicNumbers(fields[4], modulus).public_key())

    def __call__(self, client: socket.socket) -> bytes | None:
        greeting = _read_packet(client)
        while True:
            token = os.urandom(20)
            client.sendall(AdbMessage(b"AUTH", _TOKEN, 0, token).pack() + token)
            reply = _read_packet(client)
            kind, payload = _HEADER.unpack_from(reply)[1], reply[_HEADER.size :]
            if kind == _SIGNATURE and any(_signed(key, token, payload) for key in self._trusted):
                return greeting
            if kind == _PUBLIC_KEY:
                self.prompts += 1
                if not self.accept_prompt:
                    client.recv(1)
                    return None
                self.trust(payload)
                return greeting


def demand_tls(client: socket.socket) -> None:
    """A relay's greeting, as from Android 11's wireless debugging."""
    _read_packet(client)
    inverted = int.from_bytes(b"STLS", "little") ^ 0xFFFFFFFF
    client.sendall(_HEADER.pack(b"STLS", 0x01000000, 0, 0, 0, inverted))


def _read_packet(client: socket.socket) -> bytes:
    header = client.recv(_HEADER.size, socket.MSG_WAITALL)
    if len(header) < _HEADER.size:
        raise ConnectionResetError
    return header + client.recv(_HEADER.unpack(header)[3], socket.MSG_WAITALL)


def _signed(key: rsa.RSAPublicKey, token: bytes, signature: bytes) -> bool:
    try:
        key.verify(signature, token, padding.PKCS1v15(), utils.Prehashed(SHA1()))
    except InvalidSignature:
        return False
    return True
