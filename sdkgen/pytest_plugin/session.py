"""What the main pytest process knows of devices: which were asked for, and what ran on them."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from sdkgen.console import printable
from sdkgen.errors import SdkgenError
from sdkgen.files import write_text

if TYPE_CHECKING:
    from sdkgen.harness.results import CaseResult

DEVICES = pytest.StashKey[list[str]]()
RESULTS = pytest.StashKey[list[str]]()
"""A test's cases, each as JSON."""


def devices_of(config: pytest.Config) -> list[str]:
    if DEVICES not in config.stash:
        from sdkgen.harness.verification import chosen_devices

        try:
            config.stash[DEVICES] = chosen_devices(config.option.sdkgen_device)
        except SdkgenError as error:
            raise pytest.UsageError(str(error)) from None
    return config.stash[DEVICES]


class DeviceSession:
    def __init__(self, config: pytest.Config) -> None:
        self._config = config
        self._asked = devices_of(config) if config.option.sdkgen_device else []
        self._used: set[str] = set()
        self._results: list[str] = []
        self._problems: list[str] = []

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        """Workers must agree on the devices, even if one is plugged in meanwhile."""
        if self._asked:
            grouped = self._config.option.dist == "loadgroup"
            node.workerinput.update(sdkgen_devices=self._asked, sdkgen_grouped=grouped)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self._results += getattr(report, "sdkgen_results", [])
        if hasattr(report, "sdkgen_device") and not report.skipped:
            self._used.add(report.sdkgen_device)

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        if self._config.option.collectonly:
            return
        if idle := [device for device in self._asked if device not in self._used]:
            self._problems.append(
                f"No test ran on {', '.join(idle)}. Select a test that uses verify_model "
                "and is not skipped there."
            )
        try:
            self._write_reports()
        except SdkgenError as error:
            self._problems.append(str(error))
        if self._problems and session.exitstatus == pytest.ExitCode.OK:
            session.exitstatus = pytest.ExitCode.TESTS_FAILED

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        for line in self._summary():
            terminalreporter.write_line(f"sdkgen: {printable(line)}")
        for problem in self._problems:
            terminalreporter.write_line(f"sdkgen: {problem}", red=True)

    def _cases(self) -> tuple["CaseResult", ...]:
        if not self._results:
            return ()
        from sdkgen.harness.results import CaseResult

        return tuple(CaseResult.from_json(json.loads(result)) for result in self._results)

    def _summary(self) -> Iterator[str]:
        """What a passing test would otherwise keep to itself."""
        if not (cases := self._cases()):
            return
        from sdkgen.harness.reports.text import profile_lines

        if runtimes := sorted({case.runtime for case in cases if case.runtime}):
            yield f"Ran on ONNX Runtime {', '.join(runtimes)}."
        for note in dict.fromkeys(note for case in cases for note in case.notes):
            first, *others = dict.fromkeys(case.test for case in cases if note in case.notes)
            yield f"{first} and {len(others)} more: {note}" if others else f"{first}: {note}"
        for case in cases:
            yield from (f"{case.test}: {line}" for line in profile_lines(case))

    def _write_reports(self) -> None:
        options = self._config.option
        if not (options.sdkgen_json or options.sdkgen_html):
            return
        from sdkgen.harness.reports.html import to_html
        from sdkgen.harness.results import Report

        report = Report(self._config.rootpath.name, self._cases())
        for path, render in ((options.sdkgen_json, Report.to_json), (options.sdkgen_html, to_html)):
            if path:
                write_text(Path(self._config.invocation_params.dir, path), render(report))
