"""Files that the release wrote, or that people wrote for it, still open."""

import json
import shutil

import pytest

from tests.release.sample import text_files
from tests.release.versions import CURRENT, released


def test_the_project_that_init_wrote_generates(version, project):
    version.sdkgen("generate", cwd=project)

    assert (project / "sdk/android/src/main/java/com/example/net/Net.java").is_file()


def test_every_key_and_word_of_a_project_is_taken(version, project):
    version.sdkgen("generate --config every_key.toml", cwd=project)

    files = text_files(project / "keys")
    java = "".join(files["android/src/main/java/com/example/keys/Keys.java"].split())
    assert (
        "newLoadOptions().weights(WeightsMode.CACHED).cacheBudget(3221225472L)"
        ".heapFallbackLimit(1024).checkSymbolicDimensions(false).intraOpThreads(2)"
        ".interOpThreads(3).optimization(OptimizationLevel.BASIC)"
        ".executionMode(ExecutionMode.PARALLEL).arena(false).memoryPattern(true)"
        '.logSeverity(LogSeverity.VERBOSE).dimension("batch",1)'
        '.config("session.intra_op.allow_spinning","0").useExtensions()'
        '.provider(Provider.named("XnnpackExecutionProvider"))'
    ) in java
    assert "publicFloat32Tensorscores()" in java
    assert "com.example:reduced-runtime:1.24.1" in files["android/build.gradle.kts"]
    assert files["android/build.gradle.kts"].endswith("// Added for Keys in com.example.keys.\n")


def test_a_report_is_a_baseline(version, project):
    report = json.loads((project / "report.json").read_text())
    report["cases"][0]["copied_bytes"] = 0
    (project / "better.json").write_text(json.dumps(report))
    verify = "verify net.onnx --no-config --source pipe --max-regression 1000000 --baseline"

    version.sdkgen(f"{verify} report.json", cwd=project)
    version.sdkgen(f"{verify} better.json", cwd=project, exit_code=1)


@pytest.mark.parametrize("name", ["finished.json", "killed.json"])
def test_a_list_of_generated_files_still_says_what_is_sdkgens(version, project, name):
    old = project / "sdk/jvm"
    old.mkdir(parents=True)
    shutil.copy(project / "generated_files" / name, old / ".sdkgen-files.json")
    for path in ("README.md", "Stale.java"):
        (old / path).write_text("old\n")

    version.sdkgen("generate --config sample.toml --target jvm", cwd=project)

    assert "Verified" in (old / "README.md").read_text()
    assert not (old / "Stale.java").exists()


def test_a_killed_packs_journal_still_says_what_is_sdkgens(version, project):
    (project / "out").mkdir()
    (leftover := project / "out/net.weights").write_text("half")
    mark = [leftover.name, 4, leftover.stat().st_mtime_ns]
    (project / "out/.net.unfinished").write_text(json.dumps({"schema": 1, "marks": [mark]}))

    version.sdkgen("pack net.onnx -o out", cwd=project)

    assert leftover.stat().st_size == 1 << 20


@pytest.mark.long
def test_an_sdk_of_the_release_regenerates_without_force(project):
    CURRENT.sdkgen("generate --config sample.toml -o fresh", cwd=project)
    released().sdkgen("generate --config sample.toml", cwd=project)

    CURRENT.sdkgen("generate --config sample.toml", cwd=project)

    assert text_files(project / "sdk") == text_files(project / "fresh")


@pytest.mark.long
def test_a_projects_copies_of_the_releases_templates_still_work(project):
    ignored = shutil.ignore_patterns("project", "report", "runner")
    shutil.copytree(released().root / "templates", project / "copies", ignore=ignored)
    settings = (project / "sample.toml").read_text()
    options = '{ path = "net.onnx", options = { weights = "heap", dimensions = { batch = 1 } } }'
    settings = settings.replace('{ path = "net.onnx" }', options)
    (project / "sdkgen.toml").write_text(f'templates = "copies"\n{settings}')

    CURRENT.sdkgen("generate", cwd=project)
    CURRENT.sdkgen("verify Net --binding jni --binding objc --binding react-native", cwd=project)
