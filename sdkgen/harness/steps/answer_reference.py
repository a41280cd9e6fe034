"""What `embed` and `classify` should give, worked out with onnxruntime and NumPy.

An answer may differ as far as the tolerance of the model's output can move it.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from sdkgen.cases import Tolerance
from sdkgen.harness.inputs.tokens import Batch, Row
from sdkgen.harness.judging.compare import tolerance_for
from sdkgen.harness.judging.reference import Reference
from sdkgen.harness.protocol.value_file import Array, Values
from sdkgen.harness.subject import Subject
from sdkgen.tasks.spec import Embedding, Pooling, Scores, Tasks

Question = Array | Sequence[Row]
"""A prepared picture, or the texts of one call."""

# The SDK pools and scores in float32, whatever the output's type.
_ROUNDING = Tolerance(1e-30, 1e-5)
# A batch's error within this many times what batching changes in the reference is the model's own.
_LIKE_BATCHING = 4


@dataclass(frozen=True)
class Expected:
    """One embedding, or the score of every label."""

    values: Array
    allowed: Array
    """How far each may be off."""
    depends_on_batch: bool = False


@dataclass(frozen=True)
class AnswerReference:
    subject: Subject
    tasks: Tasks
    libraries: Sequence[Path]
    tolerances: Mapping[str, Tolerance]
    usual_scale: float | None

    def answers(self, questions: Sequence[Question], weights: str | None) -> list[list[Expected]]:
        """`weights` is the mode of an SDK whose settings to follow."""
        model = Reference(self.subject.path, self.subject.spec, self.libraries, weights)
        return [self._answer(model, question) for question in questions]

    def _answer(self, model: Reference, question: Question) -> list[Expected]:
        if isinstance(question, np.ndarray):
            return [self._scores(*self._output(model, {self.tasks.pictures[0].name: question}))]
        alone = [next(self._for_texts(model, [row])) for row in question]
        text = self.tasks.text
        assert text is not None
        if len(question) == 1 or not (text.mask or text.fixed_length):
            return alone
        size = text.fixed_batch or len(question)
        runs = (question[start : start + size] for start in range(0, len(question), size))
        return _allowing_for(
            alone, [each for rows in runs for each in self._for_texts(model, rows)]
        )

    def _for_texts(self, model: Reference, rows: Sequence[Row]) -> Iterator[Expected]:
        assert self.tasks.text is not None
        batch = Batch.for_model(rows, self.tasks.text)
        values, allowed = self._output(model, batch.inputs(self.tasks.text, self.subject.spec))
        if (embedding := self.tasks.embedding) is None:
            yield self._scores(values, allowed)
            return
        for row in range(len(rows)):
            kept = slice(None) if embedding.pooling == "none" else batch.mask[row] == 1
            yield _embedding(values[row][kept], allowed[row][kept], embedding)

    def _output(self, model: Reference, inputs: Values) -> tuple[Array, Array]:
        """Its values, and how far each may be off."""
        name = answer_output(self.tasks)
        assert name is not None
        output = np.asarray(model.run(inputs, [name])[name])
        tolerance = tolerance_for(name, output, self.tolerances, self.usual_scale) or Tolerance()
        values = output.astype(np.float64)
        return values, tolerance.absolute + tolerance.relative * np.abs(values)

    def _scores(self, values: Array, allowed: Array) -> Expected:
        assert self.tasks.classification is not None
        if values.ndim > 1:
            values, allowed = values[0], allowed[0]
        return _scores(values.ravel(), allowed.ravel(), self.tasks.classification.scores)


def answer_output(tasks: Tasks) -> str | None:
    answer = tasks.embedding or tasks.classification
    return answer.output if answer else None


def _pooled(tokens: Array, pooling: Pooling) -> Array:
    match pooling:
        case "mean":
            return np.asarray(tokens.mean(axis=0))
        case "max":
            return np.asarray(tokens.max(axis=0))
        case "first" | "last":
            return np.asarray(tokens[0 if pooling == "first" else -1])
        case "none":
            return tokens


def _embedding(tokens: Array, allowed: Array, embedding: Embedding) -> Expected:
    allowed = allowed + _ROUNDING.relative * np.abs(tokens)
    values, allowed = _pooled(tokens, embedding.pooling), _pooled(allowed, embedding.pooling)
    if not embedding.normalize:
        return Expected(values, allowed)
    length = max(float(np.linalg.norm(values)), 1e-12)
    # The errors move the length too.
    stretch = np.abs(values) @ allowed / length**2
    return Expected(values / length, (allowed + stretch * np.abs(values)) / length)


def _scores(logits: Array, allowed: Array, kind: Scores) -> Expected:
    with np.errstate(over="ignore", invalid="ignore"):
        if kind == "softmax":
            scores = np.exp(logits - logits.max())
            scores /= scores.sum()
            allowed = np.where(scores > 0, allowed, 0)
            # A label's score moves with its own logit, and against the others' mean.
            others = (scores @ allowed - scores * allowed) / np.maximum(1 - scores, 1e-12)
            allowed = scores * (1 - scores) * np.expm1(allowed + others)
        elif kind == "sigmoid":
            scores = 1 / (1 + np.exp(-logits))
            # ONNX Runtime's Sigmoid is a fit, with an absolute error.
            allowed = scores * (1 - scores) * np.expm1(allowed) + 1e-6
        else:
            scores = logits
    return Expected(scores, allowed + _ROUNDING.absolute + _ROUNDING.relative * np.abs(scores))


def _allowing_for(alone: Sequence[Expected], together: Sequence[Expected]) -> list[Expected]:
    """A model that quantizes as it runs takes its scales from all the texts of a run."""
    gaps = [np.abs(a.values - b.values) for a, b in zip(alone, together, strict=True)]
    if not any((gap > each.allowed).any() for gap, each in zip(gaps, alone, strict=True)):
        return list(alone)
    more = _LIKE_BATCHING * max(gap.max() for gap in gaps)
    return [Expected(each.values, each.allowed + more, depends_on_batch=True) for each in alone]
