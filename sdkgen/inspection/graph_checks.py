"""Faults in a graph for which every ONNX Runtime refuses it."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator

from onnx import GraphProto

from sdkgen.inspection.findings import Finding, listing
from sdkgen.inspection.operators import OperatorUse
from sdkgen.model.graphs import subgraphs_of
from sdkgen.model.skeleton import Skeleton
from sdkgen.schema.element_types import BY_CODE


def graph_findings(skeleton: Skeleton, uses: Iterable[OperatorUse]) -> Iterator[Finding]:
    for fault, names in (
        ("Nothing in the graph produces", map(repr, _undefined(skeleton.proto.graph, ()))),
        ("More than one node produces", map(repr, _made_twice(skeleton.proto.graph))),
        ("These weights have fewer bytes than their shapes need:", _short_weights(skeleton)),
        ("ONNX does not define", _without_opset(uses)),
    ):
        if listed := listing(names):
            yield Finding("error", "INVALID_GRAPH", f"{fault} {listed}.", "Export the model again.")


def _undefined(graph: GraphProto, outer: tuple[set[str], ...]) -> Iterator[str]:
    own = {"", *(value.name for value in graph.input), *(item.name for item in graph.initializer)}
    own.update(sparse.values.name for sparse in graph.sparse_initializer)
    own.update(name for node in graph.node for name in node.output)
    used = {value.name for value in graph.output}
    for node in graph.node:
        used.update(node.input)
        for inner in subgraphs_of(node):
            yield from _undefined(inner, (*outer, own))
    missing = (name for name in used - own if not any(name in scope for scope in outer))
    yield from sorted(missing, key=repr)


def _made_twice(graph: GraphProto) -> Iterator[str]:
    counts = Counter(name for node in graph.node for name in node.output if name)
    return (name for name, count in counts.items() if count > 1)


def _short_weights(skeleton: Skeleton) -> Iterator[str]:
    small = (tensor for tensor in skeleton.proto.graph.initializer if tensor.HasField("raw_data"))
    sizes = [(tensor, len(tensor.raw_data)) for tensor in small]
    sizes += [(weight.tensor, weight.size) for weight in skeleton.weights if weight.is_plain]
    for tensor, size in sizes:
        element = BY_CODE.get(tensor.data_type)
        if element and size < element.byte_count(math.prod(tensor.dims)):
            yield repr(tensor.name)


def _without_opset(uses: Iterable[OperatorUse]) -> Iterator[str]:
    for use in uses:
        if use.opset is None:
            yield f"{use.located_title} without {use.domain} in the model's opset_import"
