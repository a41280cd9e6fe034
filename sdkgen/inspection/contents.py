"""What a model holds, whichever runtime and platform it is meant for."""

import math
from collections import Counter
from collections.abc import Container, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from onnx import TensorProto

from sdkgen.errors import BadInputError
from sdkgen.inspection.findings import Finding
from sdkgen.inspection.graph_checks import graph_findings
from sdkgen.inspection.operators import OperatorUse, domain_name, operator_uses, opsets_of
from sdkgen.model.errors import ModelFileError
from sdkgen.model.graphs import all_tensors
from sdkgen.model.ort_operators import read_operators
from sdkgen.model.outline import HEAD_SIZE, is_ort_format, open_file
from sdkgen.model.reader import read_model, spec_of
from sdkgen.model.skeleton import Skeleton, Weight, read_skeleton_leniently
from sdkgen.model.spec import Dimension, ModelSpec, TensorType
from sdkgen.schema.element_types import BY_CODE


@dataclass(frozen=True)
class WeightSizes:
    total_bytes: int
    mapped_bytes: int
    """Those that an SDK uses straight from the file."""
    unaligned_bytes: int = 0
    """Of the mapped ones."""
    bytes_by_type: Mapping[str, int] = field(default_factory=dict)


@dataclass(frozen=True)
class Contents:
    path: Path
    spec: ModelSpec | None
    """None if an SDK cannot take one of its inputs or outputs."""
    ir_version: int | None
    """None in the .ort format."""
    opsets: Mapping[str, int]
    uses: Counter[OperatorUse]
    weights: WeightSizes
    file_sizes: Mapping[str, int]
    """What an app ships, by name. A missing weight file has the size that the model needs."""
    findings: tuple[Finding, ...] = ()

    def open_sizes(self, fixed: Container[object]) -> dict[str, list[Dimension]]:
        """Each input's dimensions that can vary, apart from those with a name in `fixed`."""
        shapes = {
            port.name: (None,) if port.type.shape is None else port.type.shape
            for port in (self.spec.inputs if self.spec else ())
            if isinstance(port.type, TensorType)
        }
        return {
            name: [size for size in shape if not isinstance(size, int) and size not in fixed]
            for name, shape in shapes.items()
        }


def read_contents(path: Path) -> Contents:
    """Raises only if the model file itself cannot be read."""
    with open_file(path) as file:
        size = path.stat().st_size
        if is_ort_format(file.read(HEAD_SIZE)):
            spec = read_model(path)
            stored = read_operators(path, file)
            uses = Counter(
                OperatorUse(domain_name(d), name, version) for d, name, version in stored
            )
            return Contents(path, spec, None, {}, uses, WeightSizes(size, size), {path.name: size})
    return _onnx_contents(*read_skeleton_leniently(path), size)


def _onnx_contents(skeleton: Skeleton, problems: list[ModelFileError], size: int) -> Contents:
    findings = [_finding(problem.code.name, problem.description) for problem in problems]
    try:
        spec = spec_of(skeleton)
    except ModelFileError:
        raise
    except BadInputError as error:
        spec = None
        findings.append(_finding("UNSUPPORTED_TYPE", str(error)))
    files = {skeleton.path.name: size}
    for weight in skeleton.weights:
        if weight.location is not None:
            files[weight.location] = max(files.get(weight.location, 0), weight.offset + weight.size)
    model, uses = skeleton.proto, operator_uses(skeleton.proto)
    return Contents(
        skeleton.path,
        spec,
        model.ir_version,
        opsets_of(model.opset_import),
        uses,
        _weight_sizes(skeleton),
        files,
        (*findings, *graph_findings(skeleton, uses)),
    )


def _finding(code: str, message: str) -> Finding:
    problem, stop, fix = message.rpartition(". ")
    return Finding("error", code, problem + stop.strip(), fix)


def _weight_sizes(skeleton: Skeleton) -> WeightSizes:
    by_type: Counter[str] = Counter()
    for tensor, _ in all_tensors(skeleton.proto):
        if tensor.data_location != TensorProto.EXTERNAL:
            by_type[_type_name(tensor)] += _size_in_memory(tensor, tensor.ByteSize())
    for weight in skeleton.weights:
        by_type[_type_name(weight.tensor)] += _size_in_memory(weight.tensor, weight.size)
    mapped = [item for item in skeleton.weights if item.is_plain and item.maps_at(item.size)]
    return WeightSizes(
        by_type.total(),
        sum(weight.size for weight in mapped),
        sum(weight.size for weight in mapped if not _is_aligned(weight)),
        dict(by_type.most_common()),
    )


def _type_name(tensor: TensorProto) -> str:
    return BY_CODE[tensor.data_type].name if tensor.data_type in BY_CODE else "other"


def _size_in_memory(tensor: TensorProto, stored_size: int) -> int:
    element = BY_CODE.get(tensor.data_type)
    if element is None or element.kind == "String":
        return stored_size
    # No encoding takes less than a byte for eight, so a damaged shape cannot inflate the figure.
    return max(0, min(element.byte_count(math.prod(tensor.dims)), 8 * stored_size))


def _is_aligned(weight: Weight) -> bool:
    element = BY_CODE.get(weight.tensor.data_type)
    return element is None or weight.offset % max(1, element.bits // 8) == 0
