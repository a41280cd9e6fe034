"""Does jobs in one fresh runner process, wherever the site is."""

from collections.abc import Sequence

from sdkgen.cases import WEIGHTS, Case, Limits
from sdkgen.codegen.sdk import Sdk
from sdkgen.harness.bindings import BINDINGS
from sdkgen.harness.failure import Failure, death
from sdkgen.harness.protocol.job import Job, Outcome, format_record, parse_records
from sdkgen.harness.protocol.value_file import decode_values, encode_values
from sdkgen.harness.sites.base import Site
from sdkgen.schema.providers import CPU, PROVIDERS

_ENVIRONMENT = {"ORT_DISABLE_TELEMETRY": "1", "LC_ALL": "C.UTF-8"}
_JOBS, _RESULTS = "jobs.txt", "results.txt"
# With this name, the folder above it is an NSBundle.
_MODEL_FOLDER = "Resources"


def execute(site: Site, case: Case, sdk: Sdk, jobs: Sequence[Job], limits: Limits) -> list[Outcome]:
    """One outcome for each job, up to and including the one in which the runner died."""
    with BINDINGS[case.binding].container(site, case) as container:
        return _execute(container, case, sdk, jobs, limits)


def _execute(
    site: Site, case: Case, sdk: Sdk, jobs: Sequence[Job], limits: Limits
) -> list[Outcome]:
    launch = BINDINGS[case.binding].install(site, case, sdk, jobs, limits)
    records = (_stage(site, case, job, f"job-{index}") for index, job in enumerate(jobs))
    site.write(_JOBS, "".join(records).encode())
    argv = [*launch.argv, _JOBS, _RESULTS]
    ended = site.run(argv, {**_ENVIRONMENT, **launch.env}, limits.timeout)

    outcomes = parse_records((site.read(_RESULTS) or b"").decode(errors="replace"))
    for index, (job, outcome) in enumerate(zip(jobs, outcomes, strict=False)):
        outcome.failure = _reported_error(outcome) or launch.complaint_in(ended.log)
        if outcome.failure is None:
            values = decode_values(site.read(f"job-{index}/outputs") or b"")
            names = (port.name for port in job.model.output_ports)
            outcome.outputs = dict(zip(names, values, strict=True))
        else:
            outcome.failure_kind = Failure.EXCEPTION
    died_in_a_job = len(outcomes) < len(jobs)
    if died_in_a_job:
        outcomes.append(Outcome())
    if died_in_a_job or (ended.exit_code != 0 and outcomes[-1].failure is None):
        outcomes[-1].failure_kind, outcomes[-1].failure = death(ended, limits.timeout)
    for outcome in outcomes:
        outcome.log = ended.log + (ended.system_log if outcome.failure else "")
        outcome.facts["note"] += ended.notes
    return outcomes


def _stage(site: Site, case: Case, job: Job, folder: str) -> str:
    ports = job.model.input_ports
    inputs = encode_values([job.inputs.get(p.name) for p in ports], [p.type for p in ports])
    site.write(f"{folder}/inputs", inputs)
    for name, path in job.files().items():
        site.put(path, f"{folder}/{_MODEL_FOLDER}/{name}")
    known = PROVIDERS.get(case.provider)
    providers = [] if case.provider == CPU else [known.runtime_name if known else case.provider]
    return format_record(
        [
            ("model", job.model.name),
            ("source", case.source),
            ("folder", f"{site.path}/{folder}/{_MODEL_FOLDER}"),
            ("file", job.path.name),
            *(("weight_file", name) for name in job.model.spec.weight_files),
            ("weights", WEIGHTS.index(case.weights)),
            ("cache", f"{site.path}/cache"),
            *(("provider", provider) for provider in providers),
            ("inputs", f"{folder}/inputs"),
            ("outputs", f"{folder}/outputs"),
            ("runs", job.timed_runs),
            ("warm_loads", job.warm_loads),
        ]
    )


def _reported_error(outcome: Outcome) -> str | None:
    message, code = outcome.text("error"), outcome.error_code
    return f"{message} [{code}]" if code else message
