"""The keys of sdkgen.toml that describe a task. docs/tasks.md describes them."""

from pathlib import Path
from typing import Annotated, get_args

from pydantic import Field, PlainValidator, ValidationInfo

from sdkgen.project.values import Count, Location, OneOrMore, Table, as_location, one_of
from sdkgen.tasks import spec

TASKS: tuple[spec.TaskName, ...] = get_args(spec.TaskName)
LONGEST_SIDE = 8192

_Number = Annotated[float, Field(allow_inf_nan=False)]
_Size = Annotated[OneOrMore[Annotated[int, Field(gt=0, le=LONGEST_SIDE)]], Field(max_length=2)]
_Colour = OneOrMore[Annotated[int, Field(ge=0, le=255)]]


def _labels(value: object, info: ValidationInfo) -> object:
    if isinstance(value, str | Path):
        return as_location(value, info)
    if isinstance(value, list | tuple) and all(isinstance(name, str) for name in value):
        return list(value)
    raise ValueError("Give a file's path, or a list of names in quotes.")


class TextSettings(Table):
    tokenizer: Location
    max_tokens: Count | None = None
    pad_token: str | None = None
    padding_side: spec.Side = "right"
    truncation_side: spec.Side = "right"
    ids: str | None = None
    mask: str | None = None
    type_ids: str | None = None
    positions: str | None = None


class PictureSettings(Table):
    size: _Size | None = None
    layout: spec.Layout | None = None
    channels: spec.Channels | None = None
    fit: spec.Fit = "stretch"
    resize: _Size | None = None
    anchor: spec.Anchor = "center"
    fill: _Colour = Field([0])
    background: _Colour = Field([255])
    filter: spec.Filter = "bilinear"
    scale: Annotated[_Number, Field(gt=0)] = 1 / 255
    mean: OneOrMore[_Number] = Field([0.0])
    std: OneOrMore[Annotated[_Number, Field(gt=0)]] = Field([1.0])


class EmbeddingSettings(Table):
    output: str | None = None
    pooling: spec.Pooling | None = None
    normalize: bool = False
    one_at_a_time: bool = False


class ClassificationSettings(Table):
    output: str | None = None
    scores: spec.Scores | None = None
    labels: Annotated[Path | list[str] | None, PlainValidator(_labels)] = None


class GenerationSettings(Table):
    output: str | None = None
    stop_tokens: list[str] = Field(default=[])
    chat_template: Location | None = None
    template_variables: dict[str, str | bool | int] = Field(default={})
    past: str = "past_key_values"
    present: str = "present"
    head_size: Annotated[int, Field(gt=0)] | None = None
    prompt_chunk: Annotated[int, Field(gt=0, lt=1 << 31)] | None = None
    one_at_a_time: bool | None = None


class TaskSettings(Table):
    """The part of a model's table that is about pictures, text and answers."""

    task: Annotated[str, one_of(TASKS)] | None = None
    text: TextSettings | None = None
    images: dict[str, PictureSettings] = Field({})
    embedding: EmbeddingSettings = EmbeddingSettings()
    classification: ClassificationSettings = ClassificationSettings()
    generation: GenerationSettings = GenerationSettings()
