"""Models and Maven artifacts, fetched or made once. None needs the network a second time."""

import os
import tempfile
from pathlib import Path

from huggingface_hub import hf_hub_download
from huggingface_hub.errors import LocalEntryNotFoundError

from sdkgen.cache import cached_folder, digest
from sdkgen.model.synth import synthesize
from sdkgen.resources import ROOT
from sdkgen.sizes import parse_size
from sdkgen.toolchain.process import run_tool


def hub_file(repository: str, name: str) -> Path:
    try:
        return Path(hf_hub_download(repository, name, local_files_only=True))
    except LocalEntryNotFoundError:
        return Path(hf_hub_download(repository, name))


def minilm(variant: str = "model") -> Path:
    return hub_file("Xenova/all-MiniLM-L6-v2", f"onnx/{variant}.onnx")


def synthetic(size: str, *, external: bool = False) -> Path:
    """Shared between tests, so never change it."""
    key = digest((ROOT / "sdkgen/model/synth.py").read_bytes(), size, str(external))
    folder = cached_folder(
        f"models/synth-{size}-{key}",
        lambda folder: synthesize(folder / "synth.onnx", parse_size(size), external=external),
    )
    return folder / "synth.onnx"


def junit_jars() -> list[Path]:
    return maven("junit:junit:4.13.2", dependencies=True)


def maven(*coordinates: str, dependencies: bool = False) -> list[Path]:
    """The files of `group:artifact:version[:type[:classifier]]`, as the user's Maven finds them."""

    def fill(folder: Path) -> None:
        tags = ("groupId", "artifactId", "version", "type", "classifier")
        everything = "<groupId>*</groupId><artifactId>*</artifactId>"
        exclusions = (
            "" if dependencies else f"<exclusions><exclusion>{everything}</exclusion></exclusions>"
        )
        listed = "".join(
            "<dependency>"
            + "".join(f"<{t}>{part}</{t}>" for t, part in zip(tags, item.split(":"), strict=False))
            + f"{exclusions}</dependency>"
            for item in coordinates
        )
        with tempfile.TemporaryDirectory() as project:
            Path(project, "pom.xml").write_text(
                "<project><modelVersion>4.0.0</modelVersion><groupId>t</groupId>"
                "<artifactId>t</artifactId><version>1</version>"
                f"<dependencies>{listed}</dependencies></project>"
            )
            goal = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies"
            # Maven ends before the optimising compiler pays off.
            java = {"MAVEN_OPTS": f"-XX:TieredStopAtLevel=1 {os.environ.get('MAVEN_OPTS', '')}"}
            command = ["mvn", "-B", "-q", goal, f"-DoutputDirectory={folder}"]
            run_tool(command, cwd=Path(project), env=java)

    return sorted(cached_folder(f"maven/{digest(*coordinates, str(dependencies))}", fill).iterdir())
