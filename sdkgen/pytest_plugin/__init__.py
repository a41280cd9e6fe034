"""The pytest plugin. It imports nothing heavy until a test or an option asks for it."""

from collections.abc import Callable, Generator
from typing import TYPE_CHECKING, Any

import pytest

from sdkgen.cases import Case, default_binding
from sdkgen.pytest_plugin.session import DEVICES, RESULTS, DeviceSession, devices_of

if TYPE_CHECKING:
    from sdkgen.harness.results import CaseResult

_AXES = ("binding", "source", "weights", "provider", "runtime")


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("sdkgen")
    group.addoption(
        "--sdkgen-device",
        action="append",
        default=[],
        metavar="host|SERIAL|HOST:PORT|all",
        help="Where to verify models. Repeatable. Defaults to ANDROID_SERIAL, or host.",
    )
    for axis in _AXES:
        group.addoption(
            f"--sdkgen-{axis}",
            action="append",
            default=[],
            metavar="NAME",
            help=f"As --{axis} of `sdkgen verify`, with the same default. Repeatable.",
        )
    for form in ("json", "html"):
        group.addoption(f"--sdkgen-{form}", metavar="FILE", help="Write a report of every case.")


@pytest.hookimpl(wrapper=True)
def pytest_cmdline_main(config: pytest.Config) -> Generator[None, Any, Any]:
    """Gives each device a pytest-xdist worker, unless the user chose workers or a debugger."""
    options = config.option
    undecided = getattr(options, "numprocesses", 0) is None and not hasattr(config, "workerinput")
    if options.sdkgen_device and undecided and not options.usepdb and len(devices_of(config)) > 1:
        options.numprocesses, options.dist = len(devices_of(config)), "loadgroup"
    return (yield)


def pytest_configure(config: pytest.Config) -> None:
    worker = getattr(config, "workerinput", None)
    if worker is None:
        config.pluginmanager.register(DeviceSession(config))
    elif "sdkgen_devices" in worker:
        config.stash[DEVICES] = worker["sdkgen_devices"]
        # A worker reads the command line anew, which does not show the choice made above.
        config.option.loadgroup = worker["sdkgen_grouped"]


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    config = metafunc.config
    own = set()
    for marker in metafunc.definition.iter_markers("parametrize"):
        names = marker.args[0] if marker.args else marker.kwargs["argnames"]
        own |= set(names.replace(",", " ").split() if isinstance(names, str) else names)
    wanted = set(metafunc.fixturenames) - own
    if "sdkgen_device" in wanted:
        has_groups = config.pluginmanager.hasplugin("xdist")
        devices = [
            pytest.param(name, marks=[pytest.mark.xdist_group(f"device{n}")] if has_groups else [])
            for n, name in enumerate(devices_of(config))
        ]
        metafunc.parametrize("sdkgen_device", devices)
    for axis in _AXES:
        if f"sdkgen_{axis}" in wanted and (chosen := config.getoption(f"--sdkgen-{axis}")):
            metafunc.parametrize(f"sdkgen_{axis}", list(dict.fromkeys(chosen)))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(
    item: pytest.Item, call: pytest.CallInfo[None]
) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    """A report's attributes are what reaches the main process from a worker."""
    report = yield
    device = getattr(item, "funcargs", {}).get("sdkgen_device")
    if call.when == "call" and device is not None:
        vars(report).update(sdkgen_device=device, sdkgen_results=item.stash.get(RESULTS, []))
    return report


@pytest.fixture
def sdkgen_binding(request: pytest.FixtureRequest) -> str:
    """Each --sdkgen-binding."""
    has_device = "sdkgen_device" in request.fixturenames
    return default_binding(request.getfixturevalue("sdkgen_device")) if has_device else Case.binding


@pytest.fixture
def sdkgen_source() -> str:
    """Each --sdkgen-source."""
    return Case.source


@pytest.fixture
def sdkgen_weights() -> str:
    """Each --sdkgen-weights."""
    return Case.weights


@pytest.fixture
def sdkgen_provider() -> str:
    """Each --sdkgen-provider."""
    return Case.provider


@pytest.fixture
def sdkgen_runtime() -> str | None:
    """Each --sdkgen-runtime. None is the version that `sdkgen generate` pins."""
    return Case.runtime


@pytest.fixture
def verify_model(
    request: pytest.FixtureRequest,
    sdkgen_device: str,
    sdkgen_binding: str,
    sdkgen_source: str,
    sdkgen_weights: str,
    sdkgen_provider: str,
    sdkgen_runtime: str | None,
) -> Callable[..., "CaseResult"]:
    """Verifies a model on each device, and fails the test unless it passes."""
    from sdkgen.pytest_plugin.verifier import Verifier

    choices = (sdkgen_binding, sdkgen_source, sdkgen_weights, sdkgen_provider, sdkgen_runtime)
    case = Case(sdkgen_device, *choices)
    return Verifier(case, request.node.name, request.node.stash.setdefault(RESULTS, []))
