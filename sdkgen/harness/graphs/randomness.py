"""Finds a model's random operators, and makes a twin of it whose results can be compared.

A seed would not do, since every C++ library turns one into other numbers.
"""

from itertools import count

import numpy as np
from onnx import FunctionProto, GraphProto, ModelProto, NodeProto, TensorProto, helper

from sdkgen.harness.graphs.dependencies import NodeTest, anywhere_inside, reached_from
from sdkgen.harness.graphs.fixed_noise import NOISE_OFFSET, SAMPLING, FixedNoise
from sdkgen.model.graphs import subgraphs_of

RANDOM_OPERATORS = (
    *("RandomNormal", "RandomNormalLike", "RandomUniform", "RandomUniformLike"),
    *SAMPLING,
)
FIRST_OPSET_FOR_A_TWIN = 9


def random_values(model: ModelProto, nodes: list[NodeProto]) -> set[str]:
    """Those that change from run to run. `nodes` are the graph's, in running order."""
    return reached_from(nodes, is_source=anywhere_inside(model, _random_test(model)))


def remove_randomness(model: ModelProto) -> None:
    """One more input then decides the noise, and the odds of each draw are one more output."""
    is_random, numbers = _random_test(model), count()
    for node in list(model.graph.node):
        if is_random(node) and node.op_type in SAMPLING:
            odds = f"the odds of {node.output[0]}"
            cast = helper.make_node("Cast", node.input, [odds], to=TensorProto.FLOAT)
            model.graph.node.append(cast)
            model.graph.output.append(helper.make_tensor_value_info(odds, TensorProto.FLOAT, None))
    model.graph.input.append(helper.make_tensor_value_info(NOISE_OFFSET, TensorProto.INT64, [1]))
    declared = (*model.graph.input, *model.graph.value_info, *model.graph.output)
    types = {value.name: value.type.tensor_type.elem_type for value in declared}

    def rewrite(body: GraphProto | FunctionProto, sees_inputs: bool) -> None:
        nodes = []
        for node in body.node:
            for graph in subgraphs_of(node):
                rewrite(graph, sees_inputs)
            if is_random(node):
                random = np.random.default_rng(next(numbers))
                nodes += FixedNoise(node, random, sees_inputs).nodes(onnx_opset(model), types)
            else:
                nodes.append(node)
        del body.node[:]
        body.node.extend(nodes)

    rewrite(model.graph, True)
    for function in model.functions:
        rewrite(function, False)


def onnx_opset(model: ModelProto) -> int:
    versions = (item.version for item in model.opset_import if item.domain in ("", "ai.onnx"))
    return int(max(versions, default=0))


def _random_test(model: ModelProto) -> NodeTest:
    constants = {tensor.name: tensor for tensor in model.graph.initializer}
    constants |= {
        node.output[0]: attribute.t
        for node in model.graph.node
        if node.op_type == "Constant" and node.output
        for attribute in node.attribute
    }

    def is_false(name: str) -> bool:
        flag = constants.get(name)
        return not name or (flag is not None and not any((*flag.raw_data, *flag.int32_data)))

    def is_random(node: NodeProto) -> bool:
        is_training = node.op_type == "Dropout" and not all(map(is_false, node.input[2:]))
        is_standard = node.domain in ("", "ai.onnx") and len(node.output) > 0
        return is_standard and (node.op_type in RANDOM_OPERATORS or is_training)

    return is_random
