"""Which values of a graph come from which."""

import heapq
import math
from collections.abc import Callable, Iterable, Iterator
from graphlib import CycleError, TopologicalSorter

from onnx import GraphProto, ModelProto, NodeProto, TensorProto

from sdkgen.model.graphs import subgraphs_of

NodeTest = Callable[[NodeProto], bool]

_NOT_LEARNED = (TensorProto.INT64, TensorProto.BOOL)


def nested_nodes(nodes: Iterable[NodeProto]) -> Iterator[NodeProto]:
    for node in nodes:
        yield node
        for graph in subgraphs_of(node):
            yield from nested_nodes(graph.node)


def all_nodes(model: ModelProto) -> Iterator[NodeProto]:
    for body in (model.graph, *model.functions):
        yield from nested_nodes(body.node)  # type: ignore[attr-defined]


def anywhere_inside(model: ModelProto, test: NodeTest) -> NodeTest:
    """Widens a test to a node's subgraphs, and to the functions that it calls."""
    functions: set[tuple[str, str]] = set()

    def holds(body: Iterable[NodeProto]) -> bool:
        return any(test(n) or (n.domain, n.op_type) in functions for n in nested_nodes(body))

    # A function may call another, in any order.
    while found := {(f.domain, f.name) for f in model.functions if holds(f.node)} - functions:
        functions |= found
    return lambda node: holds([node])


def values_read(node: NodeProto) -> set[str]:
    """Its subgraphs may read any value around them."""
    names = set(node.input)
    for graph in subgraphs_of(node):
        names.update((output.name for output in graph.output), *map(values_read, graph.node))
    return names - {""}


def in_running_order(graph: GraphProto) -> list[NodeProto]:
    """The file's order as far as possible. Some converters leave it unsorted."""
    makers = {name: index for index, node in enumerate(graph.node) for name in node.output}
    needs = {
        index: {makers[name] for name in values_read(node) if name in makers} - {index}
        for index, node in enumerate(graph.node)
    }
    sorter = TopologicalSorter(needs)
    try:
        sorter.prepare()
    except CycleError:
        # ONNX Runtime refuses such a graph, in better words.
        return list(graph.node)
    ordered: list[NodeProto] = []
    ready: list[int] = []
    while sorter.is_active():
        for index in sorter.get_ready():
            heapq.heappush(ready, index)
        ordered.append(graph.node[index := heapq.heappop(ready)])
        sorter.done(index)
    return ordered


def reached_from(
    nodes: Iterable[NodeProto],
    values: Iterable[str] = (),
    is_source: NodeTest = lambda _: False,
) -> set[str]:
    """All that is computed from these values, or by a source. `nodes` are in running order."""
    reached = set(values)
    for node in nodes:
        if is_source(node) or not reached.isdisjoint(values_read(node)):
            reached.update(node.output)
    return reached


def needed_for(nodes: list[NodeProto], values: Iterable[str]) -> list[NodeProto]:
    """The nodes that these values come from. `nodes` are in running order."""
    wanted, needed = set(values), []
    for node in reversed(nodes):
        if not wanted.isdisjoint(node.output):
            wanted |= values_read(node)
            needed.append(node)
    return needed[::-1]


def weight_readers(model: ModelProto) -> NodeTest:
    """Tells the nodes that read or hold something learned."""
    weights = {tensor.name for tensor in model.graph.initializer if _is_weight(tensor)}
    return anywhere_inside(
        model, lambda node: not weights.isdisjoint(node.input) or _holds_weights(node)
    )


def _holds_weights(node: NodeProto) -> bool:
    stored = [attribute.t for attribute in node.attribute]
    stored += [tensor for graph in subgraphs_of(node) for tensor in graph.initializer]
    return node.domain == "ai.onnx.ml" or any(map(_is_weight, stored))


def _is_weight(tensor: TensorProto) -> bool:
    return math.prod(tensor.dims) > 1 and tensor.data_type not in _NOT_LEARNED
