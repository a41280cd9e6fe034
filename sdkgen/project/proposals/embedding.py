"""Derives an embedding's pooling from the files of sentence-transformers."""

from typing import Any

from sdkgen.console import notice
from sdkgen.errors import BadInputError
from sdkgen.inspection.contents import read_contents
from sdkgen.project.proposals.folder import Surroundings
from sdkgen.project.proposals.text import FILE_NAME as TOKENIZER_FILE
from sdkgen.project.tasks.ports import Tensor
from sdkgen.project.text_files import read_json
from sdkgen.tasks.tokenizer.facts import lowers_case

_MODE_PREFIX = "pooling_mode_"
# Older files have a flag for each mode, and newer ones one word.
_POOLINGS = {
    **dict.fromkeys(["mean_tokens", "mean"], "mean"),
    **dict.fromkeys(["cls_token", "cls"], "first"),
    **dict.fromkeys(["max_tokens", "max"], "max"),
    "lasttoken": "last",
}


def embedding_settings(files: Surroundings, output: Tensor) -> dict[str, Any]:
    _refuse_changes_to_text(files)
    settings = _pooling_settings(files, output)
    # These scale a whole batch at once, so a text's neighbours would change its vector.
    mixes_texts = any(
        use.name.startswith("DynamicQuantize") for use in read_contents(files.model).uses
    )
    has_open_batch = not output.shape or output.shape[0] is None
    return settings | {"one_at_a_time": True} if mixes_texts and has_open_batch else settings


def _pooling_settings(files: Surroundings, output: Tensor) -> dict[str, Any]:
    if output.shape is not None and len(output.shape) == 2:
        return {"output": output.name, "pooling": "none", "normalize": False}
    modules = _modules(files)
    pooling = _pooling(files, modules.get("Pooling", "1_Pooling"))
    if pooling is None and "Pooling" in modules:
        raise BadInputError(
            f"modules.json names the folder {modules['Pooling']}, whose config.json is missing. "
            "Copy it from the model's repository."
        )
    if not modules:
        guess = "normalises its vectors" if pooling else "takes the mean of its tokens, normalised"
        notice(
            f"The folder has no modules.json, so the project assumes that the model {guess}, "
            "as most sentence models do. Check that in the model's card."
        )
    elif pooling is None:
        raise BadInputError("modules.json has no Pooling, so the model gives no one vector.")
    normalize = "Normalize" in modules or not modules
    return {"output": output.name, "pooling": pooling or "mean", "normalize": normalize}


def _refuse_changes_to_text(files: Surroundings) -> None:
    """sentence-transformers can change a text before its tokenizer sees it."""
    changes = {"config_sentence_transformers.json": "default_prompt_name"}
    if (tokenizer := files.find(TOKENIZER_FILE)) is None or not lowers_case(tokenizer):
        changes["sentence_bert_config.json"] = "do_lower_case"
    for name, key in changes.items():
        if value := files.table(name).get(key):
            raise BadInputError(f"sdkgen does not understand {key} = {value!r} in {name}.")


def _modules(files: Surroundings) -> dict[str, str]:
    """The folder of each of the model's steps, by its class."""
    path = files.find("modules.json")
    listed = read_json(path) if path else []
    if not isinstance(listed, list) or not all(isinstance(module, dict) for module in listed):
        raise BadInputError(f"{path} holds no list of modules. Download it again.")
    modules = {str(m.get("type")).rpartition(".")[2]: str(m.get("path")) for m in listed}
    if unknown := modules.keys() - {"Transformer", "Pooling", "Normalize"}:
        raise BadInputError(
            f"sdkgen does not understand the module {min(unknown)} in modules.json. Export the "
            "model with optimum's --library sentence_transformers, which puts it into the graph."
        )
    return modules


def _pooling(files: Surroundings, folder: str) -> str | None:
    name = f"{folder}/config.json"
    if not (config := files.table(name)):
        return None
    flags = [key for key, is_on in config.items() if key.startswith(_MODE_PREFIX) and is_on]
    given = config.get("pooling_mode", [key.removeprefix(_MODE_PREFIX) for key in flags])
    mode = " and ".join(map(str, given)) if isinstance(given, list) else str(given)
    if mode not in _POOLINGS:
        raise BadInputError(f"sdkgen does not understand the pooling {mode!r} in {name}.")
    return _POOLINGS[mode]
