"""A prompt's tokens and a reply's text, made by Jinja and `tokenizers` and without the core."""

import re
from collections.abc import Sequence

from tokenizers import AddedToken

from sdkgen.tasks.chat.template import ChatTemplate
from sdkgen.tasks.spec import Chat, TextInput
from sdkgen.tasks.tokenizer.facts import open_tokenizer

# Noncharacters, which Unicode keeps for a program's own use.
_IN_A_MESSAGE, _BY_THE_TEMPLATE, _END = "\ufdd0", "\ufdd1", "\ufdd2"


class ReferencePrompts:
    def __init__(self, text: TextInput, chat: Chat | None) -> None:
        self._tokenizer = open_tokenizer(text.tokenizer)
        self._chat = _ChatEncoder(text, chat) if chat else None
        self.has_byte_tokens = self._tokenizer.token_to_id("<0x80>") is not None

    def of_completion(self, text: str) -> tuple[int, ...]:
        return tuple(self._tokenizer.encode(text).ids)

    def of_chat(self, system: str, texts: Sequence[str]) -> tuple[int, ...]:
        """`texts` are messages and replies in turn."""
        assert self._chat is not None
        return self._chat.ids(system, texts)

    def text_after(self, before: Sequence[int], ids: Sequence[int]) -> str:
        """A token's text can depend on those before it, as for a first space."""
        start, whole = self._tokenizer.decode(before), self._tokenizer.decode([*before, *ids])
        return str(whole[len(start) :] if whole.startswith(start) else self._tokenizer.decode(ids))

    def special_tokens(self) -> list[str]:
        added = self._tokenizer.get_added_tokens_decoder().values()
        return [token.content for token in added if token.special]

    def describe(self, token: int) -> str:
        return f"{token} ({self._tokenizer.decode([token], skip_special_tokens=False)!r})"


class _ChatEncoder:
    """`tokenizers` takes either all spellings of special tokens for text, or none.

    So it is told to take all for text, and gets an alias for each one that the template writes.
    """

    def __init__(self, text: TextInput, chat: Chat) -> None:
        self._template = ChatTemplate(chat.template, chat.variables)
        self._tokenizer = open_tokenizer(text.tokenizer)
        added = self._tokenizer.get_added_tokens_decoder()
        self._special = {number: token for number, token in added.items() if token.special}
        self._ids = {token.content: number for number, token in self._special.items()}
        longest_first = sorted(self._ids, key=len, reverse=True)
        self._spelling = re.compile("|".join(map(re.escape, longest_first)) or "(?!)")
        self._tokenizer.encode_special_tokens = True
        self._tokenizer.add_tokens([_alias(*item) for item in self._special.items()])
        self._aliased = {
            self._tokenizer.token_to_id(_marked(_BY_THE_TEMPLATE, number)): number
            for number in self._special
        }

    def ids(self, system: str, texts: Sequence[str]) -> tuple[int, ...]:
        hidden = [self._mark(_IN_A_MESSAGE, text) for text in (system, *texts)]
        prompt = self._mark(_BY_THE_TEMPLATE, self._template.prompt(hidden[0], hidden[1:]))
        for spelling, number in self._ids.items():
            prompt = prompt.replace(_marked(_IN_A_MESSAGE, number), spelling)
        ids = self._tokenizer.encode(prompt, add_special_tokens=False).ids
        return tuple(self._aliased.get(number, number) for number in ids)

    def _mark(self, kind: str, text: str) -> str:
        return self._spelling.sub(lambda found: _marked(kind, self._ids[found[0]]), text)


def _marked(kind: str, number: int) -> str:
    return f"{kind}{number}{_END}"


def _alias(number: int, token: AddedToken) -> AddedToken:
    how = {key: getattr(token, key) for key in ("single_word", "lstrip", "rstrip")}
    return AddedToken(_marked(_BY_THE_TEMPLATE, number), normalized=False, **how)
