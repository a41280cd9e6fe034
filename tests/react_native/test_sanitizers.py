"""Runs each test of cases/ under the sanitizers, on JavaScriptCore."""

import pytest

from tests.react_native.running import NAMES, run_case
from tests.rigs.faults import sanitizers
from tests.rigs.native.react_native import bundle_cases

pytestmark = pytest.mark.long


@pytest.fixture(scope="module")
def script(build, tmp_path_factory):
    return bundle_cases(build, tmp_path_factory.mktemp("script"))


@pytest.fixture(scope="module")
def sanitized_host(build):
    return sanitizers.sanitized_host(build)


@pytest.mark.parametrize("name", NAMES)
def test_sanitized(name, site, script, sanitized_host):
    run_case(name, site, script, sanitized_host, sanitizers.ENV)


@pytest.mark.parametrize("fault", sanitizers.PLANTED_FAULTS)
def test_the_sanitizers_catch_a_planted_fault(site, script, sanitized_host, fault):
    with pytest.raises(AssertionError, match=f"(Sanitizer|runtime error): {fault}"):
        run_case(NAMES[0], site, script, sanitized_host, {**sanitizers.ENV, "PLANTED_FAULT": fault})
