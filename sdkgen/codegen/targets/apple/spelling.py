"""How Objective-C and Swift write types and values."""

from collections.abc import Sequence

from sdkgen.codegen.members import Member
from sdkgen.model.spec import (
    MapType,
    SequenceType,
    TensorType,
    ValueType,
    without_optional,
)
from sdkgen.schema.element_types import ElementType


def objc_type(member: Member, prefix: str) -> str:
    single = _objc_type(member.type, prefix)
    return f"NSArray<{single}> *" if member.is_group else single


def _objc_type(value_type: ValueType, prefix: str) -> str:
    match without_optional(value_type):
        case TensorType(element):
            return f"{prefix}{element.identifier}Tensor *"
        case SequenceType(item):
            return f"{prefix}ValueSequence<{_objc_type(item, prefix)}> *"
        case MapType(key, value):
            boxes = ("NSString *" if t.kind == "String" else "NSNumber *" for t in (key, value))
            return f"{prefix}ValueMap<{', '.join(boxes)}> *"


def c_number(element: ElementType) -> str | None:
    """The C type of an element's true value, if it has one."""
    return {
        "Float": "float" if element.bits == 32 else "double",
        "Half": "float",
        "Signed": f"{element.name}_t",
        "Unsigned": f"{element.name}_t",
        "Bool": "bool",
    }.get(element.kind)


def swift_string(text: str) -> str:
    letters = (c if c.isprintable() and c not in '"\\' else f"\\u{{{ord(c):x}}}" for c in text)
    return f'"{"".join(letters)}"'


def swift_shape(sizes: Sequence[int | str]) -> str:
    """Swift turns a literal into an NSNumber by itself, but not a variable."""
    items = (f"NSNumber(value: {size})" if isinstance(size, str) else str(size) for size in sizes)
    return f"[{', '.join(items)}]"
