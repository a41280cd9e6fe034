"""Derives a language model's settings from the files that its exporter left."""

from pathlib import Path
from typing import Any

from sdkgen.project.proposals.folder import Surroundings
from sdkgen.project.proposals.text import special_tokens
from sdkgen.project.tasks.answers import LOGITS
from sdkgen.project.tasks.generation import BRANCH_INPUT, SCORE_TYPES, usual_chunk
from sdkgen.project.tasks.ports import Ports
from sdkgen.project.tasks.settings import GenerationSettings
from sdkgen.tasks.tokenizer.facts import open_tokenizer

PAST = GenerationSettings().past
_LANGUAGE_MODEL_CLASSES = ("ForCausalLM", "LMHeadModel")


def is_language_model(files: Surroundings, ports: Ports) -> bool:
    """An export without a cache has the ports of a masked language model."""
    names = [port.name for port in ports.spec.inputs]
    if all(port.name != LOGITS for port in ports.spec.outputs) or "encoder" in "".join(names):
        return False
    classes = map(str, files.table("config.json").get("architectures", ()))
    has_cache = any(name.startswith(PAST) for name in names)
    return has_cache or any(name.endswith(_LANGUAGE_MODEL_CLASSES) for name in classes)


def generation_settings(files: Surroundings, ports: Ports, tokenizer: Path) -> dict[str, Any]:
    output = ports.output(None, [LOGITS], "generation.output", SCORE_TYPES)
    settings: dict[str, Any] = {
        "output": output.name,
        "stop_tokens": _stop_tokens(files, tokenizer),
    }
    if template := _chat_template(files):
        settings |= {"chat_template": template, "template_variables": special_tokens(files)}
    names = [port.name for port in ports.spec.inputs]
    if pasts := [name for name in names if name.startswith(PAST)]:
        shape = ports.input(pasts[0], "generation.past", SCORE_TYPES).shape
        if shape and shape[-1] is None and (size := _head_size(files)):
            settings["head_size"] = size
        settings["prompt_chunk"] = usual_chunk((output.shape or (None,))[-1])
    # Without GroupQueryAttention, the builder's mask has no room for a past before several tokens.
    has_square_mask = files.genai_model() and not any(p.overwrites for p in ports.spec.outputs)
    return settings | ({"one_at_a_time": True} if has_square_mask or BRANCH_INPUT in names else {})


def _stop_tokens(files: Surroundings, tokenizer: Path) -> list[str]:
    """The tokenizer's own is among them, since a chat model's configs often lack it."""
    tables = (
        files.table("generation_config.json"),
        files.genai_model(),
        files.table("config.json"),
    )
    given: object = next((table["eos_token_id"] for table in tables if "eos_token_id" in table), [])
    vocabulary = open_tokenizer(tokenizer).get_vocab()
    ids = given if isinstance(given, list) else [given]
    own = special_tokens(files).get("eos_token")
    return sorted(token for token, number in vocabulary.items() if number in ids or token == own)


def _chat_template(files: Surroundings) -> Path | None:
    inside = "tokenizer_config.json"
    older = files.find(inside) if "chat_template" in files.table(inside) else None
    return files.find("chat_template.jinja") or older


def _head_size(files: Surroundings) -> object:
    decoder = files.genai_model().get("decoder")
    if isinstance(decoder, dict) and "head_size" in decoder:
        return decoder["head_size"]
    config = files.table("config.json")
    width, heads = config.get("hidden_size"), config.get("num_attention_heads")
    shared = width // heads if isinstance(width, int) and isinstance(heads, int) and heads else None
    return config.get("head_dim", shared)
