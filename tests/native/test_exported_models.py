"""Models from the usual exporters, on first and later loads."""

import pytest

from sdkgen.cases import HOST, Case, Limits
from sdkgen.codegen.sdk import DEFAULT_RUNTIME
from sdkgen.harness.execution import execute
from sdkgen.harness.judging.verdict import judge
from sdkgen.harness.protocol.job import Job
from sdkgen.harness.sites.opening import open_site
from sdkgen.harness.verification import harness_sdk
from sdkgen.model.reader import read_model
from sdkgen.sizes import MIB
from tests.rigs.models.exported import REAL_MODELS, inputs_for
from tests.rigs.models.reference import reference_outputs
from tests.rigs.native import runtimes

pytestmark = pytest.mark.long

OLDEST = runtimes.EARLIER[-1]


@pytest.mark.parametrize("runtime", [OLDEST, DEFAULT_RUNTIME, runtimes.NEWEST])
@pytest.mark.parametrize("name", REAL_MODELS)
def test_cached_weights_give_what_the_runtime_gives_by_itself(name, runtime):
    path = REAL_MODELS[name]()
    sdk = harness_sdk({"Subject": read_model(path)})
    job = Job(sdk.models[0], path, inputs_for(path))
    plain, case = Case(weights="heap", runtime=runtime), Case(runtime=runtime)

    with open_site(HOST) as site:
        [uncached] = execute(site, plain, sdk, [job], Limits())
        outcomes = execute(site, case, sdk, [job, job], Limits())

    print(uncached.failure, [outcome.failure for outcome in outcomes])
    expected = reference_outputs(path, job.model.spec, job.inputs)
    for outcome in outcomes:
        result = judge(case, outcome, expected, Limits())
        assert (result.status, result.weights, result.notes) == ("passed", "cached", ()), result
        assert result.copied_bytes < 4 * MIB
