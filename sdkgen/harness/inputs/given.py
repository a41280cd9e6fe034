"""The inputs, and any expected outputs, that the user gives with `--data`."""

import zipfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from google.protobuf.message import DecodeError
from onnx import numpy_helper

from sdkgen.errors import BadInputError
from sdkgen.harness.protocol.value_file import Array, Value
from sdkgen.model.spec import MapType, ModelSpec, OptionalType, Port, SequenceType, TensorType


def read_data(path: Path, spec: ModelSpec) -> tuple[dict[str, Value], dict[str, Value] | None]:
    try:
        if path.is_dir():
            # The files are numbered over the inputs that have no default.
            ports = [port for port in spec.inputs if not port.has_default]
            inputs = _read_numbered(path, "input", ports)
            expected = _read_numbered(path, "output", spec.outputs) or None
        else:
            with np.load(path) as arrays:
                inputs, expected = dict(arrays), None
    except (OSError, ValueError, TypeError, EOFError, zipfile.BadZipFile, DecodeError) as error:
        raise BadInputError(
            f"Cannot read the data in {path}: {error}. Give an .npz of inputs by name, "
            "or a test_data_set folder with input_0.pb and output_0.pb."
        ) from None
    return checked_inputs(inputs, spec, str(path)), expected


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
    if (array.dtype.kind in "OSU") == (element.kind == "String"):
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


def _read_numbered(folder: Path, role: str, ports: Sequence[Port]) -> dict[str, Value]:
    files = {port: folder / f"{role}_{index}.pb" for index, port in enumerate(ports)}
    return {
        port.name: _parse(file.read_bytes(), port) for port, file in files.items() if file.exists()
    }


def _parse(data: bytes, port: Port) -> Any:
    match port.type:
        case TensorType():
            return numpy_helper.to_array(onnx.TensorProto.FromString(data))
        case SequenceType():
            return numpy_helper.to_list(onnx.SequenceProto.FromString(data))
        case MapType():
            return numpy_helper.to_dict(onnx.MapProto.FromString(data))
        case OptionalType():
            return numpy_helper.to_optional(onnx.OptionalProto.FromString(data))
