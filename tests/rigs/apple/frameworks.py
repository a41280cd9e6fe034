"""Stand-ins for Core Graphics, Core Video, Image I/O and UIKit, and SDKs built over them."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from pathlib import Path

from sdkgen.cache import cached_folder, digest
from sdkgen.toolchain.compiler import system_includes
from sdkgen.toolchain.sources import with_includes, write_sources
from tests.rigs.native.programs import read_sources

FOLDER = Path(__file__).parent / "stand_ins/frameworks"
SOURCES = read_sources(FOLDER / "StandIns.h", FOLDER / "StandIns.mm")
"""What a program needs to run over the stand-ins."""

Compile = Callable[[Mapping[str, str], Sequence[str]], list[Path]]


@cache
def header_flags() -> tuple[str, ...]:
    """The folder is named by its content, because compiled objects are cached by their flags."""
    paths = sorted({*FOLDER.rglob("*.h")} - {FOLDER / "StandIns.h"})
    headers = {path.relative_to(FOLDER).as_posix(): path.read_text() for path in paths}
    folder = cached_folder(
        f"frameworks/{digest(*headers.values())}", lambda empty: write_sources(empty, headers)
    )
    return tuple(system_includes([folder]))


def compile_over_stand_ins(compile_all: Compile, sources: Mapping[str, str]) -> list[Path]:
    """A unit that names none of the frameworks keeps its flags, and so shares its cached object."""
    units = {path for path in sources if path.endswith((".cpp", ".mm"))}
    seeing = {
        unit
        for unit in units
        if any("<ImageIO/" in sources[path] for path in with_includes(unit, sources))
    }

    def without(left_out: set[str]) -> dict[str, str]:
        return {path: text for path, text in sources.items() if path not in left_out}

    return compile_all(without(seeing), ()) + compile_all(without(units - seeing), header_flags())
