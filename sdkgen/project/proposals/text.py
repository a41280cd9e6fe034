"""Derives a tokenizer's settings from tokenizer_config.json and config.json."""

from typing import Any

from sdkgen.errors import BadInputError
from sdkgen.project.proposals.folder import Surroundings

FILE_NAME = "tokenizer.json"

# transformers writes an enormous limit where it knows none.
_NO_LIMIT_FROM = 1 << 31
# These count positions from after the id of their padding.
_SHIFTED_POSITIONS = ("camembert", "data2vec-text", "longformer", "mpnet", "roberta", "xlm-roberta")
# transformers lays these keys of tokenizer_config.json over these options of tokenizer.json.
_OVERRIDES = {
    ("normalizer", "BertNormalizer"): {
        "do_lower_case": "lowercase",
        "strip_accents": "strip_accents",
        "tokenize_chinese_chars": "handle_chinese_chars",
    },
    ("pre_tokenizer", "ByteLevel"): {"add_prefix_space": "add_prefix_space"},
}
_SPECIAL_ROLES = ("bos", "eos", "unk", "sep", "pad", "cls", "mask")
_SAVING_ADVICE = (
    f"transformers writes the right {FILE_NAME} with "
    "AutoTokenizer.from_pretrained(NAME).save_pretrained(FOLDER)."
)


def text_settings(files: Surroundings) -> dict[str, Any]:
    if (tokenizer := files.find(FILE_NAME)) is None:
        raise BadInputError(f"There is no {FILE_NAME} beside the model. {_SAVING_ADVICE}")
    config = _config(files)
    _refuse_overrides(files.table(FILE_NAME), config)
    settings = {"tokenizer": tokenizer, "max_tokens": _max_tokens(files)}
    if (pad_token := special_tokens(files).get("pad_token")) is not None:
        settings["pad_token"] = pad_token
    return settings | {key: config.get(key, "right") for key in ("padding_side", "truncation_side")}


def special_tokens(files: Surroundings) -> dict[str, Any]:
    """Their spellings, under the names that a chat template knows them by."""
    config = _config(files)
    tokens = {f"{role}_token": config.get(f"{role}_token") for role in _SPECIAL_ROLES}
    return {
        name: token.get("content") if isinstance(token, dict) else token
        for name, token in tokens.items()
        if token is not None
    }


def _config(files: Surroundings) -> dict[str, Any]:
    return files.table("special_tokens_map.json") | files.table("tokenizer_config.json")


def _refuse_overrides(tokenizer: dict[str, Any], config: dict[str, Any]) -> None:
    for (role, kind), options in _OVERRIDES.items():
        step = tokenizer.get(role)
        if not isinstance(step, dict) or step.get("type") != kind:
            continue
        for key, option in options.items():
            # Left open, strip_accents follows lowercase.
            actual = step.get("lowercase") if step.get(option) is None else step[option]
            if config.get(key, actual) != actual:
                raise BadInputError(
                    f"tokenizer_config.json has {key} = {config[key]!r}, and {FILE_NAME} says "
                    f"otherwise. {_SAVING_ADVICE}"
                )


def refuse_shifted_positions(files: Surroundings) -> None:
    if (kind := files.table("config.json").get("model_type")) in _SHIFTED_POSITIONS:
        raise BadInputError(
            f"The SDK counts position_ids from 0, and a model of the type {kind} does not. "
            "Export it without that input."
        )


def _max_tokens(files: Surroundings) -> int:
    model = files.table("config.json")
    positions = model.get("max_position_embeddings", model.get("n_positions"))
    if model.get("model_type") in _SHIFTED_POSITIONS and isinstance(positions, int):
        positions -= 2
    limits = (
        positions,
        # Past it, LongRoPE turns all positions differently, which makes a cache wrong.
        model.get("original_max_position_embeddings"),
        files.genai_model().get("context_length"),
        files.table("tokenizer_config.json").get("model_max_length"),
        files.table("sentence_bert_config.json").get("max_seq_length"),
    )
    numbers = (limit for limit in limits if isinstance(limit, int | float))
    return int(min((limit for limit in numbers if 0 < limit < _NO_LIMIT_FROM), default=0))
