"""Decides how a decoder-only model is driven, token by token."""

from sdkgen.errors import BadInputError
from sdkgen.project.tasks.answers import LOGITS
from sdkgen.project.tasks.chat import plan_chat
from sdkgen.project.tasks.ports import Ports, Tensor
from sdkgen.project.tasks.settings import GenerationSettings
from sdkgen.sizes import MIB
from sdkgen.tasks.spec import CacheTensor, Generation, TextInput
from sdkgen.tasks.tokenizer.facts import TokenizerFacts

BRANCH_INPUT = "use_cache_branch"
SCORE_TYPES = ("float32", "float16", "bfloat16")
_WHOLE_TEXT = (1 << 31) - 1
_USUAL_VOCABULARY = 1 << 16


def plan_generation(
    settings: GenerationSettings, text: TextInput, facts: TokenizerFacts, ports: Ports
) -> Generation:
    _refuse_other_kinds(text, ports)
    output = ports.output(settings.output, [LOGITS], "generation.output", SCORE_TYPES)
    if output.shape is not None and len(output.shape) not in (2, 3):
        raise BadInputError(
            f"generation.output is {output}. It must have the shape [batch, tokens, vocabulary]."
        )
    scores = (output.shape or (None,))[-1]
    # A tokenizer may have a few added tokens that the model never gives.
    if scores is not None and scores < 0.9 * len(facts.ids):
        raise BadInputError(
            f"generation.output is {output}, and the tokenizer has {len(facts.ids):,} tokens. "
            "Export the model with its language-model head, and use its own tokenizer."
        )
    names = [port.name for port in ports.spec.inputs]
    cache = tuple(
        _cache_tensor(name, settings, ports) for name in names if name.startswith(settings.past)
    )
    is_merged = BRANCH_INPUT in names
    chunk = settings.prompt_chunk or usual_chunk(scores)
    if text.fixed_length:
        if not cache:
            raise _fixed_shape(text.ids)
        chunk = 1
    # A merged model's second branch was traced with one token, and may not mask more.
    one_at_a_time = is_merged if settings.one_at_a_time is None else settings.one_at_a_time
    return Generation(
        output.name,
        cache,
        ports.input(BRANCH_INPUT, "generation", ("bool",)).name if is_merged else None,
        chunk if cache else _WHOLE_TEXT,
        1 if one_at_a_time else chunk,
        tuple(_stop_token(token, text, facts) for token in settings.stop_tokens),
        plan_chat(settings, facts),
    )


def usual_chunk(vocabulary: int | None) -> int:
    """As many tokens as have 16 MiB of scores, rounded down to a power of two from 16 to 128."""
    fitting = 16 * MIB // (4 * (vocabulary or _USUAL_VOCABULARY))
    return max(size for size in (16, 32, 64, 128) if size <= max(fitting, 16))


def _refuse_other_kinds(text: TextInput, ports: Ports) -> None:
    for port in ports.spec.inputs:
        if "encoder" in port.name:
            raise BadInputError(
                f"text-generation takes decoder-only models, and the input {port.name!r} comes "
                "from an encoder. Remove task, and use the tokenizer with run."
            )
    if text.fixed_length > 1 or text.fixed_batch > 1:
        raise _fixed_shape(text.ids)
    if text.mask and (ports.input(text.mask, "text.mask", ("int64", "int32")).shape or [0])[-1]:
        raise _fixed_shape(text.mask)
    if text.type_ids is not None:
        raise BadInputError(
            f"text-generation cannot fill the input {text.type_ids!r}. Export the model without it."
        )


def _fixed_shape(name: str | None) -> BadInputError:
    return BadInputError(
        f"text-generation needs the input {name!r} to take one text of any length, and it has a "
        "fixed shape. Export the model with open sizes."
    )


def _cache_tensor(name: str, settings: GenerationSettings, ports: Ports) -> CacheTensor:
    past = ports.input(name, "generation.past", SCORE_TYPES)
    present = settings.present + name.removeprefix(settings.past)
    if all(port.name != present for port in ports.spec.outputs):
        raise BadInputError(
            f"The input {name!r} needs the output {present!r}, which the model lacks. Export it "
            "with its cache, or set generation.present to what those outputs' names start with."
        )
    ports.output(present, (), "generation.present", (past.element.name,))
    rows, width = _layout(past, settings.head_size)
    return CacheTensor(name, present, rows, width)


def _layout(past: Tensor, head_size: int | None) -> tuple[tuple[int, ...], int]:
    shape = past.shape or ()
    heads = tuple(size for size in shape[1:-2] if size)
    is_usual = len(shape) in (3, 4) and len(heads) == len(shape) - 3
    if not is_usual or shape[0] not in (None, 1) or shape[-2] is not None:
        raise BadInputError(
            f"The cache has the input {past}. It must have the shape [batch, heads, tokens, size], "
            "with a fixed count of heads and an open count of tokens."
        )
    if (width := shape[-1] or head_size) is None:
        raise BadInputError(
            f"The cache has the input {past}. Set generation.head_size to its last size, which "
            "config.json calls head_dim."
        )
    return (1, *heads), width


def _stop_token(token: str, text: TextInput, facts: TokenizerFacts) -> int:
    if token not in facts.ids:
        raise BadInputError(
            f"generation.stop_tokens: {text.tokenizer} has no token {token!r}. "
            "Name one of its tokens."
        )
    return facts.ids[token]
