"""The nodes that stand for one random operator in a twin."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from onnx import NodeProto, TensorProto, helper, numpy_helper

SAMPLING = ("Bernoulli", "Multinomial")
NOISE_OFFSET = "noise offset"
"""The twin's own input: where in a table of drawn values the noise starts."""
# A prime, so that the noise repeats along no axis.
NOISE_LENGTH = 1021
_FIRST_OPSET_WITH_CAST_LIKE = 15


class FixedNoise:
    """Apart from a Bernoulli's, the nodes need only opset 9."""

    def __init__(self, node: NodeProto, random: np.random.Generator, sees_inputs: bool) -> None:
        """A function cannot see the model's inputs, so its noise is the same in every run."""
        self._node, self._random, self._sees_inputs = node, random, sees_inputs
        own = (attribute for attribute in node.attribute if not attribute.ref_attr_name)
        self._given = {attribute.name: helper.get_attribute_value(attribute) for attribute in own}
        self._nodes: list[NodeProto] = []

    def nodes(self, opset: int, types: Mapping[str, int]) -> list[NodeProto]:
        """`types` are the element types that the model declares."""
        node, element = self._node, self._given.get("dtype")
        if node.op_type == "Dropout":
            return [helper.make_node("Dropout", node.input[:2], node.output)]
        if node.op_type == "Multinomial":
            likeliest = self._add("ArgMax", node.input[0], axis=1)
            repeats = self._constant(np.array([1, self._given.get("sample_size", 1)], np.int64))
            result, element = self._add("Tile", likeliest, repeats), element or TensorProto.INT32
        elif node.op_type == "Bernoulli":
            odds = self._add("Cast", node.input[0], to=TensorProto.FLOAT)
            result = self._add("Less", self._noise(), odds)
        else:
            result = self._noise()
        if not element and node.input and opset >= _FIRST_OPSET_WITH_CAST_LIKE:
            last = helper.make_node("CastLike", [result, node.input[0]], node.output)
        else:
            known = (types.get(name) for name in (*node.output, *node.input))
            element = element or next(filter(None, known), TensorProto.FLOAT)
            last = helper.make_node("Cast", [result], node.output, to=element)
        return [*self._nodes, last]

    def _noise(self) -> str:
        """Floats of the node's shape and distribution."""
        if self._node.input:
            shape = self._add("Shape", self._node.input[0])
        else:
            shape = self._constant(np.array(self._given.get("shape", []), np.int64))
        one = numpy_helper.from_array(np.ones(1, np.float32))
        ones = self._add("ConstantOfShape", shape, value=one)
        flat = self._constant(np.array([-1], np.int64))
        places = self._add("NonZero", self._add("Reshape", ones, flat))
        if self._sees_inputs:
            places = self._add("Add", places, NOISE_OFFSET)
        length = self._constant(np.array([NOISE_LENGTH], np.int64))
        rounds = self._add("Mul", self._add("Div", places, length), length)
        drawn = self._add("Gather", self._constant(self._table()), self._add("Sub", places, rounds))
        return self._add("Reshape", drawn, shape)

    def _table(self) -> Any:
        get = self._given.get
        if "Normal" in self._node.op_type:
            values = self._random.normal(get("mean", 0), abs(get("scale", 1)), NOISE_LENGTH)
        else:
            values = self._random.uniform(get("low", 0), get("high", 1), NOISE_LENGTH)
        return np.float32(values)

    def _constant(self, value: Any) -> str:
        return self._add("Constant", value=numpy_helper.from_array(value))

    def _add(self, operator: str, *inputs: str, **attributes: Any) -> str:
        output = f"{self._node.output[0]}/fixed {len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, inputs, [output], **attributes))
        return output
