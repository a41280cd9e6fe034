"""Finds the first node whose output differs between the device and the reference.

Both run probes: the model with some hundred of its inner values as outputs, in running order.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import count
from pathlib import Path

import numpy as np
from onnx import ModelProto, NodeProto, ValueInfoProto, helper

from sdkgen.errors import SdkgenError
from sdkgen.harness.graphs.dependencies import in_running_order, needed_for, reached_from
from sdkgen.harness.graphs.probes import probe, with_branch_inlined
from sdkgen.harness.judging.compare import compare_output
from sdkgen.harness.judging.expectation import SPARE_BYTES
from sdkgen.harness.judging.reference import Reference
from sdkgen.harness.launcher import Launcher
from sdkgen.harness.protocol.value_file import Array, Values
from sdkgen.harness.results import WrongNode
from sdkgen.harness.subject import Subject
from sdkgen.model.derived import graph_over_weights, save_derived
from sdkgen.model.reader import read_model
from sdkgen.toolchain.pinned_python import call_with_runtime

_VALUES_IN_A_PROBE = 400


@dataclass(frozen=True)
class _Graphs:
    reference: ModelProto
    deployed: ModelProto


@dataclass(frozen=True)
class NodeSearch:
    subject: Subject
    launcher: Launcher
    inputs: Values
    runtime: str
    """The reference's version."""
    libraries: Sequence[Path]
    """The reference's custom operators."""
    scratch: Path
    _numbers: Iterator[int] = field(default_factory=count)

    def first_wrong_node(self, wrong_outputs: Sequence[str]) -> WrongNode | None:
        graphs = _Graphs(*map(graph_over_weights, (self.subject.path, self.launcher.path)))
        return self._search(graphs, wrong_outputs, set())

    def _search(self, graphs: _Graphs, outputs: Sequence[str], right: set[str]) -> WrongNode | None:
        """`right` gathers the values that were found equal."""
        makers = _makers(graphs, outputs)
        names = [name for name in makers if name not in right]
        for name, expected, actual in self._values(graphs, names):
            verdict = compare_output(name, actual, expected, self.launcher.limits.tolerances)
            if verdict.reason is None:
                right.add(name)
                continue
            node = makers[name]
            found = WrongNode(node.name, node.op_type, name, verdict.max_abs_error, verdict.reason)
            return (node.op_type == "If" and self._inside(graphs, node, name, right)) or found
        return None

    def _inside(
        self, graphs: _Graphs, node: NodeProto, output: str, right: set[str]
    ) -> WrongNode | None:
        """A merged decoder is one `If`, so that alone would say nothing."""
        try:
            [condition] = self._expected(graphs.reference, [node.input[0]]).values()
            inlined = partial(with_branch_inlined, output=output, condition=bool(condition.any()))
            taken = _Graphs(inlined(graphs.reference), inlined(graphs.deployed))
            return self._search(taken, [output], right)
        except SdkgenError:
            # The branch's names may clash with those of another subgraph.
            return None

    def _values(self, graphs: _Graphs, names: list[str]) -> Iterator[tuple[str, Array, Array]]:
        for start in range(0, len(names), _VALUES_IN_A_PROBE):
            expected = self._expected(graphs.reference, names[start : start + _VALUES_IN_A_PROBE])
            for part in _parts_that_fit(expected):
                actual = self._actual(graphs.deployed, part)
                yield from ((name, part[name], np.asarray(actual[name])) for name in part)

    def _expected(self, model: ModelProto, names: Sequence[str]) -> dict[str, Array]:
        """Those that are plain tensors. Their types are not known until the runtime says."""
        declared = {value.name: value for value in (*model.graph.value_info, *model.graph.output)}
        outputs = [_without_shape(declared.get(name), name) for name in names]
        path = self._save(probe(model, outputs), self.subject.path)
        files = (self.subject.path.name, *self.subject.spec.weight_files)
        spec = replace(self.subject.spec, outputs=(), weight_files=files)
        reference = Reference(path, spec, self.libraries, self.launcher.case.weights)
        return call_with_runtime(self.runtime, partial(_tensors, reference, self.inputs))

    def _actual(self, model: ModelProto, expected: dict[str, Array]) -> Values:
        outputs = [
            helper.make_tensor_value_info(name, helper.np_dtype_to_tensor_dtype(value.dtype), None)
            for name, value in expected.items()
        ]
        path = self._save(probe(model, outputs), self.launcher.path)
        launcher = self.launcher.for_derived(path, read_model(path))
        outcome = launcher.launch(launcher.job([self.inputs]))
        if outcome.failure:
            raise SdkgenError(outcome.failure)
        return outcome.outputs

    def _save(self, graph: ModelProto, model: Path) -> Path:
        return save_derived(graph, model, self.scratch / f"probe-{next(self._numbers)}")


def _makers(graphs: _Graphs, outputs: Sequence[str]) -> dict[str, NodeProto]:
    """For each value on the way from the inputs to these outputs, its node, in running order."""
    graph = graphs.reference.graph
    nodes = needed_for(in_running_order(graph), outputs)
    stored = {tensor.name for tensor in graph.initializer}
    # A value that comes from weights alone is as large as they are. Its first user is named.
    live = reached_from(nodes, (v.name for v in graph.input if v.name not in stored)) | {*outputs}
    deployed = {name for node in graphs.deployed.graph.node for name in node.output} - {""}
    wanted = live & deployed
    return {name: node for node in nodes for name in node.output if name in wanted}


def _without_shape(declared: ValueInfoProto | None, name: str) -> ValueInfoProto:
    element = declared.type.tensor_type.elem_type if declared else 0
    return (
        helper.make_tensor_value_info(name, element, None) if element else ValueInfoProto(name=name)
    )


def _tensors(reference: Reference, inputs: Values) -> dict[str, Array]:
    names = reference.tensor_outputs()
    values = reference.run(inputs, names) if names else {}
    return {name: value for name, value in values.items() if isinstance(value, np.ndarray)}


def _parts_that_fit(values: dict[str, Array]) -> Iterator[dict[str, Array]]:
    """The device must hold all the outputs of a probe at once."""
    part: dict[str, Array] = {}
    size = 0
    for name, value in values.items():
        if part and size + value.nbytes > SPARE_BYTES:
            yield part
            part, size = {}, 0
        part[name] = value
        size += value.nbytes
    if part:
        yield part
