"""Written for the release. Never change it to make a test pass."""

import json

import sdkgen

config = sdkgen.init("net.onnx", folder="new", name="Net", package="a.b", targets=["jvm"])
assert sdkgen.write_workflow(config, install="sdkgen", prepare="make", force=False).is_file()
project = sdkgen.load_project(config, verify={"runs": 1, "weights": "mapped"})

inspections = sdkgen.inspect(project)
assert inspections["Net"].ok
assert inspections["Net"].operators == inspections["Net"].to_dict()["operators"] == {"MatMul": 1}
assert "MatMul" in sdkgen.operator_list(inspections)

[changes] = sdkgen.generate(project, check=True).changes
assert "src/main/java/a/b/Net.java" in changes.to_write
assert (changes.folder.name, changes.to_remove) == ("jvm", [])
assert sdkgen.generate(project, force=False).changed
assert not sdkgen.generate(project).changed

report = sdkgen.verify(project)
assert (report.ok, report.exit_code, report.problems()) == (True, 0, "")
assert json.loads(report.to_json())["cases"][0]["route"] == report.cases[0].route == "in-place"

assert sdkgen.pack("net.onnx", "out", max_file_size=None, force=False).name == "net.manifest.json"
try:
    sdkgen.load_project(False, runtime="1")
except sdkgen.SdkgenError as error:
    print("refused with", error.exit_code)
