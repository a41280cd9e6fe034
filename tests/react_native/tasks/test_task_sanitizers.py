"""Runs each test of task_cases/ under the sanitizers, on JavaScriptCore."""

import pytest

from tests.react_native.tasks.cases import NAMES, run_case
from tests.rigs.faults import sanitizers

pytestmark = pytest.mark.long


@pytest.mark.parametrize("name", NAMES)
def test_sanitized(name, site, script_for_sanitizers, sanitized_host):
    site.put(sanitized_host, "host")

    run_case(name, site, script_for_sanitizers, sanitizers.ENV)
