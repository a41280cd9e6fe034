"""The copies that ONNX Runtime's CPU provider makes of a model's weights, judged by the graph.

The rules were observed on x86-64. tests/native/test_inspect_predictions.py holds them to it.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Literal

from onnx import TensorProto

from sdkgen.inspection.dataflow import Dataflow, Step, Value
from sdkgen.inspection.fusions import Fusion, fusion_of
from sdkgen.inspection.operators import ONNX_DOMAIN
from sdkgen.inspection.runtimes import Runtime
from sdkgen.model.census import SMALLEST_LARGE_TENSOR
from sdkgen.schema.element_types import BY_CODE

Reason = Literal["packed", "folded", "widened", "reordered", "dequantized", "requantized"]
Lifetime = Literal["node", "run", "load", "session"]

_FLOAT, _HALF = TensorProto.FLOAT, TensorProto.FLOAT16
_PACKED_MATRICES = {
    **dict.fromkeys(("MatMul", "FusedMatMul", "Gemm", "FusedGemm", "Attention", "QAttention"), 1),
    **dict.fromkeys(("MatMulInteger", "MatMulIntegerToFloat", "DynamicQuantizeMatMul"), 1),
    **dict.fromkeys(("QLinearMatMul", "QGemm"), 3),
}
_PACKED_TENSORS = {
    **dict.fromkeys(("LSTM", "GRU", "DynamicQuantizeLSTM"), (1, 2)),
    "ConvTranspose": (1,),
    "QLinearConv": (3,),
}
_NEVER_FOLDED = ("If", "Loop", "Scan", "RandomNormalLike", "RandomUniformLike", "Multinomial")
_READING_NO_VALUES = ("Shape", "Size")
_FIRST_TO_WIDEN_ONCE = (1, 23)
_DEFAULT_BLOCK, _INTEGER_ACCURACY = 32, 4
# A damaged graph can double a size at every node.
_MOST_ELEMENTS = 2**48


@dataclass(frozen=True)
class Session:
    """The settings that decide what is copied."""

    runtime: Runtime = field(hash=False)
    optimization: str
    packs: bool
    reorders_convolutions: bool
    keeps_quantization: bool


@dataclass(frozen=True)
class Copy:
    reason: Reason
    size: int
    step: Step
    """The one that needs it."""
    lasts: Lifetime = "session"
    """One for the load is only the source of a packed one."""
    source: Value | None = None

    @property
    def is_made_in_runs(self) -> bool:
        return self.lasts in ("node", "run")


@dataclass(frozen=True)
class _Constant:
    """A value that depends on no input."""

    count: int
    element: int
    rank: int | None
    made_by: Reason | None = None
    is_made_in_runs: bool = False
    dequantize: Step | None = None
    """The node that would make it in each run, unless that is fused into its users."""

    @property
    def size(self) -> int:
        return BY_CODE[self.element].byte_count(self.count) if self.element in BY_CODE else 0


class WeightCopies:
    def __init__(self, flow: Dataflow, session: Session) -> None:
        self._session = session
        self._constants = {
            value: _stored_constant(value.stored)
            for value in flow.stored
            if value.stored and not value.is_replaceable
        }
        self._constant_steps: set[Step] = set()
        self._copied_steps: set[Step] = set()
        self.copies: list[Copy] = []
        self.copied: set[Value] = set()
        """The values of which some copy is made."""
        for step in flow.steps:
            self._fold(step)
        # Results come before their sources, which count as copied if a result is.
        for value, constant in reversed(self._constants.items()):
            if constant.size >= SMALLEST_LARGE_TENSOR:
                self._add_copies(value, constant)

    def _fold(self, step: Step) -> None:
        given = [value for value in step.inputs if value]
        if not given or step.operator in _NEVER_FOLDED:
            return
        if not all(value in self._constants for value in given):
            return
        inputs = [self._constants[value] for value in given]
        result = _result_of(step, inputs)
        if step.operator == "DequantizeLinear" and self._session.keeps_quantization:
            result = replace(result, is_made_in_runs=True, dequantize=step)
        elif self._session.optimization == "disabled":
            result = replace(result, is_made_in_runs=True)
        elif step.operator == "Transpose" and (dequantize := inputs[0].dequantize):
            # The quantized weight is transposed instead, unless it is in blocks.
            is_in_blocks = dequantize.integer("block_size", 0) > 0
            result = replace(result, dequantize=None if is_in_blocks else dequantize)
        self._constants.update(dict.fromkeys(step.outputs, result))
        self._constant_steps.add(step)

    def _add_copies(self, value: Value, constant: _Constant) -> None:
        uses = [
            (user, position)
            for user, position in value.users
            if constant.is_made_in_runs or user not in self._constant_steps
        ]
        by_use = [list(self._copies_for(constant, *use, len(uses) > 1)) for use in uses]
        copies = [copy for of_use in by_use for copy in of_use]
        is_widened = any(copy.reason == "widened" and not copy.is_made_in_runs for copy in copies)
        if uses and constant.made_by and not constant.is_made_in_runs and not is_widened:
            copies.append(Copy(constant.made_by, constant.size, uses[0][0], _lifetime(by_use)))
        self.copies += [replace(copy, source=value) for copy in copies]
        if copies or any(user in self._copied_steps for user, _ in value.users):
            self.copied.add(value)
            if value.maker:
                self._copied_steps.add(value.maker)

    def _copies_for(
        self, constant: _Constant, user: Step, position: int, is_shared: bool
    ) -> Iterator[Copy]:
        if constant.dequantize:
            yield from self._dequantized(constant, constant.dequantize, user, position)
        elif constant.is_made_in_runs:
            yield Copy(constant.made_by or "folded", constant.size, user, "run")
        elif constant.element == _HALF and not self._stays_half(user, position):
            yield from self._widened(constant, user, position, is_shared)
        else:
            yield from self._prepared(constant, user, position)

    def _dequantized(
        self, constant: _Constant, dequantize: Step, user: Step, position: int
    ) -> Iterator[Copy]:
        session = self._session
        quantized = self._constants[next(filter(None, dequantize.inputs))]
        result = self._constants.get(user.outputs[0]) if user.outputs and not position else None
        if result and result.dequantize is dequantize:
            fusions = {self._fusion(dequantize, *use) for use in user.outputs[0].users}
            if fusions != {"in blocks"}:
                is_packed = session.packs and fusions == {"packed"}
                yield Copy("folded", quantized.size, user, "load" if is_packed else "session")
            return
        fusion = self._fusion(dequantize, user, position)
        if fusion is None:
            yield Copy("dequantized", constant.size, user, "run")
        elif fusion == "in blocks":
            block = dequantize.integer("block_size", 0) or _DEFAULT_BLOCK
            scales = 4 * quantized.count // block
            lasts: Lifetime = "load" if session.packs else "session"
            yield Copy("requantized", quantized.size + scales, user, lasts)
            yield self._for_blocks(user, quantized.size + 2 * scales, quantized.count)
        elif fusion == "packed" and session.packs:
            yield Copy("packed", quantized.size, user)
            if user.integer("transB", 0):
                yield Copy("folded", quantized.size, user, "load")

    def _fusion(self, dequantize: Step, user: Step, position: int) -> Fusion | None:
        if self._session.optimization not in ("extended", "all"):
            return None
        return fusion_of(dequantize, user, position, self._session.runtime.numbers)

    def _for_blocks(self, user: Step, packed_size: int | None, count: int) -> Copy:
        """MatMulNBits makes floats of a weight that it has not packed."""
        if self._session.packs and packed_size is not None:
            return Copy("packed", packed_size, user)
        return Copy("dequantized", 4 * count, user, "node")

    def _stays_half(self, step: Step, position: int) -> bool:
        # A lookup is widened too, rather than cast for each node that uses its result.
        if (step.operator, position) == ("Gather", 0):
            users = [user for value in step.outputs for user, _ in value.users]
            return not users or any(map(self._has_half_kernel, users))
        return self._has_half_kernel(step)

    def _has_half_kernel(self, step: Step) -> bool:
        kernels = self._session.runtime.kernels.get((step.domain, step.operator))
        return not kernels or any("float16" in types for k in kernels for types in k.types.values())

    def _widened(
        self, constant: _Constant, user: Step, position: int, is_shared: bool
    ) -> Iterator[Copy]:
        session, wide = self._session, replace(constant, element=_FLOAT)
        is_once = session.runtime.numbers >= _FIRST_TO_WIDEN_ONCE and session.optimization == "all"
        if is_shared or not is_once:
            yield Copy("widened", wide.size, user, "run")
            return
        # The widening comes after the optimizers that rewrite convolutions.
        packed = [copy for copy in self._prepared(wide, user, position) if copy.reason == "packed"]
        yield Copy("widened", wide.size, user, _lifetime([packed]))
        yield from packed

    def _prepared(self, constant: _Constant, user: Step, position: int) -> Iterator[Copy]:
        session, operator = self._session, user.operator
        is_matrix = position == _PACKED_MATRICES.get(operator) and constant.rank in (2, None)
        if is_matrix or position in _PACKED_TENSORS.get(operator, ()):
            if session.packs:
                yield Copy("packed", constant.size, user)
        elif (operator, position) == ("MatMulNBits", 1):
            count = 8 * constant.size // max(1, user.integer("bits", 4))
            yield self._for_blocks(user, _packed_blocks(user, constant.size, count), count)
        elif (user.domain, operator, position) == (ONNX_DOMAIN, "Conv", 1):
            if session.reorders_convolutions and (constant.element, constant.rank) == (_FLOAT, 4):
                yield Copy("reordered", constant.size, user)
            elif session.optimization != "disabled" and self._is_scaled_next(user):
                yield Copy("folded", constant.size, user)

    def _is_scaled_next(self, step: Step) -> bool:
        scaling = step.next
        if scaling is None or scaling.operator not in ("BatchNormalization", "Mul"):
            return False
        return all(value in self._constants for value in scaling.inputs[1:5])


def _lifetime(copies_by_use: list[list[Copy]]) -> Lifetime:
    """A rewritten weight is freed if each node that uses it keeps a copy of its own."""
    is_replaced = all(any(not copy.is_made_in_runs for copy in copies) for copies in copies_by_use)
    return "load" if is_replaced else "session"


def _stored_constant(tensor: TensorProto) -> _Constant:
    count = min(math.prod(tensor.dims), _MOST_ELEMENTS)
    return _Constant(count, tensor.data_type, len(tensor.dims))


def _result_of(step: Step, inputs: list[_Constant]) -> _Constant:
    """Most operators on weights give a result of about the size of their largest input."""
    operator, largest = step.operator, max(inputs, key=lambda item: item.count)
    count, element, rank = largest.count, largest.element, largest.rank
    reason = largest.made_by or "folded"
    if operator == "Concat":
        count = min(sum(item.count for item in inputs), _MOST_ELEMENTS)
    elif operator == "Split":
        count //= max(1, len(step.outputs))
    elif operator in _READING_NO_VALUES or operator.startswith("Reduce"):
        count = 1
    elif operator == "Gather":
        count = inputs[-1].count
    elif operator in ("Reshape", "Flatten", "Squeeze", "Unsqueeze"):
        rank = inputs[-1].count if operator == "Reshape" else None
    elif operator == "Cast":
        element = step.integer("to", element)
        if (largest.element, element) == (_HALF, _FLOAT):
            reason = "widened"
    elif operator == "DequantizeLinear":
        element, reason = inputs[:2][-1].element, "dequantized"
    elif operator == "QuantizeLinear":
        element = inputs[2].element if len(inputs) > 2 else TensorProto.UINT8
    return _Constant(count, element, rank, reason, any(item.is_made_in_runs for item in inputs))


def _packed_blocks(step: Step, size: int, count: int) -> int | None:
    """None if no kernel takes them packed. The one for integers adds two floats to each block."""
    if step.integer("accuracy_level", 0) == _INTEGER_ACCURACY:
        return size + 8 * count // max(1, step.integer("block_size", _DEFAULT_BLOCK))
    return size if step.integer("bits", 4) == 4 else None
