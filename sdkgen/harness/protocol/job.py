"""What a runner is asked to do, and what it reports, as lines of `key=value`."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from sdkgen.codegen.sdk import ModelClass
from sdkgen.errors import BadInputError
from sdkgen.harness.failure import Failure
from sdkgen.harness.protocol.calls import Answer, Call
from sdkgen.harness.protocol.value_file import Values
from sdkgen.model.weight_files import find_weight_file
from sdkgen.schema.error_codes import ERROR_CODES


@dataclass(frozen=True)
class Job:
    """Loads one model and runs it. Each run takes the next sample, and the last the first again."""

    model: ModelClass
    path: Path
    inputs: Values | None
    """The first sample. None if the job only makes calls."""
    timed_runs: int = 0
    """How many follow the first run."""
    warm_loads: int = 0
    """How often the model is then loaded and run again in the same process."""
    later_inputs: Sequence[Values] = ()
    kept_runs: int = 1
    """How many runs keep their outputs, from the first on. If any does, so does the last."""
    libraries: Sequence[Path] = ()
    """Those with custom operators."""
    profiles: bool = False
    collects_garbage: bool = False
    calls: Sequence[Call] = ()
    """They are made last and on a load of their own, so that they change no figure."""
    watches_calls: bool = False
    """Whether a job without inputs measures the memory of its load and its calls."""
    on_output: Callable[[bytes], object] | None = None
    """Gets what the runner prints, as it comes."""
    table: Path | None = None
    """The tokenizer's, unless it lies beside the model."""

    @property
    def samples(self) -> list[Values]:
        return [] if self.inputs is None else [self.inputs, *self.later_inputs]

    @property
    def kept_turns(self) -> list[int]:
        """The runs whose outputs come back, counted from 0 and on through the warm loads."""
        first = range(min(self.kept_runs, self.timed_runs))
        last = [self.timed_runs] if self.kept_runs else []
        return [*first, *last, *(self.timed_runs + 1 + load for load in range(self.warm_loads))]

    def files(self) -> dict[str, Path]:
        """By their names inside the model's folder."""
        weights = {name: find_weight_file(self.path, name) for name in self.model.spec.weight_files}
        files = {self.path.name: self.path, **weights}
        if text := self.model.tasks.text:
            files[text.table_name] = self.table or self.path.parent / text.table_name
        return files


def file_sizes(jobs: Iterable[Job]) -> list[int]:
    return [path.stat().st_size for job in jobs for path in job.files().values()]


@dataclass(frozen=True)
class Run:
    title: str
    """Such as "run 3"."""
    sample: int
    outputs: Values


@dataclass
class Outcome:
    facts: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    runs: list[Run] = field(default_factory=list)
    failure: str | None = None
    log: str = ""
    failure_kind: Failure | None = None
    trace: bytes = b""
    """What ONNX Runtime's profiler wrote."""
    answers: list[Answer] = field(default_factory=list)
    """One for each call that was finished."""
    failed_call: Call | None = None

    @property
    def outputs(self) -> Values:
        """Those of the first run."""
        return self.runs[0].outputs if self.runs else {}

    def text(self, key: str) -> str | None:
        return next(iter(self.facts[key]), None)

    def whole(self, key: str) -> int | None:
        return next(map(int, self.facts[key]), None)

    def numbers(self, key: str) -> list[float]:
        return list(map(float, self.facts[key]))

    @property
    def error_code(self) -> str | None:
        number = self.whole("error_code")
        return next((code.name for code in ERROR_CODES if code.number == number), None)


def format_record(pairs: Iterable[tuple[str, object]]) -> str:
    lines = [f"{key}={value}" for key, value in pairs]
    for line in lines:
        if "\n" in line or "\r" in line or line.encode(errors="replace").decode() != line:
            raise BadInputError(f"Cannot hand {line!r} to the runner. Rename the file.")
    return "\n".join(lines) + "\n\n"


def parse_records(text: str) -> list[Outcome]:
    """Leaves out a last record that the runner did not live to finish."""
    outcomes = []
    for record in text.split("\n\n")[:-1]:
        outcome = Outcome()
        for key, _, value in (line.partition("=") for line in record.split("\n")):
            outcome.facts[key].append(value)
        outcomes.append(outcome)
    return outcomes
