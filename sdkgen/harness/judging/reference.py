"""The outputs of onnxruntime in Python, which an SDK's must equal."""

import ctypes
import math
import shutil
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime

from sdkgen.cache import cache_root
from sdkgen.errors import BadInputError
from sdkgen.harness.protocol.value_file import Value, tensor_bytes, tensor_from_bytes
from sdkgen.model.spec import ModelSpec, Port, TensorType
from sdkgen.model.weight_files import find_weight_file
from sdkgen.schema.element_types import BY_CODE, ElementType

_FATAL = 4


class Reference:
    def __init__(self, model: Path, spec: ModelSpec, weights: str | None = None) -> None:
        """`weights` is the mode of an SDK whose settings to follow."""
        self._model, self._spec = model, spec
        options = onnxruntime.SessionOptions()
        options.log_severity_level = _FATAL
        # So few runs do not repay packing.
        if weights in (None, "mapped"):
            options.add_session_config_entry("session.disable_prepacking", "1")
        disabled = ["NchwcTransformer"] if weights == "mapped" else []
        # onnxruntime's errors share no base class.
        try:
            with _plain_folder(model, spec) as path:
                self._session = onnxruntime.InferenceSession(
                    path, options, ["CPUExecutionProvider"], disabled_optimizers=disabled
                )
        except Exception as error:
            raise BadInputError(f"ONNX Runtime cannot load '{model}': {error}") from None

    def run(self, inputs: Mapping[str, Value]) -> dict[str, Value]:
        names = [port.name for port in self._spec.outputs]
        try:
            ports = [port for port in self._spec.inputs if inputs.get(port.name) is not None]
            feeds = {port.name: _feed(inputs[port.name], port) for port in ports}
            if any(map(_element_beyond_numpy, self._spec.outputs)):
                values = self._session.run_with_ort_values(
                    names, {n: _ort_value(v) for n, v in feeds.items()}
                )
                return dict(zip(names, map(_array_of, values), strict=True))
            return dict(zip(names, self._session.run(names, feeds), strict=True))
        except Exception as error:
            raise BadInputError(
                f"ONNX Runtime cannot run '{self._model}' with these inputs: {str(error).strip()}\n"
                "Give valid ones with --data, or sizes with --dim."
            ) from None


@contextmanager
def _plain_folder(model: Path, spec: ModelSpec) -> Iterator[Path]:
    """The model at a path from which ONNX Runtime takes its weights: it refuses symbolic links."""
    files = {name: find_weight_file(model, name) for name in spec.weight_files}
    if not any(path.is_symlink() for path in (model, *files.values())) or not files:
        yield model
        return
    cache_root().mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=cache_root()) as temporary:
        for name, path in {model.name: model, **files}.items():
            Path(temporary, name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, Path(temporary, name))
        yield Path(temporary, model.name)


def _element_beyond_numpy(port: Port) -> ElementType | None:
    if not isinstance(port.type, TensorType):
        return None
    element = port.type.element
    return element if element.kind == "Bits" or element.name == "bfloat16" else None


def _feed(value: Any, port: Port) -> Any:
    element = _element_beyond_numpy(port)
    if element is None:
        return value
    feed = onnxruntime.OrtValue.ortvalue_from_shape_and_type(list(value.shape), element.code)
    data = tensor_bytes(value, element)
    if data:
        ctypes.memmove(feed.data_ptr(), data, len(data))
    return feed


def _ort_value(feed: Any) -> Any:
    is_array = isinstance(feed, np.ndarray)
    return onnxruntime.OrtValue.ortvalue_from_numpy(np.array(feed, order="C")) if is_array else feed


def _array_of(value: Any) -> Value:
    element, shape = BY_CODE[value.element_type()], value.shape()
    size = element.byte_count(math.prod(shape))
    return tensor_from_bytes(
        ctypes.string_at(value.data_ptr(), size) if size else b"", element, shape
    )
