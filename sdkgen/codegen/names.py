"""The one place that turns names into identifiers. All languages get the same ones."""

import hashlib
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

from sdkgen.codegen import reserved
from sdkgen.errors import BadInputError

_WORD = re.compile(r"[A-Z]+(?![a-z])[0-9]*|[A-Z]?[a-z]+[0-9]*|[0-9]+")
_FAMILY = re.compile(f"({'|'.join(sorted(reserved.APPLE['method_families']))})(?![a-z])")
_LONGEST = 96
# Without case, because a class is also a file on Windows and macOS.
_TAKEN = {word.lower() for word in reserved.CLASSES}


def upper_first(word: str) -> str:
    return word[:1].upper() + word[1:]


def lower_first(word: str) -> str:
    return word[:1].lower() + word[1:]


def constant(identifier: str) -> str:
    return re.sub(r"(?<=.)(?=[A-Z])", "_", identifier).upper()


def _unaccented(name: str) -> str:
    letters = unicodedata.normalize("NFKD", name)
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def _pascal_case(name: str) -> str:
    return "".join(word.capitalize() for word in _WORD.findall(_unaccented(name)))


def is_member_name(word: str) -> bool:
    """Whether every language takes it as it is."""
    is_camel_case = len(word) <= _LONGEST and re.fullmatch(r"[a-z][A-Za-z0-9]*", word)
    return bool(is_camel_case) and word not in reserved.MEMBERS and not _FAMILY.match(word)


def _member(name: str, role: str) -> str:
    pascal = _pascal_case(name)[:_LONGEST]
    camel = lower_first(pascal)
    return camel if is_member_name(camel) else role + pascal


def member_identifiers(names: Sequence[str], role: str) -> list[str]:
    """A distinct identifier for each name, whatever their order. `role` is "input" or "output".

    A name that no language would take gets the role as a prefix. One that loses letters or
    collides gets a suffix that depends on that name alone, unless it is its own identifier.
    """
    plain = [_member(name, role) for name in names]
    counts = Counter(plain)

    def needs_suffix(name: str, identifier: str) -> bool:
        loses_letters = not _unaccented(name).isascii()
        return loses_letters or (counts[identifier] > 1 and name != identifier)

    # A plain identifier has no underscore, so it cannot collide with a suffixed one.
    return [
        f"{identifier}_{hashlib.sha256(name.encode()).hexdigest()[:8]}"
        if needs_suffix(name, identifier)
        else identifier
        for name, identifier in zip(names, plain, strict=True)
    ]


def type_name(name: str) -> str:
    """A class name: `name` itself if it is one, else its words."""
    result = name if re.fullmatch(r"[A-Z][A-Za-z0-9]*", name) else _pascal_case(name)[:_LONGEST]
    if not _unaccented(name).isascii():
        result += hashlib.sha256(name.encode(errors="replace")).hexdigest()[:8].capitalize()
    if not result[:1].isalpha() or result.lower() in _TAKEN or re.match("NS[A-Z]", result):
        return f"Onnx{result}"
    return result


def check_package(package: str) -> str:
    parts = package.split(".")
    is_valid = len(parts) > 1 and all(
        re.fullmatch(r"[A-Za-z][A-Za-z0-9_]*", part) for part in parts
    )
    if not is_valid or reserved.JAVA["keywords"] & set(parts) or parts[0] == "java":
        raise BadInputError(
            f"{package!r} is not a package that Android accepts. Give two or more words with dots "
            "between them, none of them a Java keyword, such as com.example.minilm."
        )
    return package
