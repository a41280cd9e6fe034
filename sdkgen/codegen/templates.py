"""Finds templates: a project's own first, then sdkgen's."""

import traceback
from pathlib import Path

from jinja2 import (
    BaseLoader,
    BytecodeCache,
    ChoiceLoader,
    Environment,
    FileSystemLoader,
    PrefixLoader,
    StrictUndefined,
    TemplateNotFound,
)
from jinja2.bccache import Bucket

from sdkgen.errors import BadInputError
from sdkgen.resources import ROOT
from sdkgen.suggestions import suggestion

FOLDER = ROOT / "templates"
_NOT_OF_AN_SDK = ("project/", "report/", "runner/")


class _CompiledTemplates(BytecodeCache):
    """Compiling is most of the time of generating, so a process does it once for each template."""

    def __init__(self) -> None:
        self._buckets: dict[tuple[str, str], Bucket] = {}

    def load_bytecode(self, bucket: Bucket) -> None:
        bucket.code = self._buckets.get((bucket.key, bucket.checksum), bucket).code

    def dump_bytecode(self, bucket: Bucket) -> None:
        self._buckets[bucket.key, bucket.checksum] = bucket


_COMPILED = _CompiledTemplates()


def template_names() -> list[str]:
    """Those that a project may replace."""
    return [name for name in _names_in(FOLDER) if not name.startswith(_NOT_OF_AN_SDK)]


def check_template_name(name: str) -> str:
    if name not in (known := template_names()):
        raise BadInputError(f"sdkgen has no template {name!r}. {suggestion(name, known)}")
    return name


def environment_for(overrides: Path | None) -> Environment:
    return Environment(
        loader=_loader(overrides),
        bytecode_cache=None if overrides else _COMPILED,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )


def _loader(overrides: Path | None) -> BaseLoader:
    own = FileSystemLoader(FOLDER)
    if overrides is None:
        return own
    if not overrides.is_dir():
        raise BadInputError(f"The templates folder {overrides} does not exist. Check its path.")
    for name in _names_in(overrides):
        # A misspelled name would replace nothing, and say nothing.
        is_meant = name.endswith(".j2") or (FOLDER / f"{name}.j2").exists()
        if is_meant and not Path(name).name.startswith("_"):
            check_template_name(name)
    theirs = FileSystemLoader(overrides, encoding="utf-8-sig")
    return ChoiceLoader([theirs, own, PrefixLoader({"sdkgen": own})])


def override_error(error: Exception, overrides: Path) -> BadInputError:
    """Names the place in the project's templates, which Jinja puts into the traceback."""
    frames = traceback.extract_tb(error.__traceback__)
    places = [f"{f.filename}:{f.lineno}" for f in frames if overrides in Path(f.filename).parents]
    reason = f"there is no template {error}" if isinstance(error, TemplateNotFound) else error
    return BadInputError(f"{places[-1] if places else overrides}: {reason}. Correct the template.")


def _names_in(folder: Path) -> list[str]:
    files = filter(Path.is_file, folder.rglob("*"))
    return sorted(path.relative_to(folder).as_posix() for path in files)
