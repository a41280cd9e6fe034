"""Finds the key-value caches that a model can update in place."""

from collections import Counter
from collections.abc import Iterator

from onnx import GraphProto

from sdkgen.model.graphs import subgraphs_of

# The positions of the past input and the present output, for keys and then for values.
_PAST_AND_PRESENT = ((3, 1), (4, 2))


def overwritten_inputs(graph: GraphProto) -> dict[str, str]:
    """For each output that may share its tensor with an input, that input.

    GroupQueryAttention takes the count of past tokens from another input, and appends to a past
    that is also its present. Any other reader of the two would see the room after the tokens.
    """
    pairs = [
        (node.input[past], node.output[present])
        for node in graph.node
        if node.op_type == "GroupQueryAttention" and node.domain == "com.microsoft"
        for past, present in _PAST_AND_PRESENT
        if past < len(node.input) and present < len(node.output)
    ]
    if not pairs:
        return {}
    uses = Counter(_names_read(graph))
    inputs, outputs = ({value.name for value in side} for side in (graph.input, graph.output))
    return {
        present: past
        for past, present in pairs
        if past in inputs and present in outputs and uses[past] == uses[present] == 1
    }


def _names_read(graph: GraphProto) -> Iterator[str]:
    yield from (output.name for output in graph.output)
    for node in graph.node:
        yield from node.input
        for subgraph in subgraphs_of(node):
            yield from _names_read(subgraph)
