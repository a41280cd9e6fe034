"""Tries a model's task on texts or pictures, through its real SDK."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from sdkgen.cases import BINDING_NAMES, Case, default_binding
from sdkgen.errors import BadInputError
from sdkgen.harness.asking import Answers, ask
from sdkgen.harness.custom_operators import CustomOperators
from sdkgen.harness.launcher import Launcher, harness_choices
from sdkgen.harness.subject import read_subject
from sdkgen.harness.verification import chosen_devices, pinned_runtime
from sdkgen.model.reader import read_model
from sdkgen.project.layers import checks_of, require_models
from sdkgen.project.settings import ModelSettings, Project

_TEXT, _IMAGE = "--text", "--image"


def run(
    project: Project,
    *,
    texts: str | Iterable[str] = (),
    images: str | Path | Iterable[str | Path] = (),
    max_tokens: int | None = None,
    device: str | None = None,
    binding: str | None = None,
) -> Answers:
    """Builds the model's SDK and calls its task API, once for each text or picture.

    The project must have exactly one model whose task takes that kind of input.
    """
    sentences = [texts] if isinstance(texts, str) else list(texts)
    files = [Path(images)] if isinstance(images, str | Path) else list(map(Path, images))
    _check_inputs(sentences, files)
    name, model = _model_for(require_models(project), _TEXT if sentences else _IMAGE)
    if max_tokens is not None:
        cut = " To cut long texts shorter, set text.max_tokens in sdkgen.toml." * bool(sentences)
        raise BadInputError(
            f"--max-tokens limits generated text, and {name} does {model.task}, which generates "
            f"none. Leave it out.{cut}"
        )
    subject, checks = read_subject(model.path), checks_of(project, model)
    choices = model.choices_for(subject.spec)
    launcher = Launcher(
        _case(project, model, device, binding),
        subject.spec,
        model.path,
        checks.limits,
        harness_choices(choices),
        project.templates,
    )
    opted_in = choices.options.get("use_extensions")
    operators = CustomOperators.of(subject, checks.custom_op_libraries, opted_in)
    return ask(launcher, operators, sentences, files)


def _check_inputs(texts: list[str], files: list[Path]) -> None:
    if not texts and not files:
        raise BadInputError(f"Give the model's input, with {_TEXT} TEXT or {_IMAGE} FILE.")
    if texts and files:
        raise BadInputError(f"No task takes both text and pictures. Give {_TEXT} or {_IMAGE}.")
    for number, text in enumerate(texts, start=1):
        try:
            text.encode()
        except (AttributeError, UnicodeEncodeError):
            raise BadInputError(f"Text {number} is not valid Unicode. Give it as UTF-8.") from None


def _flag_of(model: ModelSettings) -> str | None:
    if model.task is None:
        return None
    return _IMAGE if model.task == "image-classification" else _TEXT


def _model_for(models: Mapping[str, ModelSettings], flag: str) -> tuple[str, ModelSettings]:
    fitting = [name for name, model in models.items() if _flag_of(model) == flag]
    if len(fitting) == 1:
        return fitting[0], models[fitting[0]]
    if fitting:
        raise BadInputError(
            f"{' and '.join(fitting)} take {flag}. Name one, as in `sdkgen run {fitting[0]}`."
        )
    if len(models) > 1:
        raise BadInputError(
            f"None of {', '.join(models)} has a task that takes {flag}. Give another kind of "
            "input, or set a model's task in sdkgen.toml."
        )
    [(name, model)] = models.items()
    if model.task is not None:
        raise BadInputError(f"{name} does {model.task}. Give it {_flag_of(model)}, not {flag}.")
    # A path that is no model at all has a more useful error.
    read_model(model.path)
    raise BadInputError(
        f"{model.path} has no task. If it embeds text or classifies, set its task in "
        "sdkgen.toml. `sdkgen verify` runs a model without one."
    )


def _case(project: Project, model: ModelSettings, device: str | None, binding: str | None) -> Case:
    device, *others = chosen_devices([device] if device else [])
    if others:
        raise BadInputError(f"Name one device: {', '.join([device, *others])}.")
    if binding is not None and binding not in BINDING_NAMES:
        raise BadInputError(f"{binding!r} is no binding. Use one of {', '.join(BINDING_NAMES)}.")
    return Case(
        device,
        binding or default_binding(device),
        weights=model.choices.options.get("weights", Case.weights),
        runtime=pinned_runtime(device, project.runtime),
    )
