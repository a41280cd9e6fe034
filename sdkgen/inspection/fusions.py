"""When ONNX Runtime's CPU provider computes with a quantized weight as it is stored.

The alternative is a DequantizeLinear that makes floats of the whole weight in every run.
"""

from typing import Literal

from onnx import TensorProto

from sdkgen.inspection.dataflow import Step, Value

Fusion = Literal["in place", "packed", "in blocks"]
"""The last rewrites the weight for MatMulNBits, which then packs it."""

_BYTES = (TensorProto.INT8, TensorProto.UINT8)
_NIBBLES = (TensorProto.INT4, TensorProto.UINT4)
_INT2, _UINT2 = 26, 25  # Earlier releases of the onnx package have no names for them.
_PRODUCTS = ("MatMul", "Gemm")
_ELEMENTWISE = ("Add", "Mul", "Concat", "Where")
_FIRST_TO_FUSE_ANY_SCALES = (1, 25)


def fusion_of(
    dequantize: Step, user: Step, position: int, release: tuple[int, ...]
) -> Fusion | None:
    """`dequantize` makes the input of `user` at that position, perhaps through a Transpose."""
    weight, operator = _stored(dequantize, 0), user.operator
    if weight.data_type in _BYTES:
        if operator in _ELEMENTWISE and _is_quantized_next(user):
            return "in place" if all(map(_is_dequantized, user.inputs[-2:])) else None
        is_integer_product = position == 1 and _is_dequantized(user.input(0))
        if is_integer_product and operator == "Conv" and _is_quantized_next(user):
            return "packed"
        if is_integer_product and operator in _PRODUCTS:
            return "packed" if len(weight.dims) == 2 else "in place"
    if position == 1 and _suits_blocks(dequantize, user, release):
        return "in blocks"
    return None


def _is_shared(value: Value | None) -> bool:
    return value is not None and len(value.users) > 1


def _stored(step: Step, position: int) -> TensorProto:
    value = step.input(position)
    return value.stored if value and value.stored else TensorProto()


def _is_dequantized(value: Value | None) -> bool:
    """From 8 bits, which are all that the integer kernels take."""
    if not (value and value.maker and value.maker.operator == "DequantizeLinear"):
        return False
    return _stored(value.maker, 2).data_type in (*_BYTES, TensorProto.UNDEFINED)


def _is_quantized_next(step: Step) -> bool:
    following = step.next
    if following and following.operator in ("Relu", "Clip"):
        following = following.next
    return following is not None and following.operator == "QuantizeLinear"


def _suits_blocks(dequantize: Step, user: Step, release: tuple[int, ...]) -> bool:
    weight = _stored(dequantize, 0)
    if user.operator not in _PRODUCTS or len(weight.dims) != 2:
        return False
    activations = user.input(0)
    if activations and activations.maker and activations.maker.operator == "DequantizeLinear":
        return False
    if _is_quantized_next(user) or any(map(_is_shared, (dequantize.input(0), *dequantize.outputs))):
        return False
    block, axis = dequantize.integer("block_size", 0), dequantize.integer("axis", 1)
    has_blocks = axis == 0 and block >= 16 and block.bit_count() == 1
    if release < _FIRST_TO_FUSE_ANY_SCALES:
        return has_blocks and user.operator == "MatMul" and weight.data_type in _NIBBLES
    if _is_shared(dequantize.input(1)):
        return False
    is_plain_product = not (user.integer("transA", 0) or user.integer("transB", 0)) and (
        user.real("alpha", 1) == user.real("beta", 1) == 1
    )
    is_transposed = user.input(1) not in dequantize.outputs
    has_column_scales = axis % 2 == (0 if is_transposed else 1)
    has_one_scale = not _stored(dequantize, 1).dims
    has_suitable_scales = has_blocks if block else has_one_scale or has_column_scales
    is_narrow = weight.data_type in (*_BYTES, *_NIBBLES, _INT2, _UINT2)
    return is_plain_product and has_suitable_scales and is_narrow
