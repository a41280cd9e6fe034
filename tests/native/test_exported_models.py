"""Models from the usual exporters, on first and later loads."""

import numpy as np
import pytest

from sdkgen.cases import HOST, WEIGHTS, Case, Limits
from sdkgen.codegen.sdk import DEFAULT_RUNTIME
from sdkgen.harness.execution import execute
from sdkgen.harness.launcher import harness_sdk
from sdkgen.harness.protocol.job import Job
from sdkgen.harness.sites.opening import open_site
from sdkgen.model.reader import read_model
from sdkgen.sizes import MIB
from tests.rigs.models.exported import REAL_MODELS, inputs_for
from tests.rigs.native import runtimes

pytestmark = pytest.mark.long

OLDEST = runtimes.EARLIER[-1]


@pytest.mark.parametrize("runtime", [OLDEST, DEFAULT_RUNTIME, runtimes.NEWEST])
@pytest.mark.parametrize("name", REAL_MODELS)
def test_the_cache_changes_no_bit_of_a_result(name, runtime):
    path = REAL_MODELS[name]()
    sdk = harness_sdk({"Subject": read_model(path)})
    job = Job(sdk.models[0], path, inputs_for(path))

    with open_site(HOST) as site:
        [plain] = execute(site, Case(weights="heap", runtime=runtime), sdk, [job], Limits())
    with open_site(HOST) as site:
        outcomes = execute(site, Case(runtime=runtime), sdk, [job, job], Limits())

    if (name, runtime) == ("SmolLM2, int4", OLDEST):
        # The export has operators that this release lacks.
        assert [outcome.error_code for outcome in (plain, *outcomes)] == 3 * ["LOAD_FAILED"]
        return
    assert plain.outputs, plain.failure
    for outcome in outcomes:
        assert outcome.failure is None
        assert outcome.facts["note"] == []
        assert outcome.whole("weights") == WEIGHTS.index("cached")
        assert outcome.whole("copied_bytes") < 4 * MIB
        for port, expected in plain.outputs.items():
            np.testing.assert_array_equal(outcome.outputs[port], expected, port)
