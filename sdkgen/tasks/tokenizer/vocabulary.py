"""The tokens themselves: their spellings, and the added ones."""

from enum import IntFlag

from tokenizers import Tokenizer

from sdkgen.tasks.tokenizer.characters import NOTHING
from sdkgen.tasks.tokenizer.components import UnsupportedError
from sdkgen.tasks.tokenizer.layout import array, code_map, strings
from sdkgen.tasks.tokenizer.probing import whitespace, word_characters
from sdkgen.tasks.tokenizer.trie import trie


class _Flag(IntFlag):
    EXISTS = 1
    SPECIAL = 2
    SKIPPED_IN_DECODING = 4
    LSTRIP = 8
    RSTRIP = 16
    SINGLE_WORD = 32


def vocabulary(tokenizer: Tokenizer, model_ids: dict[str, int]) -> bytes:
    added = tokenizer.get_added_tokens_decoder()
    # A Unigram vocabulary may hold a token twice. Its last id counts, and so the highest is here.
    size = 1 + max([-1, *model_ids.values(), *added])
    own = {token.content for token in added.values()} - model_ids.keys()
    if len({*model_ids.values(), *added}) < len(model_ids) + len(own):
        raise UnsupportedError("an added token with the id of another token")
    tokens = [tokenizer.id_to_token(i) for i in range(size)]
    flags = [int(token is not None) for token in tokens]
    special = {token.content for token in added.values() if token.special}
    for i, token in added.items():
        flags[i] |= (
            _Flag.SPECIAL * token.special
            # `tokenizers` goes by the normalized spelling, and so can miss a special token.
            | _Flag.SKIPPED_IN_DECODING * (tokens[i] in special)
            | _Flag.LSTRIP * token.lstrip
            | _Flag.RSTRIP * token.rstrip
            | _Flag.SINGLE_WORD * token.single_word
        )
    return (
        array(flags, "u1")
        + strings([(token or "").encode() for token in tokens])
        + trie(model_ids)
        + trie({token.content: i for i, token in added.items()})
    )


def added_tokens(tokenizer: Tokenizer, *, normalized: bool) -> bytes:
    """Those that are looked for before normalizing, or those that are looked for after it."""
    added = tokenizer.get_added_tokens_decoder()
    chosen = {i: token for i, token in added.items() if token.normalized == normalized}
    ids: dict[str, int] = {}
    for i, token in chosen.items():
        sought = token.content
        if normalized and tokenizer.normalizer is not None:
            sought = tokenizer.normalizer.normalize_str(sought)
        if not sought or ids.setdefault(sought, i) != i:
            raise UnsupportedError(
                f"the added token {token.content!r} that normalizes to nothing or to another one"
            )
    spaces = whitespace() if any(t.lstrip or t.rstrip for t in chosen.values()) else NOTHING
    letters = word_characters() if any(t.single_word for t in chosen.values()) else NOTHING
    return trie(ids) + code_map(spaces.dense() + 2 * letters.dense())
