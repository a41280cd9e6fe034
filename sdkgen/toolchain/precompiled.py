"""Precompiles the system headers that units share. Parsing them is half of a unit's time."""

import re
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from sdkgen.errors import MissingToolError
from sdkgen.toolchain.process import run_tool

_SYSTEM_INCLUDE = re.compile(r"^#\s*(?:include|import)\s+(<[^>]+>)", re.MULTILINE)
_LANGUAGES = {".cpp": "c++-header", ".mm": "objective-c++-header"}
# Precompiling a header takes about as long as parsing it three times.
_FEWEST_UNITS = 4


@contextmanager
def precompiled_headers(
    command: Sequence[str], is_clang: bool, suffix: str, units: Iterable[str]
) -> Iterator[list[str]]:
    """Yields the flags that use the precompiled headers, or no flags if there are none.

    `command` is the compiler with the units' flags. Each of `units` is the text of a unit and of
    its own headers. The result is not cached, because it is large and any update of the system's
    headers would make it stale.
    """
    uses = Counter(name for text in units for name in set(_SYSTEM_INCLUDE.findall(text)))
    shared = sorted(name for name, count in uses.items() if count >= _FEWEST_UNITS)
    if not shared or suffix not in _LANGUAGES:
        yield []
        return
    with tempfile.TemporaryDirectory() as folder:
        header = Path(folder, "shared.h")
        # The sources also name headers of other platforms.
        header.write_text(
            "".join(f"#if __has_include({n})\n#include {n}\n#endif\n" for n in shared)
        )
        options = ["-fpch-instantiate-templates"] if is_clang else []
        try:
            run_tool([*command, *options, "-x", _LANGUAGES[suffix], header, "-o", f"{header}.gch"])
            flags = ["-include", str(header)]
        except MissingToolError:
            flags = []
        yield flags
