"""Debian packages of any suite and architecture, unpacked into the cache and never installed."""

import os
import platform
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from sdkgen.cache import cached_folder, digest
from sdkgen.console import notice
from sdkgen.errors import MissingToolError

_KEYRING = "/usr/share/keyrings/debian-archive-keyring.gpg"


def extract(
    suite: str, packages: Sequence[str], arch: str = "amd64", *, dependencies: bool = False
) -> Path:
    """One root folder that holds `packages`, with all they depend on if `dependencies` is set.

    Absolute symlinks are repointed into the folder. Needs no root, and no network once cached.
    """

    def fill(root: Path) -> None:
        notice(f"Fetching {', '.join(packages)} from Debian {suite} ({arch})")
        with tempfile.TemporaryDirectory(dir=root.parent) as state:
            for archive in _download(Path(state), suite, packages, arch, dependencies):
                _run("dpkg-deb", "--extract", archive, root)
        _repoint_absolute_links(root)

    key = digest(*sorted(packages), str(dependencies))
    return cached_folder(f"debian/{suite}-{arch}-{key}", fill)


def extract_sources(suite: str, packages: Mapping[str, str]) -> Path:
    """A folder that holds each source package, patched by Debian, in the subfolder given for it."""

    def fill(root: Path) -> None:
        notice(f"Fetching the sources of {', '.join(packages)} from Debian {suite}")
        with tempfile.TemporaryDirectory(dir=root.parent) as state:
            apt = _private_apt(Path(state), "deb-src", suite, "amd64")
            _run(*apt, "source", "--download-only", *packages, cwd=Path(state))
            for name, subfolder in packages.items():
                [description] = Path(state).glob(f"{name}_*.dsc")
                # apt has checked the files against the archive's signed index.
                _run("dpkg-source", "--no-check", "--no-copy", "-x", description, root / subfolder)

    key = digest(*packages, *packages.values())
    return cached_folder(f"debian/{suite}-source-{key}", fill)


def _download(
    state: Path, suite: str, packages: Sequence[str], arch: str, dependencies: bool
) -> list[Path]:
    apt, archives = _private_apt(state, "deb", suite, arch), state / "archives"
    if dependencies:
        _run(*apt, "install", "--download-only", *packages)
    else:
        _run(*apt, "download", *packages, cwd=archives)
    return sorted(archives.glob("*.deb"))


def _private_apt(state: Path, kind: str, suite: str, arch: str) -> tuple[str | Path, ...]:
    """An apt-get command that knows only `suite`, and keeps all its files in `state`."""
    archives = state / "archives"
    for folder in (archives / "partial", state / "lists/partial", state / "empty"):
        folder.mkdir(parents=True)
    (state / "status").touch()
    (state / "sources.list").write_text(
        f"{kind} [arch={arch} signed-by={_KEYRING}] {_mirror()} {suite} main\n"
    )
    # The system's other settings, such as its proxy, still apply. Its hooks must not.
    (state / "apt.conf").write_text(f"""
        Dir::State "{state}";
        Dir::State::Lists "{state}/lists";
        Dir::State::status "{state}/status";
        Dir::Cache "{state}";
        Dir::Cache::Archives "{archives}";
        Dir::Etc::SourceList "{state}/sources.list";
        Dir::Etc::SourceParts "{state}/empty";
        Dir::Etc::Preferences "{state}/empty/preferences";
        Dir::Etc::PreferencesParts "{state}/empty";
        #clear APT::Architectures;
        #clear APT::Default-Release;
        #clear APT::Update;
        #clear Acquire::IndexTargets::deb::DEP-11;
        APT::Architecture "{arch}";
        APT::Architectures {{ "{arch}"; }};
        APT::Install-Recommends "false";
        Acquire::Languages "none";
        Acquire::Retries "3";
    """)
    apt = ("apt-get", "--config-file", state / "apt.conf", "--quiet", "--yes")
    _run(*apt, "update", "--error-on=any")
    return apt


def _mirror() -> str:
    """The address from which the system gets its own suite."""
    own_suites = {platform.freedesktop_os_release().get("VERSION_CODENAME"), "stable", "oldstable"}
    targets = _run(
        "apt-get", "indextargets", "--no-release-info", "--format", "$(RELEASE) $(REPO_URI)"
    )
    for line in targets.splitlines():
        suite, _, address = line.partition(" ")
        if suite in own_suites:
            return address
    raise MissingToolError("apt's sources name no Debian mirror. Add one for this system's suite.")


def _repoint_absolute_links(root: Path) -> None:
    for link in [path for path in root.rglob("*") if path.is_symlink()]:
        target = link.readlink()
        if target.is_absolute():
            link.unlink()
            link.symlink_to(os.path.relpath(root / target.relative_to("/"), link.parent))


def _run(*argv: str | Path, cwd: Path | None = None) -> str:
    try:
        result = subprocess.run(argv, cwd=cwd, capture_output=True, text=True, check=False)
    except FileNotFoundError:
        raise MissingToolError(
            f"{argv[0]} is missing. On Debian 12, run scripts/install-system-packages."
        ) from None
    if result.returncode:
        command = " ".join(map(str, argv))
        raise MissingToolError(f"`{command}` failed:\n{result.stdout}{result.stderr}")
    return result.stdout
