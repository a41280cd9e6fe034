"""Which inputs of a model index a table of weights, and how long that table is."""

from onnx import GraphProto

_KEEP_VALUES = {"Cast", "Expand", "Flatten", "Identity", "Reshape", "Slice", "Squeeze", "Unsqueeze"}
_LOOKUPS = {"Gather": "axis", "GatherBlockQuantized": "gather_axis"}
# Its token ids and segment ids index its word and segment embeddings.
_FUSED_LOOKUPS = {"EmbedLayerNormalization": ((2, 0), (4, 1))}


def index_ranges(graph: GraphProto) -> dict[str, int]:
    """For each such input, the length of the shortest table."""
    shapes = {tensor.name: list(tensor.dims) for tensor in graph.initializer}
    origins = {value.name: value.name for value in graph.input if value.name not in shapes}
    ranges: dict[str, int] = {}
    for node in graph.node:
        first, result = next(iter(node.input), ""), next(iter(node.output), "")
        if node.op_type in _KEEP_VALUES and first in origins:
            origins[result] = origins[first]
        elif node.op_type in ("Cast", "DequantizeLinear", "Identity") and first in shapes:
            shapes[result] = shapes[first]
        axis = next((a.i for a in node.attribute if a.name == _LOOKUPS.get(node.op_type)), 0)
        lookups = ((0, 1),) if node.op_type in _LOOKUPS else _FUSED_LOOKUPS.get(node.op_type, ())
        names = dict(enumerate(node.input))
        for table, indices in lookups:
            shape, origin = (
                shapes.get(names.get(table, ""), []),
                origins.get(names.get(indices, "")),
            )
            if origin is not None and -len(shape) <= axis < len(shape) and shape[axis] > 0:
                ranges[origin] = min(shape[axis], ranges.get(origin, shape[axis]))
    return ranges
