"""Runs a chat template as transformers does."""

import json
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, NoReturn

from jinja2 import TemplateError, nodes
from jinja2.ext import Extension, loopcontrols
from jinja2.parser import Parser
from jinja2.sandbox import ImmutableSandboxedEnvironment

from sdkgen.errors import BadInputError


class TemplateRefusalError(BadInputError):
    """The template itself does not take that conversation."""


class _GenerationTag(Extension):
    """Marks the replies for training, and changes no text."""

    tags: ClassVar[set[str]] = {"generation"}  # type: ignore[misc]

    def parse(self, parser: Parser) -> list[nodes.Node]:
        next(parser.stream)
        return parser.parse_statements(("name:endgeneration",), drop_needle=True)


def _refuse(message: str) -> NoReturn:
    raise TemplateRefusalError(f"It refuses a plain conversation: {message}")


def _to_json(value: object, ensure_ascii: bool = False, **how: Any) -> str:
    return json.dumps(value, ensure_ascii=ensure_ascii, **how)


class ChatTemplate:
    """`strftime_now` is undefined, since an SDK's texts cannot change with the day."""

    def __init__(self, source: str, variables: Mapping[str, object]) -> None:
        environment = ImmutableSandboxedEnvironment(
            trim_blocks=True, lstrip_blocks=True, extensions=[_GenerationTag, loopcontrols]
        )
        environment.filters["tojson"] = _to_json
        try:
            tree = environment.parse(source)
            constants = {node.value for node in tree.find_all(nodes.Const)}
            self._template = environment.from_string(tree, {"raise_exception": _refuse})
        except TemplateError as error:
            raise BadInputError(f"It is not valid Jinja: {error}.") from None
        self.words = sorted(text for text in constants if isinstance(text, str) and text.strip())
        """The texts that it quotes, any of which it may look for in a message."""
        self._variables = {"tools": None, "documents": None, **variables}

    def prompt(self, system: str, texts: Sequence[str]) -> str:
        """`texts` are messages and replies in turn. An empty system prompt is none."""
        messages = [{"role": "system", "content": system}] if system else []
        roles = ("user", "assistant")
        messages += [{"role": roles[i % 2], "content": text} for i, text in enumerate(texts)]
        try:
            return self._template.render(
                self._variables, messages=messages, add_generation_prompt=True
            )
        except TemplateRefusalError:
            raise
        except Exception as error:  # A template is a program, and can fail in any way.
            raise BadInputError(f"It fails on a plain conversation: {error}.") from None
