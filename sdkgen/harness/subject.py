"""The model under verification, whose graph is read once."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from sdkgen.harness.graphs.dependencies import (
    all_nodes,
    in_running_order,
    needed_for,
    reached_from,
    weight_readers,
)
from sdkgen.harness.graphs.randomness import (
    FIRST_OPSET_FOR_A_TWIN,
    RANDOM_OPERATORS,
    onnx_opset,
    random_values,
    remove_randomness,
)
from sdkgen.harness.inputs.index_ranges import index_ranges
from sdkgen.model.derived import graph_over_weights, save_derived
from sdkgen.model.ort_operators import read_operators
from sdkgen.model.outline import HEAD_SIZE, is_ort_format, open_file
from sdkgen.model.reader import read_model, spec_of
from sdkgen.model.skeleton import read_skeleton
from sdkgen.model.spec import ModelSpec


@dataclass(frozen=True)
class Subject:
    path: Path
    spec: ModelSpec
    index_ranges: Mapping[str, int]
    domains: frozenset[str]
    """Those of its operators."""
    weighted_outputs: frozenset[str]
    """Those that depend on its weights."""
    random_outputs: frozenset[str]
    has_graph: bool = True
    """False in the .ort format, from which no other model can be derived."""
    can_have_twin: bool = False


def read_subject(path: Path) -> Subject:
    with open_file(path) as file:
        if is_ort_format(file.read(HEAD_SIZE)):
            return _ort_subject(path, read_model(path), read_operators(path, file))
    skeleton = read_skeleton(path)
    model, spec = skeleton.proto, spec_of(skeleton)
    nodes, outputs = in_running_order(model.graph), frozenset(port.name for port in spec.outputs)
    return Subject(
        path,
        spec,
        index_ranges(model.graph),
        frozenset(node.domain for node in all_nodes(model)),
        outputs & reached_from(nodes, is_source=weight_readers(model)),
        outputs & random_values(model, nodes),
        can_have_twin=onnx_opset(model) >= FIRST_OPSET_FOR_A_TWIN,
    )


def _ort_subject(path: Path, spec: ModelSpec, operators: list[tuple[str, str, int]]) -> Subject:
    outputs = frozenset(port.name for port in spec.outputs)
    is_random = any(name in RANDOM_OPERATORS for _, name, _ in operators)
    domains = frozenset(domain for domain, _, _ in operators)
    return Subject(
        path, spec, {}, domains, outputs, outputs if is_random else frozenset(), has_graph=False
    )


def with_weights_of_their_own(subject: Subject, outputs: Sequence[str]) -> list[str]:
    """Those of the outputs that come from a weight which none of the model's others shows."""
    if not outputs or not subject.has_graph:
        return []
    model = read_skeleton(subject.path).proto
    nodes, reads_weights = in_running_order(model.graph), weight_readers(model)
    others = [port.name for port in subject.spec.outputs if port.name not in outputs]
    shown = {name for node in needed_for(nodes, others) for name in node.output}
    own = [node for node in nodes if shown.isdisjoint(node.output)]
    reached = reached_from(own, is_source=reads_weights)
    return [name for name in outputs if name in reached]


def save_twin(model: Path, folder: Path) -> Path:
    """The model without its randomness, which reads the same weight files."""
    graph = graph_over_weights(model)
    remove_randomness(graph)
    return save_derived(graph, model, folder)
