"""Decides the conversations and completions that check a language model."""

from collections.abc import Sequence
from dataclasses import dataclass

from sdkgen.harness.inputs.prompts import ReferencePrompts
from sdkgen.harness.inputs.raw import Text
from sdkgen.harness.protocol.calls import Call, Decoding, Method
from sdkgen.harness.results import Step
from sdkgen.tasks.spec import Generation, Tasks

_TOKENS_IN_A_REPLY = 24
_TURNS = 3
_MOST_TEXTS = 12
_LONGEST_CHUNK = 128
_SYSTEM = "You are a guide. Answer briefly."
_MESSAGES = {
    "first": "Tell me about the sea.",
    "second": " Why is that so?\n",
    "third": "Où est 東京 👍🏽?",
}
_SENTENCE = "On day {} we walked {} miles. "


@dataclass(frozen=True)
class GenerationPlan:
    prompts: ReferencePrompts
    calls: Sequence[Call]
    notes: tuple[str, ...] = ()


def plan_generation(tasks: Tasks, given: Sequence[Text]) -> GenerationPlan | None:
    """With built-in prompts if none are given."""
    if tasks.generation is None or tasks.text is None:
        return None
    generation = tasks.generation
    prompts = ReferencePrompts(tasks.text, generation.chat)
    if not given:
        return GenerationPlan(prompts, _built_in(generation, prompts, tasks.text.max_tokens))
    texts = given[:_MOST_TEXTS]
    note = f"Generated text for the first {len(texts)} of the {len(given)} lines."
    return GenerationPlan(prompts, _calls(generation, texts), (note,) * (len(texts) < len(given)))


def _built_in(generation: Generation, prompts: ReferencePrompts, context: int) -> list[Call]:
    texts = [Text(f"the built-in {name} prompt", text) for name, text in _MESSAGES.items()]
    calls = _calls(generation, texts)
    if chat := generation.chat:
        special = prompts.special_tokens()
        written = [token for token in special if token in chat.template] or special
        message = Text("the built-in prompt with special tokens", f"Read {''.join(written[:3])}.")
        calls.append(_call(Method.CHAT, [message], _SYSTEM if chat.format.system else ""))
    # Longer than a chunk, so that it is read in several runs.
    length = min(generation.first_chunk, _LONGEST_CHUNK, context // 2 or _LONGEST_CHUNK)
    story = Text("the built-in long prompt", _story(prompts, length))
    return [*calls, _call(Method.COMPLETE, [story])]


def _story(prompts: ReferencePrompts, length: int) -> str:
    words = "".join(_SENTENCE.format(day, day * 7 % 23) for day in range(1, length + 2)).split()
    starts = (" ".join(words[:count]) for count in range(1, len(words)))
    return next((text for text in starts if len(prompts.of_completion(text)) > length), words[0])


def _calls(generation: Generation, texts: Sequence[Text]) -> list[Call]:
    if generation.chat is None:
        return [_call(Method.COMPLETE, [text]) for text in texts]
    return [_call(Method.CHAT, texts[at : at + _TURNS]) for at in range(0, len(texts), _TURNS)]


def _call(method: Method, texts: Sequence[Text], system: str = "") -> Call:
    names, contents = tuple(text.name for text in texts), tuple(text.text for text in texts)
    decoding = Decoding(system=system)
    return Call(
        method, Step.GENERATION, names, contents, number=_TOKENS_IN_A_REPLY, decoding=decoding
    )
