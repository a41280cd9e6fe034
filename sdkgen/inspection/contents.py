"""What a model holds, whichever runtime and platform it is meant for."""

from collections import Counter
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from sdkgen.errors import BadInputError
from sdkgen.inspection.findings import Finding
from sdkgen.inspection.graph_checks import graph_findings
from sdkgen.inspection.node_checks import NodeChecker
from sdkgen.inspection.operators import (
    OperatorUse,
    PlacedNode,
    domain_name,
    opsets_of,
    placed_nodes,
)
from sdkgen.inspection.weight_sizes import WeightSizes, weight_sizes
from sdkgen.model.errors import ModelFileError
from sdkgen.model.ort_operators import read_operators
from sdkgen.model.outline import HEAD_SIZE, is_ort_format, open_file
from sdkgen.model.reader import read_model, spec_of
from sdkgen.model.skeleton import Skeleton, read_skeleton_leniently
from sdkgen.model.spec import Dimension, ModelSpec, TensorType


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
    normalizers: Sequence[PlacedNode] = ()
    """Its StringNormalizer nodes, which may need a locale."""
    skeleton: Skeleton | None = field(default=None, repr=False, compare=False)
    """None in the .ort format."""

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
    model, uses, checker, normalizers = skeleton.proto, Counter[OperatorUse](), NodeChecker(), []
    for placed in placed_nodes(model):
        uses[placed.use] += 1
        checker.check(placed)
        if placed.use.title == "StringNormalizer":
            normalizers.append(placed)
    return Contents(
        skeleton.path,
        spec,
        model.ir_version,
        opsets_of(model.opset_import),
        uses,
        weight_sizes(skeleton),
        files,
        (*findings, *graph_findings(skeleton, uses), *checker.findings()),
        normalizers,
        skeleton,
    )


def _finding(code: str, message: str) -> Finding:
    problem, stop, fix = message.rpartition(". ")
    return Finding("error", code, problem + stop.strip(), fix)
