"""Rewrites what an x86_64 Android library imports, so that glibc loads it. Its code is kept."""

import struct
from typing import NamedTuple

_SYMBOL, _TAG = struct.Struct("<IBBH16x"), struct.Struct("<QQ")
_SECTION = struct.Struct("<II16xQQI20x")
_PLAIN_DATA, _DYNAMIC, _DYNAMIC_SYMBOLS = 1, 6, 11
_VERSION_SECTIONS = (0x6FFFFFFE, 0x6FFFFFFF)
_NEEDED = 1
_VERSION_TAGS = (0x6FFFFFF0, 0x6FFFFFFE, 0x6FFFFFFF)
_DIFFERENT_IN_GLIBC = (
    *(b"sysconf", b"sigaction", b"sigemptyset", b"sigfillset", b"pthread_sigmask"),
    *(b"sem_init", b"sem_post", b"sem_wait", b"sem_destroy"),
)


class _Section(NamedTuple):
    name: int
    kind: int
    offset: int
    size: int
    link: int

    def entries(self, layout: struct.Struct) -> range:
        return range(self.offset, self.offset + self.size, layout.size)


def for_glibc(library: bytes) -> bytes:
    """It names no other library afterwards, so the program must link all that it needs."""
    image = bytearray(library)
    [start], [count] = struct.unpack_from("<Q", image, 0x28), struct.unpack_from("<H", image, 0x3C)
    headers = range(start, start + count * _SECTION.size, _SECTION.size)
    sections = [_Section(*_SECTION.unpack_from(image, header)) for header in headers]
    by_kind = {section.kind: section for section in sections}
    symbols = by_kind[_DYNAMIC_SYMBOLS]

    _rename_imports(image, symbols, names=sections[symbols.link])
    _drop_libraries_and_versions(image, by_kind[_DYNAMIC])
    # The linker finds symbol versions by their sections, and not by their tags.
    for header, section in zip(headers, sections, strict=True):
        if section.kind in _VERSION_SECTIONS:
            struct.pack_into("<II", image, header, section.name, _PLAIN_DATA)
    return bytes(image)


def _rename_imports(image: bytearray, symbols: _Section, names: _Section) -> None:
    """A name is rewritten where it lies, so it must not grow."""
    for entry in symbols.entries(_SYMBOL):
        name, _, _, defining_section = _SYMBOL.unpack_from(image, entry)
        if defining_section:
            continue
        start = names.offset + name
        old = bytes(image[start : image.index(0, start)])
        # The NDK's libc++ differs from Debian's in its namespace.
        new = old.capitalize() if old in _DIFFERENT_IN_GLIBC else old.replace(b"6__ndk1", b"3__1")
        image[start : start + len(old)] = new.ljust(len(old), b"\0")


def _drop_libraries_and_versions(image: bytearray, dynamic: _Section) -> None:
    tags = (_TAG.unpack_from(image, entry) for entry in dynamic.entries(_TAG))
    kept = b"".join(_TAG.pack(*tag) for tag in tags if tag[0] not in (_NEEDED, *_VERSION_TAGS))
    image[dynamic.offset : dynamic.offset + dynamic.size] = kept.ljust(dynamic.size, b"\0")
