"""Post-processors, as the order of the special tokens and the texts in a model's input."""

from tokenizers import Tokenizer

from sdkgen.tasks.tokenizer.components import Component, UnsupportedError, members
from sdkgen.tasks.tokenizer.layout import NONE, array

_FIRST, _SECOND = NONE, NONE - 1
_Template = list[tuple[int, int]]
"""An id or the place of a text, with its type id."""


def templates(tokenizer: Tokenizer, component: Component | None) -> bytes:
    """For one text, and for a pair."""
    # ByteLevel changes only offsets.
    adding = [part for part in members(component, "processors") if part["type"] != "ByteLevel"]
    if len(adding) > 1:
        raise UnsupportedError("two post_processors that add tokens")
    single, pair = (
        _templates_of(adding[0]) if adding else ([(_FIRST, 0)], [(_FIRST, 0), (_SECOND, 1)])
    )
    if _SECOND in dict(single):
        raise UnsupportedError("a template for one text that names a second")
    for i, type_id in (*single, *pair):
        if i < _SECOND and tokenizer.id_to_token(i) is None:
            raise UnsupportedError(f"a post_processor that adds the unknown id {i}")
        if type_id >= 1 << 31:
            raise UnsupportedError(f"the type id {type_id}")
    return array(single) + array(pair)


def _templates_of(part: Component) -> tuple[_Template, _Template]:
    if part["type"] == "TemplateProcessing":
        return _listed(part, "single"), _listed(part, "pair")
    start, end = part["cls"][1], part["sep"][1]
    single = [(start, 0), (_FIRST, 0), (end, 0)]
    if part["type"] == "BertProcessing":
        return single, [*single, (_SECOND, 1), (end, 1)]
    return single, [*single, (end, 0), (_SECOND, 0), (end, 0)]


def _listed(part: Component, key: str) -> _Template:
    template: _Template = []
    for [(kind, piece)] in (entry.items() for entry in part[key]):
        if kind == "Sequence":
            ids = [_FIRST if piece["id"] == "A" else _SECOND]
        elif piece["id"] in part["special_tokens"]:
            ids = part["special_tokens"][piece["id"]]["ids"]
        else:
            raise UnsupportedError(f"a template that names the unknown token {piece['id']!r}")
        template += [(i, piece["type_id"]) for i in ids]
    return template
