"""Runs each test of cases/ under the sanitizers, on JavaScriptCore."""

import pytest

from tests.react_native.running import NAMES, run_case
from tests.rigs.faults import sanitizers

pytestmark = pytest.mark.long


@pytest.mark.parametrize("name", NAMES)
def test_sanitized(name, site, script_for_sanitizers, sanitized_host):
    run_case(name, site, script_for_sanitizers, sanitized_host, sanitizers.ENV)


@pytest.mark.parametrize("fault", sanitizers.PLANTED_FAULTS)
def test_the_sanitizers_catch_a_planted_fault(site, script_for_sanitizers, sanitized_host, fault):
    with pytest.raises(AssertionError, match=f"(Sanitizer|runtime error): {fault}"):
        run_case(
            NAMES[0],
            site,
            script_for_sanitizers,
            sanitized_host,
            {**sanitizers.ENV, "PLANTED_FAULT": fault},
        )
