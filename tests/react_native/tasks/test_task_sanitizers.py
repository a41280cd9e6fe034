"""Runs each test of task_cases/ under the sanitizers, on JavaScriptCore."""

import pytest

from tests.react_native.tasks.cases import NAMES, bundle_cases, run_case
from tests.rigs.faults import sanitizers

pytestmark = pytest.mark.long


@pytest.fixture(scope="module")
def script(build, tmp_path_factory):
    return bundle_cases(build, tmp_path_factory.mktemp("script"))


@pytest.fixture(scope="module")
def sanitized_host(build):
    return sanitizers.sanitized_host(build)


@pytest.mark.parametrize("name", NAMES)
def test_sanitized(name, site, script, sanitized_host):
    site.put(sanitized_host, "host")

    run_case(name, site, script, sanitizers.ENV)
