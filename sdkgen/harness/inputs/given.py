"""The samples that the user gives with `--data`."""

import re
import zipfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from google.protobuf.message import DecodeError

from sdkgen.errors import BadInputError
from sdkgen.harness.inputs.onnx_data_set import read_test_data_set
from sdkgen.harness.inputs.sample import MOST_SAMPLES, Sample
from sdkgen.harness.protocol.value_file import Array, Value
from sdkgen.model.spec import ModelSpec, Port, TensorType

Data = Path | Mapping[str, Any]
"""A sample, or a folder of samples."""

_ARRAY_FILES = (".npz", ".npy")
# What Windows and macOS put into folders and archives, besides names that start with a dot.
_LITTER = ("thumbs.db", "desktop.ini", "__macosx")
_OUTPUT_FILE = re.compile(r"output|expected|golden", re.IGNORECASE)
_UNREADABLE = (OSError, ValueError, TypeError, EOFError, zipfile.BadZipFile, DecodeError)
_FORMS = (
    "Give an .npz of inputs by name, a test_data_set folder with input_0.pb and output_0.pb, "
    "or a folder of either."
)


def read_samples(data: Sequence[Data], spec: ModelSpec) -> tuple[list[Sample], list[Path]]:
    """The samples, and the files among them that are none."""
    places: list[Data] = []
    strays: list[Path] = []
    for item in data:
        if isinstance(item, Path) and item.is_dir() and not _is_test_data_set(item):
            entries = visible_entries(item)
            found = list(filter(_is_sample, entries))
            if not found:
                held = f"only {', '.join(e.name for e in entries[:5])}" if entries else "nothing"
                raise BadInputError(f"{item} has no sample: it holds {held}. {_FORMS}")
            _refuse_outputs(found, spec)
            places += found
            strays += sorted({*entries} - {*found})
        else:
            places.append(item)
    if len(places) > MOST_SAMPLES:
        raise BadInputError(f"The data has {len(places)} samples. Give at most {MOST_SAMPLES}.")
    samples = []
    for number, place in enumerate(places, start=1):
        if not isinstance(place, Path):
            name = f"sample {number}" if len(places) > 1 else "the given inputs"
            samples.append(Sample(name, checked_inputs(dict(place), spec, name)))
            continue
        try:
            samples.append(_read(place, spec, strays))
        except _UNREADABLE as error:
            # numpy takes any file that it does not know for a pickle.
            why = "it is not a numpy file of plain arrays" if "pickle" in str(error) else error
            raise BadInputError(f"Cannot read the data in {place}: {why}. {_FORMS}") from None
    return samples, strays


def holds_arrays(path: Path) -> bool:
    """Whether it is a sample of tensors, or a folder with one."""
    return _is_sample(path) or (path.is_dir() and any(map(_is_sample, visible_entries(path))))


def _is_sample(path: Path) -> bool:
    return path.suffix.lower() in _ARRAY_FILES or _is_test_data_set(path)


def _refuse_outputs(samples: Sequence[Path], spec: ModelSpec) -> None:
    """An output that is also a valid input would pass for one more sample, and go uncompared."""
    names = {port.name for port in spec.outputs} - {port.name for port in spec.inputs}
    for path in samples:
        if path.is_file() and (path.stem in names or _OUTPUT_FILE.search(path.stem)):
            raise BadInputError(
                f"{path} looks like an expected output, and an {path.suffix} file can only hold "
                "inputs. Rename it, or save the sample as input_0.pb and output_0.pb."
            )


def visible_entries(folder: Path) -> list[Path]:
    """With 2 before 10."""

    def order(path: Path) -> str:
        return re.sub(r"[0-9]+", lambda number: number[0].zfill(20), path.name)

    try:
        visible = (path for path in folder.iterdir() if not path.name.startswith("."))
        return sorted((path for path in visible if path.name.lower() not in _LITTER), key=order)
    except OSError as error:
        raise BadInputError(f"Cannot read {folder}: {error.strerror}. {_FORMS}") from None


def _is_test_data_set(path: Path) -> bool:
    return path.is_dir() and any(entry.suffix.lower() == ".pb" for entry in visible_entries(path))


def _read(path: Path, spec: ModelSpec, strays: list[Path]) -> Sample:
    outputs: dict[str, Value] = {}
    if path.is_dir():
        entries = visible_entries(path)
        files = [entry for entry in entries if entry.suffix.lower() in (".pb", *_ARRAY_FILES)]
        strays += [entry for entry in entries if entry not in files]
        inputs, outputs = read_test_data_set(files, spec)
    elif isinstance(arrays := np.load(path), np.ndarray):
        inputs = {_only_input(path, spec): arrays}
    else:
        with arrays:
            inputs = dict(arrays)
    return Sample(str(path), checked_inputs(inputs, spec, str(path)), outputs, frozenset(outputs))


def _only_input(path: Path, spec: ModelSpec) -> str:
    names = [port.name for port in spec.inputs if not port.is_optional]
    if len(names) != 1:
        raise BadInputError(
            f"{path} holds one array, and the model takes {len(names)}: {', '.join(names)}. "
            "Give an .npz of them by name, as numpy.savez writes it."
        )
    return names[0]


def checked_inputs(inputs: dict[str, Any], spec: ModelSpec, origin: str) -> dict[str, Value]:
    """The inputs with the model's element types, where that loses nothing."""
    ports = {port.name: port for port in spec.inputs}
    problems = [f"there is no input {name!r}" for name in inputs if name not in ports]
    problems += [
        f"{p.name!r} is missing" for p in spec.inputs if not p.is_optional and p.name not in inputs
    ]
    if problems:
        raise BadInputError(
            f"In {origin}, {' and '.join(problems)}. The model takes {', '.join(ports)}."
        )
    return {name: _converted(value, ports[name], origin) for name, value in inputs.items()}


def _converted(value: Any, port: Port, origin: str) -> Any:
    if not isinstance(port.type, TensorType):
        return value
    array: Array = np.asarray(value)
    element = port.type.element
    if (shape := port.type.shape) and (
        len(shape) != array.ndim
        or any(isinstance(a, int) and a != b for a, b in zip(shape, array.shape, strict=True))
    ):
        raise BadInputError(
            f"In {origin}, {port.name!r} has the shape {list(array.shape)}, and the model takes "
            f"{port.type}. Save it in that shape."
        )
    if array.dtype.kind != "c" and (array.dtype.kind in "OSU") == (element.kind == "String"):
        with np.errstate(invalid="ignore"):
            converted = (array.astype(str) if array.dtype.kind == "S" else array).astype(
                element.dtype
            )
        if element.kind not in ("Signed", "Unsigned", "Bool") or np.array_equal(converted, array):
            return converted
    raise BadInputError(
        f"In {origin}, {port.name!r} holds {array.dtype} values that are not {element.name}. "
        "Save it with the model's type."
    )
