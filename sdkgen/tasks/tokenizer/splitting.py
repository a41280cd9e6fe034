"""Pre-tokenizers, as the stages that core/text/splitter.h takes each word through."""

from enum import IntEnum

from sdkgen.tasks.tokenizer import rewriting
from sdkgen.tasks.tokenizer.automata import automaton
from sdkgen.tasks.tokenizer.characters import EVERYTHING
from sdkgen.tasks.tokenizer.components import Component, UnsupportedError, members
from sdkgen.tasks.tokenizer.layout import counted, numbers
from sdkgen.tasks.tokenizer.patterns import Pattern, Repeat, choice, literal, pattern_of
from sdkgen.tasks.tokenizer.probing import digits, punctuation, whitespace, word_characters

_MOST_STAGES = 64
_GPT2 = r"'s|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+"
# For each behaviour, which neighbours become one word. True is a delimiter, and False other text.
_JOINED = {
    "Removed": [],
    "Isolated": [],
    "Contiguous": [(True, True), (False, False)],
    "MergedWithPrevious": [(False, True)],
    "MergedWithNext": [(True, False)],
}


class _Stage(IntEnum):
    SPLIT = 0
    REWRITE = 1


def pre_tokenizer(component: Component | None, normalizer: Component | None) -> bytes:
    stages = []
    is_rewritten = bool(members(normalizer, "normalizers"))
    for part in members(component, "pretokenizers"):
        # "First" means at the start of the original text, whose positions the core does not keep.
        if is_rewritten and part.get("prepend_scheme") == "first":
            raise UnsupportedError("the prepend_scheme 'first' after a step that rewrites the text")
        is_rewritten |= part["type"] in ("ByteLevel", "Metaspace")
        stages += _stages_of(part)
    if len(stages) > _MOST_STAGES:
        raise UnsupportedError(f"a pre_tokenizer of more than {_MOST_STAGES} steps")
    return counted(stages)


def _stages_of(part: Component) -> list[bytes]:
    match part["type"]:
        case "BertPreTokenizer":
            return [_words(choice(punctuation(), Repeat(~(punctuation() | whitespace()), 1)))]
        case "ByteLevel":
            return _byte_level(part)
        case "CharDelimiterSplit":
            return [_split(literal(part["delimiter"]), "Removed")]
        case "Digits":
            return [_split(digits(), "Isolated" if part["individual_digits"] else "Contiguous")]
        case "FixedLength":
            if part["length"] == 0:
                raise UnsupportedError("a FixedLength of 0")
            return [_words(Repeat(EVERYTHING, 1, part["length"]))]
        case "Metaspace":
            return _metaspace(part)
        case "Punctuation":
            return [_split(punctuation(), part["behavior"])]
        case "Whitespace":
            others = ~(word_characters() | whitespace())
            return [_words(choice(Repeat(word_characters(), 1), Repeat(others, 1)))]
        case "WhitespaceSplit":
            return [_split(whitespace(), "Removed")]
        case _:
            return [_split(pattern_of(part["pattern"]), part["behavior"], invert=part["invert"])]


def _byte_level(part: Component) -> list[bytes]:
    stages = []
    if part["add_prefix_space"]:
        stages.append(_rewrite(rewriting.prefix(" ", unless_there=True)))
    if part["use_regex"]:
        stages.append(_split(pattern_of({"Regex": _GPT2}), "Isolated"))
    return [*stages, _rewrite(rewriting.SPELL_BYTES)]


def _metaspace(part: Component) -> list[bytes]:
    mark, scheme = part["replacement"], part["prepend_scheme"]
    steps = [rewriting.replace(literal(" "), mark)]
    if scheme != "never":
        steps.append(rewriting.prefix(mark, unless_there=True, only_first=scheme == "first"))
    splits = [_split(literal(mark), "MergedWithNext")] if part["split"] else []
    return [_rewrite(*steps), *splits]


def _rewrite(*steps: bytes) -> bytes:
    return numbers(_Stage.REWRITE) + counted(steps)


def _words(pattern: Pattern) -> bytes:
    return _split(pattern, "Removed", invert=True)


def _split(pattern: Pattern, behavior: str, *, invert: bool = False) -> bytes:
    """The rules are bit masks, in which a match counts as 1 and the text between matches as 0."""
    removed = 1 << (not invert) if behavior == "Removed" else 0
    joined = sum(1 << 2 * (left ^ invert) + (right ^ invert) for left, right in _JOINED[behavior])
    return numbers(_Stage.SPLIT) + automaton(pattern) + numbers(removed, joined)
