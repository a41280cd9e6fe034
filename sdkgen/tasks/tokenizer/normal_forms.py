"""What the core needs for Unicode's normal forms, besides each character's decomposition."""

from functools import cache
from itertools import accumulate, pairwise

from tokenizers import normalizers

from sdkgen.tasks.tokenizer.probing import changes, samples

decomposed = normalizers.NFD().normalize_str
_composed = normalizers.NFC().normalize_str
_LOWEST_CLASS, _HIGHEST_CLASS = "\u0334", "\u0345"


def is_hangul_syllable(character: str) -> bool:
    """The core takes these apart and puts them together by arithmetic."""
    return "\uac00" <= character <= "\ud7a3"


@cache
def combining_ranks() -> dict[str, int]:
    """Numbers from one that sort as the combining classes do. Starters are left out."""

    def is_mark(character: str) -> bool:
        """Only a starter keeps the two marks from changing places."""
        result = decomposed(_HIGHEST_CLASS + character + _LOWEST_CLASS)
        return result[0] != _HIGHEST_CLASS and character in result

    ordered = decomposed("".join(c for c in samples() if not c.isalpha() and is_mark(c)))
    rises = (decomposed(second + first) != second + first for first, second in pairwise(ordered))
    return dict(zip(ordered, accumulate(rises, initial=1), strict=True))


@cache
def compositions() -> dict[str, int]:
    """The code point that each pair of characters composes into."""
    return {
        _composed(parts[:-1]) + parts[-1]: ord(c)
        for c, parts in changes(decomposed).items()
        if _composed(c) == c and not is_hangul_syllable(c)
    }
