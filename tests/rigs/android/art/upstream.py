"""The parts of Android 10 from which the rig is built."""

import zipfile
from collections.abc import Iterator
from pathlib import Path

from sdkgen.cache import digest
from tests.rigs.debian.fetching import extract_sources
from tests.rigs.downloads import maven

STAND_INS = Path(__file__).with_name("stand_ins")


def recipe_key(*recipe: Path) -> str:
    """Changes when the files of a recipe do, or the parts that this module names."""
    return digest(*(path.read_bytes() for path in (Path(__file__), *recipe)))


def source_tree(name: str) -> Path:
    """`name` is art or libcore. They lie side by side, as their includes expect."""
    packages = {"android-platform-art": "art", "android-platform-libcore": "libcore"}
    return extract_sources("bullseye", packages) / name


def platform_files(*prefixes: str) -> Iterator[tuple[str, bytes]]:
    """Names and contents from Robolectric's unchanged build of Android's classes and data."""
    [jar] = maven("org.robolectric:android-all:10-robolectric-5803371")
    with zipfile.ZipFile(jar) as archive:
        for name in archive.namelist():
            if name.startswith(prefixes) and not name.endswith("/"):
                yield name, archive.read(name)
