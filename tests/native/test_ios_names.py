"""An SDK's name does not make it declare what Darwin's or ONNX Runtime's headers already do."""

import re

from sdkgen.codegen.names import type_name
from sdkgen.codegen.targets import TARGETS, renderer_for
from sdkgen.harness.launcher import harness_sdk
from sdkgen.model.reader import read_model
from sdkgen.toolchain.onnx_runtime import ort_headers
from tests.rigs import models
from tests.rigs.apple.ios_objects import DARWIN_HEADERS


def test_names_that_would_clash_with_a_typedef_are_changed(tmp_path):
    sdk = harness_sdk({"Subject": read_model(models.save(models.layers(1), tmp_path / "m.onnx"))})
    files = TARGETS["ios"].files(renderer_for(sdk))
    public = "".join(text for path, text in files.items() if "/include/" in path)
    suffixes = set(re.findall(rf"\b{sdk.name}(\w+)", public))
    headers = [DARWIN_HEADERS / "MacTypes.h", ort_headers() / "onnxruntime_c_api.h"]
    text = "".join(path.read_text() for path in headers)
    declared = re.findall(r"^(?:typedef [\w *]+[ *]|\} )(\w+);", text, re.M)
    declared += [f"Ort{name}" for name in re.findall(r"RUNTIME_CLASS\((\w+)\);", text)]

    words = {name for name in declared if re.fullmatch(r"[A-Z][a-z]+\d*", name)}
    prefixes = {name.removesuffix(s) for name in declared for s in suffixes if name.endswith(s)}
    # Names in ONNX Runtime's own namespace, such as OrtSession, are not guarded.
    prefixes = {name for name in prefixes if not re.match("Ort[A-Z]", name)}

    assert {"Duration", "Graph", "Time"} <= words | prefixes
    assert {name for name in words | prefixes if type_name(name) == name} == set()
