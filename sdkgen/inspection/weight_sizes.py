"""How many bytes of weights a model's files hold."""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field

from onnx import TensorProto

from sdkgen.model.graphs import all_tensors
from sdkgen.model.skeleton import Skeleton, Weight
from sdkgen.schema.element_types import BY_CODE


@dataclass(frozen=True)
class WeightSizes:
    total_bytes: int
    mapped_bytes: int
    """Those that an SDK can map from the file."""
    unaligned_bytes: int = 0
    """Of the mapped ones."""
    bytes_by_type: Mapping[str, int] = field(default_factory=dict)


def weight_sizes(skeleton: Skeleton) -> WeightSizes:
    by_type: Counter[str] = Counter()
    for tensor, _ in all_tensors(skeleton.proto):
        if tensor.data_location != TensorProto.EXTERNAL:
            by_type[_type_name(tensor)] += _size_in_memory(tensor, tensor.ByteSize())
    for weight in skeleton.weights:
        by_type[_type_name(weight.tensor)] += _size_in_memory(weight.tensor, weight.size)
    mapped = mappable_weights(skeleton)
    return WeightSizes(
        by_type.total(),
        sum(weight.size for weight in mapped),
        sum(weight.size for weight in mapped if not _is_aligned(weight)),
        dict(by_type.most_common()),
    )


def mappable_weights(skeleton: Skeleton) -> list[Weight]:
    return [
        weight for weight in skeleton.weights if weight.is_plain and weight.maps_at(weight.size)
    ]


def _size_in_memory(tensor: TensorProto, stored_size: int) -> int:
    element = BY_CODE.get(tensor.data_type)
    if element is None or element.kind == "String":
        return stored_size
    # No encoding takes less than a byte for eight, so a damaged shape cannot inflate the figure.
    return max(0, min(element.byte_count(math.prod(tensor.dims)), 8 * stored_size))


def _type_name(tensor: TensorProto) -> str:
    return BY_CODE[tensor.data_type].name if tensor.data_type in BY_CODE else "other"


def _is_aligned(weight: Weight) -> bool:
    element = BY_CODE.get(weight.tensor.data_type)
    return element is None or weight.offset % max(1, element.bits // 8) == 0
