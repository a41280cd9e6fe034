"""Decides the calls that check a model's task, tokenizer or picture inputs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import TypeVar

from sdkgen.harness.inputs.built_in import built_in_pictures, built_in_texts
from sdkgen.harness.inputs.raw import SortedData
from sdkgen.harness.inputs.sample import Sample
from sdkgen.harness.inputs.tokens import Batch
from sdkgen.harness.judging.expectation import SPARE_BYTES
from sdkgen.harness.protocol.calls import Method
from sdkgen.harness.steps.checks import AnswerCheck, Check, PictureCheck
from sdkgen.harness.steps.pictures import picture_checks
from sdkgen.harness.steps.texts import text_checks
from sdkgen.model.spec import ModelSpec
from sdkgen.tasks.spec import Tasks

_FEWEST_PICTURES, _MOST_PICTURES = 8, 200
_MOST_TENSOR_SAMPLES = 32
_T = TypeVar("_T")


@dataclass(frozen=True)
class Steps:
    tasks: Tasks
    with_files: Sequence[Check] = ()
    """For a binding that decodes pictures."""
    with_pixels: Sequence[Check] = ()
    notes: tuple[str, ...] = ()

    def tensor_samples(self, spec: ModelSpec) -> list[Sample]:
        """The first texts or pictures as the model's inputs. Empty unless they fill them all."""
        required = {port.name for port in spec.inputs if not port.is_optional}
        samples = islice(self._samples(spec), _MOST_TENSOR_SAMPLES)
        return [sample for sample in samples if required <= sample.inputs.keys()]

    def _samples(self, spec: ModelSpec) -> Iterator[Sample]:
        text, count = self.tasks.text, len(self.tasks.pictures)
        if text and text.ids:
            for check in self.with_pixels:
                is_alone = check.call.method in (Method.EMBED, Method.CLASSIFY_TEXT)
                if is_alone and isinstance(check, AnswerCheck):
                    assert isinstance(check.question, Sequence)
                    inputs = Batch.for_model(check.question, text).inputs(text, spec)
                    yield Sample(check.call.sample_names, inputs)
        elif count:
            prepared = [check for check in self.with_pixels if isinstance(check, PictureCheck)]
            for start in range(0, len(prepared), count):
                inputs = {c.settings.name: c.expected[0] for c in prepared[start : start + count]}
                yield Sample(prepared[start].call.sample_names, inputs)


def plan_steps(tasks: Tasks, data: SortedData, folder: Path) -> Steps:
    """With built-in samples of the kinds that `data` lacks. `folder` must outlive the cases."""
    texts = list(text_checks(data.texts or built_in_texts(), tasks)) if tasks.text else []
    if not tasks.pictures:
        return Steps(tasks, texts, texts)
    files = data.pictures or built_in_pictures(folder)
    chosen = _evenly(files, _most_pictures(tasks)) if data.pictures else files
    checks = picture_checks(chosen, tasks, folder)
    if len(chosen) < len(files):
        checks.notes.append(f"Checked {len(chosen)} of the {len(files)} pictures, evenly spread.")
    return Steps(tasks, texts + checks.with_files, texts + checks.with_pixels, tuple(checks.notes))


def _most_pictures(tasks: Tasks) -> int:
    """Each comes back as a tensor, several times."""
    size = sum(p.element.byte_count(3 * p.height * p.width) for p in tasks.pictures)
    return min(max(_FEWEST_PICTURES, SPARE_BYTES // size), _MOST_PICTURES)


def _evenly(items: Sequence[_T], most: int) -> list[_T]:
    count = min(most, len(items))
    return [items[index * len(items) // count] for index in range(count)]
