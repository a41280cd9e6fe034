"""What several languages write alike: ports, C strings and comments."""

import re
import textwrap
from urllib.parse import quote

from sdkgen.model.spec import (
    Dimension,
    MapType,
    OptionalType,
    Port,
    SequenceType,
    TensorType,
    ValueType,
)

_LINE_LENGTH = 100


def declaration(port: Port) -> str:
    """The port in the notation of core/values/signature.h. It needs no escaping in any language."""
    text = _bare_type(port.type)
    if isinstance(port.type, TensorType) and port.type.shape is not None:
        text += f"[{','.join(map(_dimension, port.type.shape))}]"
    text += "=" if port.is_optional else ""
    return text if port.overwrites is None else f"{text}@{quote(port.overwrites, safe='')}"


def _bare_type(value_type: ValueType) -> str:
    match value_type:
        case TensorType(element):
            return element.name
        case SequenceType(item):
            return f"sequence<{_bare_type(item)}>"
        case MapType(key, value):
            return f"map<{key.name},{value.name}>"
        case OptionalType(item):
            return f"optional<{_bare_type(item)}>"


def _dimension(size: Dimension) -> str:
    if not isinstance(size, str):
        return "?" if size is None else str(size)
    symbol = quote(size, safe="")
    return f"%3{symbol}" if symbol.isdigit() else symbol


def c_string(text: str) -> str:
    return f'"{"".join(map(literal_byte, text.encode()))}"'


def literal_byte(byte: int) -> str:
    # A question mark could start a trigraph.
    is_plain = 0x20 <= byte < 0x7F and chr(byte) not in '"\\?'
    return chr(byte) if is_plain else f"\\{byte:03o}"


def markdown(text: str) -> str:
    """For a README or a `///` comment."""
    return re.sub(r"[\\`*<>&@|{}]|\?(?=\?)|(?<=\])\(", lambda m: f"&#{ord(m[0])};", printable(text))


def printable(text: str) -> str:
    return "".join(
        letter if letter.isprintable() else "\N{REPLACEMENT CHARACTER}" for letter in text
    )


def line_comment(text: str, start: str) -> str:
    """`start` is each line's indentation and marker."""
    return textwrap.fill(
        text, _LINE_LENGTH, initial_indent=start, subsequent_indent=start, break_on_hyphens=False
    )


def doc_comment(text: str, indent: str = "") -> str:
    """As Java and TypeScript write one: on one line if it fits."""
    if len(line := f"{indent}/** {text} */") <= _LINE_LENGTH:
        return line
    return f"{indent}/**\n{line_comment(text, f'{indent} * ')}\n{indent} */"
