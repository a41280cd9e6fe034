"""What sdkgen.toml sets, as the built SDKs behave."""

import json
from unittest import mock

import pytest

import sdkgen
from sdkgen.harness.launcher import harness_sdk
from sdkgen.model import skeleton
from sdkgen.model.reader import read_model
from tests.rigs import models
from tests.rigs.native.programs import (
    compile_java,
    library_folder,
    objc_program,
    run,
    run_java,
    sdk_jar,
)

PROJECT = """
[models.Layers]
path = "layers.onnx"
inputs.x = "tokens"
outputs.y = "scores"

[models.Layers.options]
weights = "heap"
cache_budget = "3G"
heap_fallback_limit = 0
check_symbolic_dimensions = false
intra_op_threads = 1
inter_op_threads = 1
optimization = "basic"
execution_mode = "parallel"
arena = false
memory_pattern = true
log_severity = "fatal"
dimensions.batch = 3
config."session.disable_prepacking" = "1"
use_extensions = false
providers = ["nnapi", "cpu"]
provider_policy = "fall-back"

[models.Plain]
path = "layers.onnx"
verify.max_private = "1T"

[verify]
devices = "host"
runs = 1
"""
JAVA = """
import sdkgen.verified.*;

public final class Main {
  public static void main(String[] arguments) {
    try (Subject model = Subject.load(ModelSource.path("layers.onnx"));
        Subject.Outputs outputs = model.run(Float32Tensor.allocate(3, 256))) {
      System.out.println(outputs.scores().toArray().length + " " + model.loadReport().getNotes());
    }
  }
}
"""
OBJC = """
#import "VerifiedSDK.h"

int main() {
  @autoreleasepool {
    NSURL *url = [NSURL fileURLWithPath:@"layers.onnx"];
    VerifiedSubject *model = [[VerifiedSubject alloc] initWithURL:url error:nullptr];
    puts([model.loadReport.notes componentsJoinedByString:@" "].UTF8String);
  }
}
"""


@pytest.fixture
def config(disk_path):
    models.save(models.layers(), disk_path / "layers.onnx")
    (disk_path / "sdkgen.toml").write_text(PROJECT)
    return disk_path / "sdkgen.toml"


def test_verify_runs_every_model_with_its_own_options(config):
    bindings = ["jni", "objc", "react-native"]

    report = sdkgen.verify(sdkgen.load_project(config, verify={"bindings": bindings}))

    assert report.ok, report.problems()
    # Weights on the heap stay mapped only because the config entry turns packing off.
    assert [(case.label, case.mapped_bytes > 0) for case in report.cases] == [
        *((f"host Layers {binding} path heap", True) for binding in bindings),
        *((f"host Plain {binding} path auto", False) for binding in bindings),
    ]
    assert json.loads(report.to_json())["cases"][0]["model"] == "Layers"


def test_a_load_without_options_has_the_projects_in_java_and_objective_c(config):
    model, folder = sdkgen.load_project(config).models["Layers"], config.parent
    sdk = harness_sdk({"Subject": read_model(model.path)}, model.choices)
    libraries = library_folder(folder / "lib", sdk)
    jars = [sdk_jar(sdk), compile_java({"Main.java": JAVA}, sdk_jar(sdk))]

    java = run_java(jars, "Main", options=[f"-Djava.library.path={libraries}"], cwd=folder)
    environment = {"LD_LIBRARY_PATH": str(libraries)}
    objc = run([objc_program({"main.mm": OBJC}, sdk)], cwd=folder, env=environment)

    assert java.startswith("768 ")
    assert "NnapiExecutionProvider" in java
    assert "NnapiExecutionProvider" in objc


def test_a_flag_overrides_a_models_budget(config):
    project = sdkgen.load_project(config, models="Plain", verify={"max_private": "1K"})

    assert [case.failure for case in sdkgen.verify(project).cases] == ["budget"]


def test_verify_reads_a_models_graph_once(disk_path):
    path = models.save(models.layers(), disk_path / "m.onnx")
    project = sdkgen.load_project(False, models=path, verify={"weights": ["mapped", "heap"]})

    with mock.patch.object(skeleton, "Skeleton", wraps=skeleton.Skeleton) as made:
        assert sdkgen.verify(project).ok

    assert made.call_count == 1
