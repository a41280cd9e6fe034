"""Finds the subgraphs and tensors of a model, wherever they are nested."""

from collections.abc import Iterable, Iterator

from onnx import AttributeProto, GraphProto, ModelProto, NodeProto, SparseTensorProto, TensorProto

EXTENSION_DOMAINS = ("ai.onnx.contrib", "com.microsoft.extensions")
"""Those of onnxruntime-extensions."""

Stored = tuple[TensorProto, bool]
"""A tensor, and whether ONNX Runtime would take it from an external file."""


def subgraphs_of(node: NodeProto) -> Iterator[GraphProto]:
    for attribute in node.attribute:
        yield from [attribute.g] if attribute.HasField("g") else attribute.graphs


def all_tensors(model: ModelProto) -> Iterator[Stored]:
    yield from _tensors_of_graph(model.graph)
    for training in model.training_info:
        yield from _tensors_of_graph(training.initialization)
        yield from _tensors_of_graph(training.algorithm)
    for function in model.functions:
        yield from _tensors_of_nodes(function.node)
        yield from _tensors_of_attributes(function.attribute_proto, is_constant=False)


def _tensors_of_graph(graph: GraphProto) -> Iterator[Stored]:
    yield from ((tensor, True) for tensor in graph.initializer)
    yield from _tensors_of_sparse(graph.sparse_initializer)
    yield from _tensors_of_nodes(graph.node)


def _tensors_of_nodes(nodes: Iterable[NodeProto]) -> Iterator[Stored]:
    for node in nodes:
        if attributes := node.attribute:
            yield from _tensors_of_attributes(attributes, node.op_type == "Constant")


def _tensors_of_attributes(
    attributes: Iterable[AttributeProto], is_constant: bool
) -> Iterator[Stored]:
    for attribute in attributes:
        for field, value in attribute.ListFields():
            items = [value] if field.name in ("t", "g", "sparse_tensor") else value
            if field.message_type is TensorProto.DESCRIPTOR:
                yield from ((tensor, is_constant and field.name == "t") for tensor in items)
            elif field.message_type is SparseTensorProto.DESCRIPTOR:
                yield from _tensors_of_sparse(items)
            elif field.message_type is GraphProto.DESCRIPTOR:
                for graph in items:
                    yield from _tensors_of_graph(graph)


def _tensors_of_sparse(pairs: Iterable[SparseTensorProto]) -> Iterator[Stored]:
    for pair in pairs:
        yield from ((pair.values, False), (pair.indices, False))
