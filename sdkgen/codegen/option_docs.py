"""The words in which every language's comments, and the manual, describe an option."""

from collections.abc import Callable

from sdkgen.schema.enums import EnumMember
from sdkgen.schema.options import Form, Option
from sdkgen.sizes import format_size

SpellMember = Callable[[EnumMember], str]


def default_of(option: Option, spell: SpellMember) -> str | None:
    """None if the option is empty by default."""
    if option.default_in_words or option.default is None:
        return option.default_in_words
    if option.enum:
        return spell(option.enum.member(str(option.default)))
    if isinstance(option.default, bool):
        return "on" if option.default else "off"
    if option.type == "number":
        return f"{option.default:g}"
    if option.type == "size":
        return format_size(int(option.default)).replace(".0 ", " ")
    return f"`{option.default}`" if option.type == "text" else str(option.default)


def description(option: Option, language: Form, spell: SpellMember) -> str:
    default = default_of(option, spell)
    sentences = (
        option.summary,
        option.notes.get(language),
        default and f"The default is {default}.",
    )
    return " ".join(filter(None, sentences))
