"""Verifies one model in every case that was asked for."""

import os
import signal
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import Future
from dataclasses import replace
from functools import partial
from pathlib import Path
from threading import Thread
from typing import Any

from sdkgen.cases import ALL_DEVICES, HOST, TIMED_RUNS, WARM_LOADS, WEIGHTS, Case, Limits
from sdkgen.codegen.sdk import Choices, Sdk, plan_sdk
from sdkgen.console import err, notice
from sdkgen.devices import DeviceLostError, DeviceNotFoundError, list_devices
from sdkgen.devices.discovery import NO_DEVICES
from sdkgen.errors import BadInputError, DeviceError
from sdkgen.harness.bindings import BINDINGS
from sdkgen.harness.execution import execute
from sdkgen.harness.failure import Failure
from sdkgen.harness.judging.expectation import Expectation, expectation_of
from sdkgen.harness.judging.rounding_check import judged_twice
from sdkgen.harness.judging.verdict import judge
from sdkgen.harness.protocol.job import Job, file_sizes
from sdkgen.harness.results import CaseResult, Report
from sdkgen.harness.sites.base import Site
from sdkgen.harness.sites.opening import open_site
from sdkgen.harness.subject import Subject, read_subject
from sdkgen.model.spec import ModelSpec
from sdkgen.schema.element_types import BY_NAME
from sdkgen.schema.sources import SOURCES
from sdkgen.sizes import format_size


def harness_sdk(
    models: Mapping[str, ModelSpec], choices: Choices | None = None, templates: Path | None = None
) -> Sdk:
    """Always under one name, so that every model shares the native builds."""
    return plan_sdk(
        "Verified",
        "sdkgen.verified",
        models,
        choices=dict.fromkeys(models, choices or Choices()),
        templates=templates,
    )


def chosen_devices(names: Iterable[str]) -> list[str]:
    """With `all` spelled out. No name means ANDROID_SERIAL, or the host."""
    devices: list[str] = []
    for name in names:
        found = [listing.serial for listing in list_devices()] if name == ALL_DEVICES else [name]
        if not found:
            raise DeviceNotFoundError(NO_DEVICES)
        devices += found
    return list(dict.fromkeys(devices)) or [os.environ.get("ANDROID_SERIAL") or HOST]


def verify(
    subject: Subject | Path,
    cases: Sequence[Case] = (Case(),),
    *,
    limits: Limits | None = None,
    data: Path | Mapping[str, Any] | None = None,
    dims: Mapping[str, int] | None = None,
    runs: int = TIMED_RUNS,
    warm_loads: int = WARM_LOADS,
    deployed: Path | None = None,
    choices: Choices | None = None,
    templates: Path | None = None,
) -> Report:
    """Runs the model's generated SDK in a fresh process for each case, devices in parallel.

    `deployed` is a file for that SDK to load in place of the model, which stays the reference.
    """
    if isinstance(subject, Path):
        subject = read_subject(subject)
    model, spec = subject.path, subject.spec
    limits = limits or Limits()
    _check_names(spec, cases, limits)
    if deployed and not deployed.is_file():
        raise BadInputError(f"{deployed} is not a file, so it cannot be deployed.")
    expectation = expectation_of(subject, data, dims or {}, limits)
    sdk = harness_sdk({"Subject": spec}, choices, templates)
    job = Job(sdk.models[0], deployed or model, expectation.inputs, runs, warm_loads)
    run_case = partial(
        _run_case, sdk=sdk, job=job, model=model, expectation=expectation, limits=limits
    )
    return Report(str(model), _in_parallel(run_case, cases))


def _check_names(spec: ModelSpec, cases: Sequence[Case], limits: Limits) -> None:
    outputs = [port.name for port in spec.outputs]
    if unknown := limits.tolerances.keys() - {*outputs, *BY_NAME}:
        raise BadInputError(
            f"A tolerance names {min(unknown)!r}, which is no element type and no output. "
            f"The outputs are {', '.join(outputs)}."
        )
    for case in cases:
        for role, name, known in (
            ("binding", case.binding, tuple(BINDINGS)),
            ("source", case.source, SOURCES),
            ("weights mode", case.weights, WEIGHTS),
        ):
            if name not in known:
                raise BadInputError(f"{name!r} is no {role}. Use one of {', '.join(known)}.")


def _in_parallel(
    run_case: Callable[[Case], CaseResult], cases: Sequence[Case]
) -> tuple[CaseResult, ...]:
    """One device's cases take turns, so that they do not spoil each other's figures."""
    devices = dict.fromkeys(case.device for case in cases)
    if len(devices) < 2:
        return tuple(map(run_case, cases))
    results: list[Future[CaseResult]] = [Future() for _ in cases]

    def drive(device: str) -> None:
        for case, result in zip(cases, results, strict=True):
            if case.device == device:
                try:
                    result.set_result(run_case(case))
                except Exception as error:
                    result.set_exception(error)
                    return

    # An executor's threads would make Ctrl-C wait for every case.
    threads = [Thread(target=drive, args=[device], daemon=True) for device in devices]
    try:
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
    except KeyboardInterrupt:
        # The threads are cleaned up after at exit, where nothing could catch a second Ctrl-C.
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        raise
    return tuple(result.result() for result in results)


def _run_case(
    case: Case, sdk: Sdk, job: Job, model: Path, expectation: Expectation, limits: Limits
) -> CaseResult:
    binding = BINDINGS[case.binding]
    if reason := binding.obstacle(case, [job]):
        return CaseResult.of(case, "skipped", reason=reason)
    if err.is_terminal:
        notice(f"Verifying {model.name}: {CaseResult.of(case, 'skipped').label}")
    try:
        with open_site(case.device) as site:
            if reason := binding.obstacle_at(site, case, [job]) or _lack_of_memory(site, case, job):
                return CaseResult.of(case, "skipped", reason=reason, device_model=site.model)
            [outcome] = execute(site, case, sdk, [job], limits)
    except DeviceLostError as lost:
        log = lost.stdout + lost.stderr
        return CaseResult.of(case, "failed", failure=Failure.DEVICE_LOST, reason=str(lost), log=log)
    except DeviceError as error:
        return CaseResult.of(case, "failed", failure=Failure.DEVICE_UNUSABLE, reason=str(error))
    verdict = partial(judge, case, outcome, limits=limits)
    result = judged_twice(verdict, model, job.model.spec, expectation, limits)
    return replace(result, device_model=site.model, notes=(*result.notes, *expectation.notes))


def _lack_of_memory(site: Site, case: Case, job: Job) -> str | None:
    """A run that cannot fit would only evict the apps of the device's owner."""
    size = sum(file_sizes([job]))
    if case.weights != "heap" or site.available_memory is None or size <= site.available_memory:
        return None
    return (
        f"Heap weights need {format_size(size)}, and the device has "
        f"{format_size(site.available_memory)} available. Use --weights mapped."
    )
