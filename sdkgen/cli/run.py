"""`sdkgen run`."""

from collections.abc import Collection, Iterator
from pathlib import Path

import click

from sdkgen.cases import BINDING_NAMES
from sdkgen.cli import parameters
from sdkgen.cli import project_options as shared
from sdkgen.console import notice, out, printable
from sdkgen.errors import BadInputError
from sdkgen.files import write_text
from sdkgen.harness.asking import Result
from sdkgen.project import running
from sdkgen.suggestions import suggestion

_CHARACTERS_SHOWN = 90
_TOKENS_SHOWN = 12
_NUMBERS_SHOWN = 6


@click.command()
@click.argument("model", type=parameters.PATH, required=False)
@click.option(
    "--text",
    "texts",
    multiple=True,
    metavar="TEXT",
    help="A text to embed or classify. Repeatable.",
)
@click.option(
    "--image",
    "images",
    type=parameters.PATH,
    multiple=True,
    metavar="FILE",
    help="A picture to classify. Repeatable.",
)
@click.option(
    "--max-tokens",
    type=click.IntRange(1),
    metavar="N",
    help="The most tokens to generate. A task that embeds or classifies refuses it.",
)
@click.option(
    "--device",
    metavar="host|SERIAL|HOST:PORT",
    help="Defaults to ANDROID_SERIAL, or host. iOS is simulator, simulator:UDID or iphone:UDID.",
)
@click.option(
    "--binding", type=click.Choice(BINDING_NAMES), help="Defaults to jni, and on iOS to objc."
)
@click.option(
    "--json",
    "json_path",
    type=parameters.REPORT_FILE,
    metavar="FILE",
    help="Write the answers; - prints them.",
)
@shared.config
def run(
    model: Path | None,
    texts: tuple[str, ...],
    images: tuple[Path, ...],
    max_tokens: int | None,
    device: str | None,
    binding: str | None,
    json_path: Path | None,
    config: Path | None,
) -> None:
    """Build a model's SDK, call its task API with texts or pictures, and print the answers.

    MODEL is a model of sdkgen.toml, by its name or its path. Leave it out if only one of them takes
    that kind of input.

    \b
    sdkgen run --text "A good film" --text "A dull one"
    sdkgen run Classifier --image cat.jpg --device 192.0.2.7:5555 --json answers.json
    """
    if model:
        _refuse_misspelled(model, shared.project_of(config, no_config=False).models)
    project = shared.project_of(config, no_config=False, models=model)
    answers = running.run(
        project, texts=texts, images=images, max_tokens=max_tokens, device=device, binding=binding
    )
    for note in answers.notes:
        notice(printable(note))
    if json_path == Path("-"):
        click.echo(answers.to_json(), nl=False)
        return
    titles = [*map(_quoted, texts), *map(str, images)]
    for title, result in zip(titles, answers.results, strict=True):
        out.print(printable(title), style="bold", soft_wrap=True)
        for line in _lines(result):
            out.print(f"  {printable(line)}", soft_wrap=True)
    if json_path:
        write_text(json_path, answers.to_json())


def _refuse_misspelled(model: Path, names: Collection[str]) -> None:
    """A word that is no file was meant as a name."""
    word = str(model)
    if names and word.isidentifier() and word not in names and not model.exists():
        raise BadInputError(f"The project has no model {word!r}. {suggestion(word, names)}")


def _quoted(text: str) -> str:
    return f'"{text[:_CHARACTERS_SHOWN]}"' + "..." * (len(text) > _CHARACTERS_SHOWN)


def _lines(result: Result) -> Iterator[str]:
    if result.tokens is not None:
        yield _first("tokens", list(map(str, result.tokens)), _TOKENS_SHOWN)
    if result.embedding is not None:
        yield _first("embedding", [f"{x:.4f}" for x in result.embedding], _NUMBERS_SHOWN)
    for label in result.labels or ():
        yield f"{label.score:.4f}  {label.label}"


def _first(title: str, words: list[str], count: int) -> str:
    return f"{title} ({len(words)}): {' '.join(words[:count])}" + " ..." * (len(words) > count)
