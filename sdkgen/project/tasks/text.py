"""Decides how text becomes a model's inputs."""

from dataclasses import replace

from sdkgen.errors import BadInputError
from sdkgen.project.tasks.ports import Ports, Tensor
from sdkgen.project.tasks.settings import TextSettings
from sdkgen.tasks.spec import TABLE_SUFFIX, TaskName, TextInput
from sdkgen.tasks.tokenizer.facts import TokenizerFacts, fingerprint

USUAL_INPUTS = {
    "ids": "input_ids",
    "mask": "attention_mask",
    "type_ids": "token_type_ids",
    "positions": "position_ids",
}
TEXT_TASKS = ("text-embedding", "text-classification", "text-generation")
_USUAL_PAD_TOKENS = ("[PAD]", "<pad>")


def plan_text(
    settings: TextSettings, facts: TokenizerFacts, ports: Ports, task: TaskName | None
) -> TextInput:
    text = TextInput(
        settings.tokenizer,
        ports.spec.file_name + TABLE_SUFFIX,
        fingerprint(facts.ids),
        settings.max_tokens or 0,
        _pad_id(settings, facts),
        settings.padding_side,
        settings.truncation_side,
    )
    if task in TEXT_TASKS:
        text = _with_inputs(text, settings, ports, is_one_run=task != "text-generation")
    elif named := USUAL_INPUTS.keys() & settings.model_fields_set:
        raise BadInputError(f"text.{min(named)} is only for a text task. Set task, or remove it.")
    if 0 < text.max_tokens <= facts.added_to_a_text:
        raise BadInputError(
            f"text.max_tokens is {text.max_tokens}, and the tokenizer adds "
            f"{facts.added_to_a_text} tokens of its own to each text. Raise it."
        )
    return text


def _pad_id(settings: TextSettings, facts: TokenizerFacts) -> int:
    if settings.pad_token is None:
        # Any id will do where there is none, since the mask hides it.
        return next((facts.ids[token] for token in _USUAL_PAD_TOKENS if token in facts.ids), 0)
    if settings.pad_token not in facts.ids:
        raise BadInputError(
            f"text.pad_token: {settings.tokenizer} has no token {settings.pad_token!r}. "
            "Name one of its tokens."
        )
    return facts.ids[settings.pad_token]


def _with_inputs(
    text: TextInput, settings: TextSettings, ports: Ports, *, is_one_run: bool
) -> TextInput:
    present = {port.name for port in ports.spec.inputs}
    inputs: dict[str, Tensor] = {}
    for role, usual in USUAL_INPUTS.items():
        given = getattr(settings, role)
        if given is not None or usual in present or role == "ids":
            inputs[role] = _token_input(ports, usual if given is None else given, f"text.{role}")
    names = {role: tensor.name for role, tensor in inputs.items()}
    if len(set(names.values())) < len(names):
        raise BadInputError(f"text gives one input two roles: {names}. Name each input once.")
    batch, length = (size or 0 for size in inputs["ids"].shape or (None, None))
    limit = length if is_one_run else 0
    if settings.max_tokens is None and not limit:
        raise BadInputError(
            "Set text.max_tokens to the most tokens that the model takes, such as 512, "
            "or to 0 if it has no limit."
        )
    if limit and text.max_tokens > limit:
        raise BadInputError(
            f"text.max_tokens is {text.max_tokens}, and the model takes exactly {length} tokens. "
            "Lower it, or leave it out."
        )
    return replace(
        text,
        max_tokens=text.max_tokens or limit,
        ids=names["ids"],
        mask=names.get("mask"),
        type_ids=names.get("type_ids"),
        positions=names.get("positions"),
        fixed_length=length,
        fixed_batch=batch,
    )


def _token_input(ports: Ports, name: str, key: str) -> Tensor:
    tensor = ports.input(name, key, ("int64", "int32"))
    if tensor.shape is not None and len(tensor.shape) != 2:
        raise BadInputError(f"{key} is {tensor}. It must have the shape [texts, tokens].")
    return tensor
