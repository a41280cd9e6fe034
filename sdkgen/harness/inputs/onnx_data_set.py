"""ONNX's own layout for a sample: input_0.pb, output_0.pb and so on, in one folder."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import onnx
from onnx import numpy_helper

from sdkgen.errors import BadInputError
from sdkgen.model.spec import MapType, ModelSpec, OptionalType, Port, SequenceType, TensorType

_NAME = re.compile(r"(input|output)_(0|[1-9][0-9]*)\.pb")
_FORMATS: dict[type, tuple[Any, Any]] = {
    TensorType: (onnx.TensorProto, numpy_helper.to_array),
    SequenceType: (onnx.SequenceProto, numpy_helper.to_list),
    MapType: (onnx.MapProto, numpy_helper.to_dict),
    OptionalType: (onnx.OptionalProto, numpy_helper.to_optional),
}


def read_test_data_set(
    files: Sequence[Path], spec: ModelSpec
) -> tuple[dict[str, Any], dict[str, Any]]:
    """The inputs and the outputs. Every one of the files must be one of them."""
    # The files are numbered over the inputs that have no default.
    ports = {"input": [p for p in spec.inputs if not p.has_default], "output": spec.outputs}
    numbered: dict[str, dict[Port, Any]] = {role: {} for role in ports}
    for file in files:
        found = _NAME.fullmatch(file.name)
        if not found or int(found[2]) >= len(ports[found[1]]):
            wanted = " and ".join(_names(role, len(some)) for role, some in ports.items() if some)
            raise BadInputError(
                f"{file} is no input or output of the model, whose files are {wanted}. "
                "Rename or remove it."
            )
        port = ports[found[1]][int(found[2])]
        numbered[found[1]][port] = _FORMATS[type(port.type)][0].FromString(file.read_bytes())
    return _values(numbered["input"], ports["input"]), _values(numbered["output"], spec.outputs)


def _names(role: str, count: int) -> str:
    return f"{role}_0.pb" + (f" to {role}_{count - 1}.pb" if count > 1 else "")


def _values(protos: dict[Port, Any], ports: Sequence[Port]) -> dict[str, Any]:
    """By the names inside the files if all are the model's, and otherwise by their numbers."""
    own = {proto.name for proto in protos.values()}
    are_named = len(own) == len(protos) and own <= {port.name for port in ports}
    return {
        proto.name if are_named else port.name: _FORMATS[type(port.type)][1](proto)
        for port, proto in protos.items()
    }
