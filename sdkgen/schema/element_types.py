"""The element types, from the table that the native code also compiles."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from onnx.helper import tensor_dtype_to_np_dtype

from sdkgen.schema.tables import macro_rows


@dataclass(frozen=True)
class ElementType:
    identifier: str
    code: int
    name: str
    bits: int
    kind: Literal["Float", "Half", "Signed", "Unsigned", "Bool", "String", "Bits"]

    @property
    def dtype(self) -> np.dtype[Any]:
        return np.dtype(tensor_dtype_to_np_dtype(self.code))

    def byte_count(self, elements: int) -> int:
        return (elements * self.bits + 7) // 8


ELEMENT_TYPES = tuple(
    ElementType(identifier, code, name.decode(), bits, kind)
    for identifier, code, _runtime_code, name, bits, kind in macro_rows("element_types")
)
BY_CODE = {element.code: element for element in ELEMENT_TYPES}
BY_NAME = {element.name: element for element in ELEMENT_TYPES}
