"""Chooses a model's task, and gathers its settings."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sdkgen.console import notice, printable
from sdkgen.errors import BadInputError
from sdkgen.model.spec import ModelSpec
from sdkgen.project.proposals import pictures, text
from sdkgen.project.proposals.embedding import embedding_settings
from sdkgen.project.proposals.folder import Surroundings
from sdkgen.project.proposals.generation import generation_settings, is_language_model
from sdkgen.project.tasks.answers import EMBEDDING_OUTPUTS, FLOATS, LOGITS
from sdkgen.project.tasks.labels import labels_in
from sdkgen.project.tasks.ports import Ports
from sdkgen.project.tasks.settings import TASKS
from sdkgen.project.tasks.text import USUAL_INPUTS
from sdkgen.project.validation import validated
from sdkgen.suggestions import suggestion

Settings = dict[str, Any]

_PICTURE_INPUT = "pixel_values"
# More are left in config.json, where they do not bury the other settings.
_MOST_LABELS_WRITTEN_OUT = 20


def propose(model: Path, spec: ModelSpec, task: str | None) -> Settings:
    """The keys of the model's table in sdkgen.toml, already checked against the model."""
    proposer = _Proposer(Surroundings(model), Ports(spec, {}))
    if task is not None and task not in TASKS:
        raise BadInputError(f"There is no task {task!r}. {suggestion(task, TASKS)}")
    task = task or proposer.likely_task()
    if task is None:
        return proposer.without_task()
    try:
        return proposer.checked(proposer.for_task(task))
    except BadInputError as error:
        raise BadInputError(
            f"Cannot set up {task}. {error}\nTo write the settings by hand, or to use tensors "
            f"only, run just `sdkgen init {model}`."
        ) from None


def mention_task(model: Path, spec: ModelSpec) -> None:
    """For a model that was named as a file, and so gets no task unasked."""
    files = Surroundings(model)
    has_config = files.find("config.json") or files.genai_model()
    if has_config and (task := _Proposer(files, Ports(spec, {})).likely_task()):
        notice(
            printable(f"{model.name} could do {task}. To set that up, add --task {task} --force.")
        )


@dataclass(frozen=True)
class _Proposer:
    files: Surroundings
    ports: Ports

    def likely_task(self) -> str | None:
        """By the ports, since config.json does not say for which task a model was exported."""
        spec = self.ports.spec
        inputs = {port.name for port in spec.inputs if not port.is_optional}
        if USUAL_INPUTS["ids"] in inputs and is_language_model(self.files, self.ports):
            return "text-generation"
        takes_text = USUAL_INPUTS["ids"] in inputs and inputs <= set(USUAL_INPUTS.values())
        with suppress(BadInputError):
            if len(self.ports.output(LOGITS, (), LOGITS, FLOATS).shape or ()) == 2:
                if takes_text:
                    return "text-classification"
                if inputs == {_PICTURE_INPUT}:
                    return "image-classification"
        embeds = any(port.name in EMBEDDING_OUTPUTS for port in spec.outputs)
        return "text-embedding" if takes_text and embeds else None

    def for_task(self, task: str) -> Settings:
        if task == "image-classification":
            inputs = [port.name for port in self.ports.spec.inputs if not port.is_optional]
            images = self._images(inputs[0] if len(inputs) == 1 else _PICTURE_INPUT)
            return {"task": task, **images, "classification": self._classification(task)}
        roles = {role: name for role, name in USUAL_INPUTS.items() if self._has_input(name)}
        if "positions" in roles:
            text.refuse_shifted_positions(self.files)
        settings: Settings = {"task": task, "text": text.text_settings(self.files) | roles}
        if task == "text-generation":
            tokenizer = settings["text"]["tokenizer"]
            return settings | {"generation": generation_settings(self.files, self.ports, tokenizer)}
        ids = self.ports.input(USUAL_INPUTS["ids"], "text.ids", ("int64", "int32"))
        if ids.shape and (fixed_length := ids.shape[-1]):
            limit = settings["text"]["max_tokens"] or fixed_length
            settings["text"]["max_tokens"] = min(limit, fixed_length)
        if task == "text-classification":
            return settings | {"classification": self._classification(task)}
        output = self.ports.output(None, EMBEDDING_OUTPUTS, "embedding.output", FLOATS)
        return settings | {"embedding": embedding_settings(self.files, output)}

    def without_task(self) -> Settings:
        """A tokenizer and a picture input, where the folder describes them."""
        parts: dict[str, Callable[[], Settings]] = {}
        if self.files.find(text.FILE_NAME) or self.files.find("tokenizer_config.json"):
            parts["tokenizer"] = lambda: {"text": text.text_settings(self.files)}
        if self.files.find(pictures.FILE_NAME) and self._has_input(_PICTURE_INPUT):
            parts["picture input"] = lambda: self._images(_PICTURE_INPUT)
        settings: Settings = {}
        for title, derive in parts.items():
            try:
                settings |= self.checked(derive())
            except BadInputError as error:
                notice(printable(f"The project has no {title}. {error}"))
        return settings

    def checked(self, settings: Settings) -> Settings:
        project = validated({"models": {"NAME": {"path": self.files.model, **settings}}})
        project.models["NAME"].choices_for(self.ports.spec)
        return settings

    def _has_input(self, name: str) -> bool:
        return any(port.name == name for port in self.ports.spec.inputs)

    def _images(self, name: str) -> Settings:
        return {"images": {name: pictures.picture_settings(self.files)}}

    def _classification(self, task: str) -> Settings:
        """The scores are those of transformers' pipelines."""
        config = self.files.table("config.json")
        output = self.ports.output(None, [LOGITS], "classification.output", FLOATS)
        labels = None
        if (path := self.files.find("config.json")) and "id2label" in config:
            labels = labels_in(config, path)
        count = len(labels) if labels else (output.shape or (None,))[-1]
        problem = config.get("problem_type")
        if problem == "regression" and task == "text-classification":
            scores = "none"
        else:
            is_each_alone = problem == "multi_label_classification" or count == 1
            scores = "sigmoid" if is_each_alone else "softmax"
        settings: Settings = {"output": output.name, "scores": scores}
        if labels:
            settings["labels"] = labels if len(labels) <= _MOST_LABELS_WRITTEN_OUT else path
        return settings
