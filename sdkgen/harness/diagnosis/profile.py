"""Times each operator on the device, with ONNX Runtime's own profiler."""

import json
from collections import defaultdict
from dataclasses import replace

from sdkgen.harness.judging.expectation import Expectation
from sdkgen.harness.launcher import Launcher
from sdkgen.harness.results import CaseResult, OperatorTime

_RUNS = 5
# The nodes inside these have events of their own.
_CONTROL_FLOW = ("If", "Loop", "Scan")


def profiled(result: CaseResult, launcher: Launcher, expectation: Expectation) -> CaseResult:
    """In a launch of its own, since the profiler costs time and memory."""
    samples = [sample.inputs for sample in expectation.samples[: _RUNS + 1]]
    outcome = launcher.launch(launcher.job(samples, timed_runs=_RUNS, kept_runs=0, profiles=True))
    if not outcome.trace:
        return result.noting(f"There is no profile. {outcome.failure or 'No trace came back.'}")
    return replace(result, profile=operator_times(outcome.trace))


def operator_times(trace: bytes) -> tuple[OperatorTime, ...]:
    """Without the first run, which also sets things up."""
    # The runtime writes nodes' names as they are, whatever they hold.
    events = json.loads(trace.decode(errors="replace"), strict=False)
    _, *later = (event for event in events if event["name"] == "model_run")
    microseconds: dict[tuple[str, str], int] = defaultdict(int)
    nodes = defaultdict(set)
    for event in events:
        is_kernel = event["cat"] == "Node" and event["name"].endswith("_kernel_time")
        if is_kernel and later[0]["ts"] <= event["ts"] <= later[-1]["ts"] + later[-1]["dur"]:
            key = event["args"]["op_name"], event["args"]["provider"]
            microseconds[key] += event["dur"]
            nodes[key].add(event["name"])
    times = (
        OperatorTime(*key, len(nodes[key]), round(total / len(later) / 1000, 4))
        for key, total in microseconds.items()
        if key[0] not in _CONTROL_FLOW
    )
    return tuple(sorted(times, key=lambda time: -time.run_ms))
