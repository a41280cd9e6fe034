"""Finds a model's random operators, and makes a twin of it whose results can be compared.

A seed would not do, since every C++ library turns one into other numbers.
"""

from collections.abc import Iterator

import numpy as np
from onnx import FunctionProto, GraphProto, ModelProto, NodeProto, TensorProto, helper, numpy_helper

from sdkgen.harness.graphs.dataflow import NodeTest, anywhere_inside, reached_from
from sdkgen.model.graphs import subgraphs_of

_NORMAL = ("RandomNormal", "RandomNormalLike")
_UNIFORM = ("RandomUniform", "RandomUniformLike")
_SAMPLING = ("Bernoulli", "Multinomial")
RANDOM_OPERATORS = (*_NORMAL, *_UNIFORM, *_SAMPLING)
# Where in its distribution a value is fixed. Zero or one might hide a weight.
_FIXED_DRAW = 0.618


def random_values(model: ModelProto, nodes: list[NodeProto]) -> set[str]:
    """Those that change from run to run. `nodes` are the graph's, in running order."""
    return reached_from(nodes, is_source=anywhere_inside(model, _random_test(model)))


def remove_randomness(model: ModelProto) -> None:
    """Noise becomes a constant, and a draw the likeliest choice, whose odds become an output."""
    is_random = _random_test(model)
    for node in list(model.graph.node):
        if is_random(node) and node.op_type in _SAMPLING:
            odds = f"the odds of {node.output[0]}"
            cast = helper.make_node("Cast", node.input, [odds], to=TensorProto.FLOAT)
            model.graph.node.append(cast)
            model.graph.output.append(helper.make_tensor_value_info(odds, TensorProto.FLOAT, None))

    def rewrite(body: GraphProto | FunctionProto) -> None:
        for node in body.node:
            for graph in subgraphs_of(node):
                rewrite(graph)
        nodes = [new for node in body.node for new in (_fixed(node) if is_random(node) else [node])]
        del body.node[:]
        body.node.extend(nodes)

    rewrite(model.graph)
    for function in model.functions:
        rewrite(function)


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


def _fixed(node: NodeProto) -> Iterator[NodeProto]:
    given = {a.name: helper.get_attribute_value(a) for a in node.attribute if not a.ref_attr_name}
    inner = f"{node.output[0]}/fixed"
    if node.op_type in _NORMAL:
        mean = given.get("mean", 0.0) + _FIXED_DRAW * given.get("scale", 1.0)
        # C++ asks for a deviation above zero.
        yield _with_attributes(node, mean=mean, scale=1e-30)
    elif node.op_type in _UNIFORM:
        low, high = given.get("low", 0.0), given.get("high", 1.0)
        value = low + _FIXED_DRAW * (high - low)
        yield _with_attributes(node, low=value, high=value)
    elif node.op_type == "Dropout":
        yield helper.make_node("Dropout", node.input[:2], node.output)
    elif node.op_type == "Bernoulli":
        yield helper.make_node("Round", node.input, [inner])
        conversion = {"to": given["dtype"]} if "dtype" in given else {}
        yield helper.make_node(
            "Cast" if conversion else "Identity", [inner], node.output, **conversion
        )
    else:
        repeats = numpy_helper.from_array(np.array([1, given.get("sample_size", 1)], np.int64))
        yield helper.make_node("ArgMax", node.input, [inner], axis=1)
        yield helper.make_node("Constant", [], [f"{inner}/repeats"], value=repeats)
        yield helper.make_node("Tile", [inner, f"{inner}/repeats"], [f"{inner}/all"])
        element = given.get("dtype", TensorProto.INT32)
        yield helper.make_node("Cast", [f"{inner}/all"], node.output, to=element)


def _with_attributes(node: NodeProto, **values: float) -> NodeProto:
    changed = helper.make_node(node.op_type, node.input, node.output, node.name)
    changed.attribute.extend(item for item in node.attribute if item.name not in values)
    changed.attribute.extend(helper.make_attribute(name, value) for name, value in values.items())
    return changed
