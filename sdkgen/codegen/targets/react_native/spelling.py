"""How TypeScript writes a type, and text from a model so that it stays text."""

from sdkgen.codegen.members import Member
from sdkgen.codegen.names import lower_first as lower_first  # For templates, as `ts.lower_first`.
from sdkgen.codegen.spelling import markdown
from sdkgen.model.spec import MapType, SequenceType, TensorType, ValueType, without_optional
from sdkgen.schema.element_types import ElementType

_SCALARS = {"string": "string", "int64": "bigint"}


def string(text: str) -> str:
    escaped = (
        letter if " " <= letter <= "~" and letter not in "'\\" else f"\\u{{{ord(letter):x}}}"
        for letter in text
    )
    return f"'{''.join(escaped)}'"


def comment(text: str) -> str:
    """Editors show a doc comment as Markdown, which also escapes the `*` that could end it."""
    return markdown(text)


def array_class(element: ElementType) -> str:
    if element.kind == "String":
        return "Array"
    if element.kind == "Float":
        return f"Float{element.bits}Array"
    name = f"{'Int' if element.kind == 'Signed' else 'Uint'}{max(8, element.bits)}Array"
    return f"Big{name}" if element.bits == 64 else name


def member_type(member: Member) -> str:
    if member.is_group:
        return f"readonly {_single_type(member)}[]"
    is_absent_output = member.is_optional and member.role == "output"
    return f"{_single_type(member)} | undefined" if is_absent_output else _single_type(member)


def _single_type(member: Member) -> str:
    value_type = without_optional(member.type)
    if member.role == "input" and isinstance(value_type, TensorType):
        return f"sdk.TensorInput<'{value_type.element.name}'>"
    return _value_type(value_type)


def _value_type(value_type: ValueType) -> str:
    match without_optional(value_type):
        case TensorType(element):
            return f"sdk.Tensor<'{element.name}'>"
        case SequenceType(item):
            inner = _value_type(item)
            return (
                f"readonly ({inner})[]" if inner.startswith("readonly") else f"readonly {inner}[]"
            )
        case MapType(key, value):
            return f"ReadonlyMap<{_SCALARS[key.name]}, {_SCALARS.get(value.name, 'number')}>"
