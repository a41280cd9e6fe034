"""The sentences and pictures that the user gives with `--data`."""

import codecs
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from sdkgen.errors import BadInputError
from sdkgen.harness.inputs import pictures
from sdkgen.harness.inputs.given import Data, holds_arrays, visible_entries
from sdkgen.harness.inputs.sample import MOST_SAMPLES
from sdkgen.tasks.spec import Tasks

_TEXT_SUFFIXES = (".txt", ".csv", ".tsv")


@dataclass(frozen=True)
class Text:
    name: str
    text: str


@dataclass(frozen=True)
class PictureFile:
    name: str
    path: Path


@dataclass
class SortedData:
    texts: list[Text] = field(default_factory=list)
    pictures: list[PictureFile] = field(default_factory=list)
    tensors: list[Data] = field(default_factory=list)
    strays: list[Path] = field(default_factory=list)
    """The files among the pictures that are none."""


def sort_data(data: Sequence[Data], tasks: Tasks) -> SortedData:
    """Reads the files of lines and finds the pictures, as far as the model takes those."""
    found = SortedData()
    for item in data:
        if not isinstance(item, Path) or holds_arrays(item):
            found.tensors.append(item)
        elif item.is_dir():
            _add_folder(found, item, tasks)
        elif _is_picture(item):
            _require_picture_input(item, tasks)
            found.pictures.append(PictureFile(str(item), item))
        elif tasks.text:
            found.texts += read_lines(item)
        elif item.suffix.lower() in _TEXT_SUFFIXES:
            raise BadInputError(
                f"{item} is text, and the model has no tokenizer. Give it one in sdkgen.toml, "
                "as `sdkgen init FOLDER` does, or give other data."
            )
        elif tasks.pictures:
            found.pictures.append(PictureFile(str(item), item))
        else:
            found.tensors.append(item)
    if (count := len(found.texts) + len(found.pictures)) > MOST_SAMPLES:
        raise BadInputError(f"The data has {count} samples. Give at most {MOST_SAMPLES}.")
    return found


def read_lines(path: Path) -> list[Text]:
    """Without the blank ones. Windows may have saved the file, with a BOM and as UTF-16."""
    try:
        data = path.read_bytes()
        is_wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        content = data.decode("utf-16" if is_wide else "utf-8-sig")
    except OSError as error:
        raise BadInputError(f"Cannot read {path}: {error.strerror}. Check its path.") from None
    except UnicodeDecodeError:
        content = None
    if content is None or "\0" in content:
        raise BadInputError(f"{path} is not UTF-8 text. Save it so, with one sample on each line.")
    # str.splitlines would also split at characters that an editor shows inside a line.
    lines = enumerate(re.split(r"\r\n|\r|\n", content), start=1)
    texts = [Text(f"line {number} of {path}", line) for number, line in lines if line.strip()]
    if not texts:
        raise BadInputError(f"{path} has no text. Write one sample on each line.")
    return texts


def _add_folder(found: SortedData, folder: Path, tasks: Tasks) -> None:
    files = list(_files_under(folder) if tasks.pictures else visible_entries(folder))
    if any(map(_is_picture, files)):
        _require_picture_input(folder, tasks)
        found.pictures += [PictureFile(str(path), path) for path in files if _is_picture(path)]
        found.strays += [path for path in files if not _is_picture(path)]
    elif tasks.features:
        held = f"only {', '.join(path.name for path in files[:5])}" if files else "nothing"
        wanted = "a folder of JPEG or PNG files" if tasks.pictures else "a file of lines"
        raise BadInputError(f"{folder} has no sample: it holds {held}. Give {wanted}.")
    else:
        found.tensors.append(folder)


def _files_under(folder: Path) -> Iterator[Path]:
    """Data sets keep each class in a folder. A link to a folder could lead in a circle."""
    for entry in visible_entries(folder):
        if entry.is_dir() and not entry.is_symlink():
            yield from _files_under(entry)
        else:
            yield entry


def _is_picture(path: Path) -> bool:
    return path.suffix.lower() in pictures.SUFFIXES


def _require_picture_input(path: Path, tasks: Tasks) -> None:
    if not tasks.pictures:
        raise BadInputError(
            f"The data in {path} is pictures, and no input of the model takes one. Describe the "
            "input in sdkgen.toml, as `sdkgen init FOLDER` does, or give other data."
        )
