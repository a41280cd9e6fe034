"""sdkgen as users install it, away from the checkout."""

import json
import sys

from sdkgen.resources import ROOT
from tests.rigs.native.programs import run


def test_it_generates_and_verifies_from_a_wheel_and_from_a_git_url(disk_path):
    run([sys.executable, "-m", "build", "--no-isolation", "--outdir", disk_path, ROOT])
    run([sys.executable, "-m", "venv", "--without-pip", disk_path / "venv"])
    pip = [sys.executable, "-m", "pip", "--python", disk_path / "venv/bin/python"]
    sdkgen = disk_path / "venv/bin/sdkgen"

    for index, origin in enumerate([next(disk_path.glob("*.whl")), f"git+{ROOT.as_uri()}"]):
        run([*pip, "install", "--quiet", "--no-compile", origin])
        work = disk_path / f"work{index}"
        work.mkdir()
        run([sdkgen, "synth", "--size", "4M", "-o", "m.onnx"], cwd=work)
        run(
            [sdkgen, "generate", "m.onnx", "--name", "Net", "--package", "a.b", "-o", "out"],
            cwd=work,
        )
        bindings = ["--binding", "jni", "--binding", "objc"]
        run(
            [sdkgen, "verify", "m.onnx", "--device", "host", *bindings, "--json", "r.json"],
            cwd=work,
        )
        run([*pip, "uninstall", "--quiet", "--yes", "sdkgen"])

        assert (work / "out/android/src/main/java/a/b/Net.java").is_file()
        assert (work / "out/ios/Net/Sources/NetSDK/core/onnx/skeleton.cpp").is_file()
        cases = json.loads((work / "r.json").read_text())["cases"]
        assert [case["status"] for case in cases] == ["passed", "passed"]
