"""What can be checked of a reply without the model: its prompt, its ending and its text."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile

from sdkgen.harness.inputs.prompts import ReferencePrompts
from sdkgen.harness.protocol.calls import Call, Method
from sdkgen.harness.protocol.replies import Reply
from sdkgen.harness.steps.texts import first_difference
from sdkgen.tasks.spec import Generation

_REPLACEMENT = "\ufffd"


@dataclass(frozen=True)
class ReplyRules:
    prompts: ReferencePrompts
    generation: Generation
    context: int
    """Zero if the model has no limit."""

    def prompt_problems(self, call: Call, replies: Sequence[Reply]) -> Iterator[str | None]:
        """One for each reply. The history has the SDK's own replies."""
        assert call.decoding is not None
        history: list[str] = []
        in_cache: tuple[int, ...] = ()
        for message, reply in zip(call.texts, replies, strict=True):
            if call.method == Method.COMPLETE:
                yield self._prompt_problem(reply, self.prompts.of_completion(message), ())
                continue
            wanted = self.prompts.of_chat(call.decoding.system, [*history, message])
            yield self._prompt_problem(reply, wanted, in_cache)
            if reply.text or reply.reason != "context-full":
                history += [message, reply.text]
            if reply.generated and self.generation.cache:
                in_cache = reply.prompt + reply.generated[:-1]

    def _prompt_problem(
        self, reply: Reply, wanted: tuple[int, ...], in_cache: tuple[int, ...]
    ) -> str | None:
        if 0 < self.context <= len(wanted):
            return "it took a prompt that does not fit the context" if reply.prompt else None
        if reply.prompt != wanted:
            return first_difference("ids", list(reply.prompt), list(wanted))
        # The last token is always read anew.
        pairs = zip(in_cache, wanted[:-1], strict=False)
        reusable = len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))
        if reply.cached_count != reusable:
            return f"it took {reply.cached_count} tokens from its cache, expected {reusable}"
        return None

    def ending_problem(self, call: Call, reply: Reply) -> str | None:
        wanted: tuple[str, int] | None = None if reply.prompt else ("context-full", 0)
        for count, token in enumerate(reply.generated, start=1):
            if token in self.generation.stop_tokens:
                wanted = wanted or ("stop-token", count)
            elif count == call.number:
                wanted = wanted or ("token-limit", count)
            elif len(reply.prompt) + count == self.context:
                wanted = wanted or ("context-full", count)
        if wanted == (reply.reason, len(reply.generated)):
            return None
        expected = "expected {} after {}".format(*wanted) if wanted else "and should have gone on"
        return f"it ended with {reply.reason} after {len(reply.generated)} tokens, {expected}"

    def text_problem(self, call: Call, reply: Reply) -> str | None:
        if "".join(reply.pieces) != reply.text or not all(reply.pieces):
            return f"its pieces are {list(reply.pieces)}, and its text is {reply.text!r}"
        before = reply.prompt if call.method == Method.COMPLETE else ()
        if reply.reason == "stop-token":
            wanted = self.prompts.text_after(before, reply.generated[:-1])
        else:
            # The SDK drops a character that is cut short.
            wanted = self.prompts.text_after(before, reply.generated).rstrip(_REPLACEMENT)
        if reply.text == wanted or self._differs_only_at_stray_bytes(before, reply):
            return None
        return f"its text is {reply.text!r}, and the tokenizers package decodes {wanted!r}"

    def _differs_only_at_stray_bytes(self, before: Sequence[int], reply: Reply) -> bool:
        """One stray byte token spoils those before it, which a stream has already given."""
        ids = reply.generated[:-1] if reply.reason == "stop-token" else reply.generated
        parts = re.split(f"{_REPLACEMENT}+", self.prompts.text_after(before, ids))
        pattern = ".*".join(map(re.escape, parts))
        return self.prompts.has_byte_tokens and bool(re.fullmatch(pattern, reply.text, re.DOTALL))
