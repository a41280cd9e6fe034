"""What a program or shared library shows to the loader."""

import re
from pathlib import Path

from tests.rigs.native.programs import run


def exported_symbols(library: Path) -> list[str]:
    return run(["nm", "--dynamic", "--defined-only", "--just-symbols", library]).split()


def load_alignments(library: Path) -> set[int]:
    listing = run(["readelf", "--program-headers", "--wide", library])
    return {int(value, 16) for value in re.findall(r"LOAD .* (0x\w+)$", listing, re.MULTILINE)}


def elf_files(folder: Path) -> list[Path]:
    def is_elf(path: Path) -> bool:
        with path.open("rb") as file:
            return file.read(4) == b"\x7fELF"

    plain_files = (path for path in folder.rglob("*") if path.is_file() and not path.is_symlink())
    return sorted(filter(is_elf, plain_files))


def needed_libraries(path: Path) -> list[str]:
    """The file names that the loader must find for a program or library of any processor."""
    return re.findall(r"\(NEEDED\).*\[(.*)\]", run(["readelf", "--dynamic", "--wide", path]))
