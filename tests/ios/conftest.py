import pytest
from onnx import TensorProto

from sdkgen.codegen.packaging import Packaging
from sdkgen.codegen.sdk import plan_sdk
from sdkgen.codegen.targets import TARGETS, renderer_for
from sdkgen.model.reader import read_model
from sdkgen.toolchain.sources import write_sources
from tests.rigs import models
from tests.rigs.models import with_tasks


@pytest.fixture(scope="session")
def render(tmp_path_factory):
    folder = tmp_path_factory.mktemp("models")
    protos = {
        "Echo": models.identity({"x": TensorProto.FLOAT}),
        "Arithmetic": models.arithmetic(),
        "Containers": models.containers(),
        "Decoder": models.decoder(),
        "Texts": models.identity({"text": TensorProto.STRING}),
    }
    specs = {n: read_model(models.save(p, folder / f"{n}.onnx")) for n, p in protos.items()}
    packaging = Packaging(version="2.1.0-beta.1", ios_pod="reduced-runtime")
    return renderer_for(plan_sdk("Verified", "sdkgen.verified", specs, packaging=packaging))


@pytest.fixture
def package(render, tmp_path):
    return write_sources(tmp_path / "sdk", TARGETS["ios"].files(render)) / "Verified"


@pytest.fixture(scope="session")
def task_sdk(tmp_path_factory):
    return with_tasks.planned(with_tasks.write_project(tmp_path_factory.mktemp("tasks")).parent)


@pytest.fixture
def task_package(task_sdk, tmp_path):
    return write_sources(tmp_path / "tasks", TARGETS["ios"].files(renderer_for(task_sdk))) / "Tasks"
