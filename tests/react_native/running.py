"""Runs one test of cases/ in a fresh host."""

import re

from sdkgen.harness.bindings.react_native.binding import host_launch
from sdkgen.resources import ROOT
from tests.rigs.native.programs import shared_library
from tests.rigs.native.react_native import case_sources, fake_metro

NAMES = [
    name
    for path, text in case_sources().items()
    if path != "cases/platforms.ts"
    for name in re.findall(r"^test\('(.*?)'", text, re.M)
]


def output_of(site, *arguments, env=None):
    launch = host_launch(site)
    ended = site.run([*launch.argv, *arguments], {**launch.env, **(env or {})}, timeout=60)
    assert ended.exit_code == 0, f"exit code {ended.exit_code}\n{ended.log}"
    assert launch.complaint_in(ended.log) is None
    return ended.log


def run_case(name, site, script, host, env=None):
    site.put(host, "host")
    site.put(script, "app.js")
    site.put(shared_library(ROOT / "tests/native/programs/custom_op.cpp"), "libcustom.so")
    model = site.read("Layers.onnx")

    with fake_metro({"Layers.onnx": model, "é x.onnx": model}) as server:
        assert output_of(site, name, server, env=env).endswith("passed\n")
