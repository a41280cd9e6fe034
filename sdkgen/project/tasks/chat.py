"""Reads a model's chat template, and checks that an SDK can do what it does."""

from pathlib import Path

from sdkgen.errors import BadInputError
from sdkgen.project.tasks.settings import GenerationSettings
from sdkgen.project.text_files import read_json, read_text
from sdkgen.tasks.chat.formats import derive_format, pieces_of
from sdkgen.tasks.chat.template import ChatTemplate
from sdkgen.tasks.spec import Chat, ChatFormat
from sdkgen.tasks.tokenizer.facts import TokenizerFacts


def plan_chat(settings: GenerationSettings, facts: TokenizerFacts) -> Chat | None:
    if (path := settings.chat_template) is None:
        if settings.template_variables:
            raise BadInputError(
                "generation.template_variables needs generation.chat_template. "
                "Set that, or remove them."
            )
        return None
    source = _read_template(path)
    try:
        chat = derive_format(ChatTemplate(source, settings.template_variables))
        _refuse_normalized_tokens(chat, facts)
    except BadInputError as error:
        raise BadInputError(
            f"An SDK cannot use the chat template in {path}. {error} Point "
            "generation.chat_template at a simpler copy of it, give what it lacks in "
            "generation.template_variables, or remove it to have only `complete`."
        ) from None
    return Chat(source, settings.template_variables, chat)


def _read_template(path: Path) -> str:
    if path.suffix.lower() != ".json":
        return read_text(path)
    document = read_json(path)
    found = document.get("chat_template") if isinstance(document, dict) else None
    if isinstance(found, list):
        named = (each for each in found if isinstance(each, dict))
        found = next((each.get("template") for each in named if each.get("name") == "default"), 0)
    if not isinstance(found, str):
        raise BadInputError(
            f"generation.chat_template: {path} has no chat_template. "
            "Name the model's chat_template.jinja."
        )
    return found


def _refuse_normalized_tokens(chat: ChatFormat, facts: TokenizerFacts) -> None:
    """The core could not tell such a token from its spelling in a message."""
    systems = ("", "x") if chat.system else ("",)
    written = "".join(piece for each in systems for piece in pieces_of(chat, each, "xxx"))
    for token in facts.normalized_special_tokens:
        if token in written:
            raise BadInputError(
                f'It writes {token!r}, which tokenizer.json must mark as "normalized": false.'
            )
