"""ONNX's node tests, run in batches through a binding's generated API.

`python -m tests.rigs.models.node_tests [BINDING...]` runs them all and prints the counts.
"""

import pickle
import sys
import warnings
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
from onnx import numpy_helper
from onnx.backend.test.loader import load_model_tests

from sdkgen.cache import cached_folder, digest
from sdkgen.cases import HOST, Case, Limits
from sdkgen.errors import BadInputError
from sdkgen.harness.execution import execute
from sdkgen.harness.judging.compare import compare_output
from sdkgen.harness.launcher import harness_sdk
from sdkgen.harness.protocol.job import Job
from sdkgen.harness.protocol.value_file import Value
from sdkgen.harness.sites.opening import open_site
from sdkgen.model.reader import read_model
from sdkgen.model.spec import ModelSpec, TensorType
from tests.rigs.models.reference import reference_outputs

_BATCH_SIZE = 200


@dataclass(frozen=True)
class NodeTest:
    name: str
    path: Path
    spec: ModelSpec
    inputs: dict[str, Value]
    expected: dict[str, Value]


def node_tests() -> tuple[list[NodeTest], Counter[str]]:
    """Those that onnxruntime passes in Python, and a count of the others by reason."""
    key = digest(onnx.__version__, onnxruntime.__version__, Path(__file__).read_bytes())
    folder = cached_folder(f"models/node-tests-{key}", _collect)
    return pickle.loads((folder / "tests.pickle").read_bytes())


def sample() -> list[NodeTest]:
    """Few tests that between them have every type and kind of shape, as input and as output."""
    chosen: list[NodeTest] = []
    uncovered = {test.name: (test, _features(test)) for test in node_tests()[0]}
    covered: set[str] = set()
    while True:
        test, features = max(uncovered.values(), key=lambda item: len(item[1] - covered))
        if features <= covered:
            return chosen
        chosen.append(test)
        covered |= features


def failures(binding: str, tests: Sequence[NodeTest], weights: str = "auto") -> dict[str, str]:
    """Why each failing test failed, by name."""
    found = {}
    for start in range(0, len(tests), _BATCH_SIZE):
        batch = tests[start : start + _BATCH_SIZE]
        sdk = harness_sdk({f"Case{index}": test.spec for index, test in enumerate(batch)})
        pending = [(t, Job(m, t.path, t.inputs)) for t, m in zip(batch, sdk.models, strict=True)]
        while pending:
            with open_site(HOST) as site:
                jobs = [job for _, job in pending]
                outcomes = execute(
                    site, Case(binding=binding, weights=weights), sdk, jobs, Limits()
                )
            for (test, _), outcome in zip(pending, outcomes, strict=False):
                if reason := outcome.failure or _difference(outcome.outputs, test.expected):
                    found[test.name] = reason
            pending = pending[len(outcomes) :]
    return found


def _difference(outputs: dict[str, Value], expected: dict[str, Value]) -> str | None:
    verdicts = (compare_output(name, outputs[name], value) for name, value in expected.items())
    return next((verdict.reason for verdict in verdicts if not verdict.ok), None)


def _features(test: NodeTest) -> set[str]:
    features = set()
    for role, ports, values in (
        ("in", test.spec.inputs, test.inputs),
        ("out", test.spec.outputs, test.expected),
    ):
        for port in ports:
            value = values.get(port.name)
            kind = (
                port.type.element.name
                if isinstance(port.type, TensorType)
                else type(port.type).__name__
            )
            features.add(f"{role} {kind}")
            if isinstance(value, np.ndarray):
                features.add(f"{role} scalar={value.ndim == 0} empty={value.size == 0}")
            elif not value:
                features.add(f"{role} {value!r}")
    return features


def _plain(value):
    if isinstance(value, onnx.TensorProto):
        return numpy_helper.to_array(value)
    if isinstance(value, list):
        return [_plain(item) for item in value]
    return None if value is None else np.asarray(value)


def _named(ports: Iterable[onnx.ValueInfoProto], values) -> dict[str, Value]:
    return {port.name: _plain(value) for port, value in zip(ports, values, strict=False)}


def _collect(folder: Path) -> None:
    passing, others = [], Counter()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        cases = load_model_tests(kind="node")
    for case in cases:
        path = folder / f"{case.name}.onnx"
        onnx.save(case.model, path)
        graph, (inputs, outputs) = case.model.graph, case.data_sets[0]
        try:
            spec = read_model(path)
        except BadInputError:
            others[_refusal(path)] += 1
            continue
        test = NodeTest(
            case.name, path, spec, _named(graph.input, inputs), _named(graph.output, outputs)
        )
        try:
            differs = _difference(reference_outputs(path, spec, test.inputs), test.expected)
        except BadInputError:
            others["onnxruntime cannot load or run it in Python"] += 1
            continue
        if differs:
            others["onnxruntime gives another result in Python"] += 1
        else:
            passing.append(test)
    (folder / "tests.pickle").write_bytes(pickle.dumps((passing, others)))


def _refusal(path: Path) -> str:
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 4
    try:
        onnxruntime.InferenceSession(path, options)
    except Exception:
        return "onnxruntime cannot load or run it in Python"
    return "sdkgen refuses a type that onnxruntime loads"


def main(bindings: Sequence[str]) -> int:
    tests, others = node_tests()
    print(f"onnx {onnx.__version__}, onnxruntime {onnxruntime.__version__}")
    for reason, count in others.items():
        print(f"{count} left out: {reason}")
    failed = 0
    for binding in bindings or ("jni", "objc"):
        found = failures(binding, tests)
        for name, reason in found.items():
            print(f"{binding} {name}: {reason}")
        print(f"{binding}: {len(tests) - len(found)} of {len(tests)} pass")
        failed += len(found)
    return int(failed > 0)


if __name__ == "__main__":
    # Under the module's own name, so that the pickled tests can be read from anywhere.
    from tests.rigs.models import node_tests as module

    sys.exit(module.main(sys.argv[1:]))
