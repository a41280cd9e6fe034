"""Runs the JUnit classes of this folder on OpenJDK, ART and Robolectric, with -Xcheck:jni."""

import re
import zipfile
from dataclasses import dataclass, replace
from pathlib import Path

import pytest

from sdkgen.cache import scratch_folder
from sdkgen.codegen.features import STORE
from sdkgen.codegen.sdk import Sdk, plan_sdk
from sdkgen.codegen.targets import TARGETS, renderer_for
from sdkgen.errors import BadInputError
from sdkgen.resources import ROOT
from sdkgen.tasks.spec import MOST_LABELS
from sdkgen.toolchain.jdk import find_jdk
from sdkgen.toolchain.sources import write_sources
from tests.native.java_tasks.files import TABLE, write_files
from tests.native.vms import STEADY, java_soak
from tests.rigs.android.api_level import missing_on_android_7
from tests.rigs.android.art.programs import android_sdk_jar, art_command
from tests.rigs.android.dex import r8
from tests.rigs.android.kotlin import compile_kotlin, jars_with_coroutines
from tests.rigs.android.robolectric import App, build_apk, run_robolectric
from tests.rigs.android.tools import android_jar
from tests.rigs.docs import manual
from tests.rigs.docs.readmes import java_task_program, snippets
from tests.rigs.downloads import junit_jars
from tests.rigs.faults.sanitizers import sanitized_jni
from tests.rigs.faults.soak import GENERATING
from tests.rigs.models import with_tasks
from tests.rigs.models.language import SCRIPT
from tests.rigs.native.programs import (
    compile_java,
    library_folder,
    read_sources,
    run_checking_jni,
    run_java,
    sdk_jar,
)

HERE = Path(__file__).parent
COMMON_SUPPORT = HERE.parent / "java/CommonSupport.java"
EVERYWHERE = ["TextTest", "PixelsTest", "LifetimeTest", "GenerationTest"]
ON_THE_JVM = [*EVERYWHERE, "DecodingTest", "BufferedImageTest"]
README_OUTPUT = re.compile(
    r"4 numbers, of which the first is -?0\.\d+\npositive 0\.880\d+\nred 0\.964\d+\n"
    r"uint8\[1, 8, 8, 3\] starts at the picture's x = 0\.0\nint64\[1, 5\]\n"
    r"H.+ ok\..+",
    re.DOTALL,
)
KOTLIN_MANUAL = """
import sdkgen.verified.*
import sdkgen.verified.coroutines.*

suspend fun main() {{
    val classifier = Colours.load(ModelSource.path("colours.onnx"))
    val chat = Chat.load(ModelSource.path("chat.onnx"))
    val bitmap = javax.imageio.ImageIO.read(java.io.File("red.png"))
    run {{
        {readme}
        println("${{embedding.size}} ${{best.name}}")
    }}
}}
"""


@dataclass(frozen=True)
class Project:
    sdk: Sdk
    folder: Path

    @property
    def libraries(self) -> Path:
        return self.folder / "lib"

    def readme(self, target: str) -> str:
        return TARGETS[target].files(renderer_for(self.sdk))["README.md"]


@pytest.fixture(scope="module")
def project():
    with scratch_folder() as folder:
        write_files(folder)
        # Under the harness's names, whose native builds it then shares.
        sdk = with_tasks.planned(folder, "Verified", "sdkgen.verified")
        library_folder(folder / "lib", sdk)
        yield Project(sdk, folder)


@pytest.fixture
def java(project, disk_path):
    def start(jars, main, *arguments, libraries=project.libraries, env=None, typed=None):
        options = [f"-Djava.library.path={libraries}", f"-Djava.io.tmpdir={disk_path}"]
        options.append("-XX:TieredStopAtLevel=1")
        env = {"XDG_CACHE_HOME": str(disk_path), **(env or {})}
        where = {"cwd": project.folder, "env": env, "typed": typed}
        return run_java(jars, main, *arguments, options=options, **where)

    return start


def sources_in(*folders):
    own = (path for name in folders for path in (HERE / name).glob("*.java"))
    return read_sources(COMMON_SUPPORT, *own)


def junit_arguments(*classes):
    return ["org.junit.runner.JUnitCore", *(f"sdkgen.tests.{name}" for name in classes)]


@pytest.fixture(scope="module")
def jvm_jars(project):
    """The tests, the SDK, then JUnit."""
    main = """public class Main { public static void main(String[] a) {
        readme.Readme.tasks(new java.io.File("."), new java.io.File("red.png")); } }"""
    example = (ROOT / "examples/generation/ChatProgram.java").read_text()
    sources = sources_in("common", "jvm") | {"Main.java": main}
    sources["ChatProgram.java"] = example.replace("com.example.chat", project.sdk.package)
    sources |= java_task_program(project.readme("jvm"), project.sdk.package)
    libraries = [sdk_jar(project.sdk), *junit_jars()]
    return [compile_java(sources, *libraries), *libraries]


@pytest.mark.parametrize("test_class", [*ON_THE_JVM, "AllocationTest"])
def test_the_jvm_target(java, jvm_jars, test_class):
    assert "OK (" in java(jvm_jars, *junit_arguments(test_class))


def test_the_example_chats_until_the_context_is_full(java, jvm_jars):
    typed = f"Hello\nMore\n{'x' * with_tasks.CONTEXT}\nUnread\n"

    lines = java(jvm_jars, "sdkgen.verified.ChatProgram", "chat.onnx", typed=typed).splitlines()

    assert lines[::2] == [SCRIPT, SCRIPT, "", "The conversation has filled the model's context."]
    assert re.fullmatch(r"\[[1-9]\d* tokens a second\]", lines[1])


def test_the_jvm_readmes_snippets_run(java, jvm_jars):
    assert README_OUTPUT.fullmatch(java(jvm_jars, "Main"))


@pytest.mark.parametrize("target", ["android", "jvm"])
def test_the_readme_leads_with_short_snippets_in_kotlin(project, target):
    lead = snippets(project.readme(target).partition("## Add it")[0], "kotlin")

    assert [block.count("\n") for block in lead] == [4, 4, 5, 6, 4, 5, 3]


def test_the_android_readme_keeps_tables_uncompressed(project):
    assert re.search(r'noCompress \+= listOf\(.*"tokenizer"\)', project.readme("android"))


def test_the_android_readme_says_that_decoding_blocks(project):
    assert "`Picture.decode` blocks" in project.readme("android")


@pytest.fixture
def art(project, disk_path):
    def start(*classes):
        libraries = [android_sdk_jar(project.sdk), *junit_jars()]
        jars = [compile_java(sources_in("common", "art"), *libraries, android_jar()), *libraries]
        command = art_command(jars, [project.libraries], f"-Djava.io.tmpdir={disk_path}")
        return run_checking_jni([*command, *junit_arguments(*classes)], cwd=project.folder)

    return start


def test_the_android_target_on_art(art):
    assert "OK (" in art(*EVERYWHERE)


def test_a_fake_camera_and_stand_ins_for_android_on_art(art):
    assert "OK (9 tests)" in art("FakeCameraTest", "StandInTest")


@pytest.mark.long
def test_every_file_is_decoded_on_art_by_the_stand_in_for_bitmap_factory(art):
    assert "OK (" in art("DecodingTest")


@pytest.mark.long
def test_real_bitmaps_and_the_android_readme_under_robolectric(project, disk_path):
    assets = [*project.folder.glob("*.onnx"), *project.folder.glob("*.onnx.tokenizer")]
    files = {f"assets/{path.name}": path for path in assets} | {
        "assets/alone/embedder.onnx": project.folder / "embedder.onnx",
        "assets/renamed/minilm.onnx": project.folder / "embedder.onnx",
        "assets/renamed/minilm.onnx.tokenizer": project.folder / TABLE,
        f"assets/renamed/{TABLE}": project.folder / "other.tokenizer",
        "assets/only_the_model_renamed.onnx": project.folder / "embedder.onnx",
        "assets/turned_6.jpg": project.folder / "pictures/turned_6.jpg",
        "res/raw/model.onnx": project.folder / "embedder.onnx",
        "res/raw/table.tokenizer": project.folder / TABLE,
        "res/raw/turned.jpg": project.folder / "pictures/turned_6.jpg",
    }
    apk = build_apk(disk_path / "apk", files)
    manifest = apk.with_name("AndroidManifest.xml")
    sources = sources_in("common", "robolectric")
    sources |= read_sources(HERE.parent / "programs/Documents.java")
    sources |= java_task_program(project.readme("android"), project.sdk.package)

    output = run_robolectric(
        "sdkgen.tests.AndroidTasksTest",
        sources,
        App(apk, manifest, android_sdk_jar(project.sdk), project.libraries),
        disk_path,
        cwd=project.folder,
    )

    assert "OK (14 tests)" in output
    assert README_OUTPUT.search(output)


def test_it_uses_only_what_android_7_has(project):
    assert missing_on_android_7(android_sdk_jar(project.sdk)) == ""


@pytest.mark.long
def test_the_keep_rules_survive_r8(project, java, jvm_jars, disk_path):
    rules = renderer_for(project.sdk).template("java/keep-rules.pro")
    rules += "-keep class sdkgen.tests.*Test { public *; }\n-keepattributes *Annotation*\n"
    (disk_path / "rules.pro").write_text(rules + "-allowaccessmodification\n")
    small, (tests, sdk, *libraries) = disk_path / "small.jar", jvm_jars
    options = ["--release", "--classfile", "--pg-conf", disk_path / "rules.pro", "--output", small]
    options += [word for jar in (find_jdk().home, *libraries) for word in ("--lib", jar)]
    run_java([r8()], "com.android.tools.r8.R8", *options, tests, sdk)

    output = java([small, *libraries], *junit_arguments(*ON_THE_JVM))

    assert "OK (" in output
    assert not zipfile.Path(small, "sdkgen/verified/Tokenizer.class").exists()


@pytest.mark.long
def test_a_kotlin_consumer_compiles_and_runs(project, java, disk_path):
    readme = "".join(manual.blocks(ROOT / "README.md", "kotlin")).replace("MiniLm", "Embedder")
    readme = readme.replace('asset(context, "model.onnx")', 'path("embedder.onnx")')
    program = KOTLIN_MANUAL.format(readme=readme)
    sources = write_sources(
        disk_path / "src", read_sources(HERE / "Tasks.kt") | {"Manual.kt": program}
    )
    libraries = jars_with_coroutines(project.sdk, "jvm")
    jars = [disk_path, *compile_kotlin(sources, disk_path, *libraries)]

    assert java(jars, "ManualKt").endswith("4 red\n")
    assert java(jars, "TasksKt").splitlines() == [
        *("4 2 [2, 10, 3, 0]", "int64[1, 4]", "none", "negative", "red"),
        "uint8[1, 8, 8, 3] 10.0 20 32",
        SCRIPT,
    ]


@pytest.mark.long
def test_sanitized(project, java, jvm_jars, disk_path):
    library, env = sanitized_jni(project.sdk)
    libraries = library_folder(disk_path / "lib")
    (libraries / library.name).symlink_to(library)

    assert "OK (" in java(jvm_jars, *junit_arguments(*ON_THE_JVM), libraries=libraries, env=env)


@pytest.mark.long
@pytest.mark.parametrize("vm", STEADY)
def test_generating_levels_off(project, disk_path, vm):
    sources = [HERE / "GenerationSoak.java", HERE / "common/Support.java", COMMON_SUPPORT]

    assert java_soak(vm, project, sources, GENERATING, disk_path) == set()


@pytest.mark.long
def test_the_most_labels_with_awkward_names_compile_and_arrive(project, java, disk_path):
    names = [f'"{index}" \\u0022 é😀 */ and a long tail' for index in range(MOST_LABELS)]
    with_tasks.write_project(disk_path)
    model = with_tasks.colours()
    model.graph.node[-1].output[0] = "three"
    model.graph.node.append(with_tasks.node("Concat", ["three"] * 30_000, ["logits"], axis=1))
    model.graph.output[0].type.tensor_type.shape.dim[1].dim_value = MOST_LABELS
    with_tasks.models.save(model, disk_path / "colours.onnx")
    (disk_path / "colours.txt").write_text("\n".join(names), encoding="utf-8")
    sdk = sdk_jar(with_tasks.planned(disk_path, "Verified", "sdkgen.verified"))
    main = """import sdkgen.verified.*;
        public class Main { public static void main(String[] a) throws Exception {
          Picture red = Picture.decode(new java.io.File("red.png"));
          Label last = Colours.load(ModelSource.path(a[0])).classify(red, 90000).get(89999);
          System.out.write(last.getName().getBytes("UTF-8"));
          System.out.flush();
        } }"""

    name = java([compile_java({"Main.java": main}, sdk), sdk], "Main", disk_path / "colours.onnx")

    assert name == names[-1]


@pytest.mark.parametrize(
    ("target", "suffix"), [("jvm", ".java"), ("ios", ".h"), ("react-native", ".ts")]
)
def test_the_docs_of_an_output_name_the_input_that_it_may_overwrite(project, target, suffix):
    def named(model):
        files = TARGETS[target].files(renderer_for(only(project.sdk, model)))
        own = "".join(text for path, text in files.items() if path.endswith(suffix))
        return re.findall(r"cache in place, .*(pastKeyValues\w+)", own)

    assert named("Chat") == ["pastKeyValuesKey", "pastKeyValuesValue"]
    assert named("Writer") == []


def file_names(sdk, target):
    return {Path(path).name for path in TARGETS[target].files(renderer_for(sdk))}


def only(sdk, name):
    [model] = (model for model in sdk.models if model.name == name)
    return replace(sdk, models=(model,), features=model.tasks.features)


@pytest.mark.parametrize("target", ["android", "jvm"])
def test_an_sdk_has_the_files_of_its_features_alone(project, target):
    plain = plan_sdk("Plain", "a.b", {"Plain": project.sdk.models[0].spec})
    text = TARGETS[target].files(renderer_for(only(project.sdk, "Embedder")))
    image = TARGETS[target].files(renderer_for(only(project.sdk, "Colours")))

    assert not re.search(
        "(?i)picture|token|label|calls|generation", " ".join(file_names(plain, target))
    )
    assert not re.search("(?i)picture|pixel|generation|StopReason", " ".join(text))
    assert not re.search("(?i)token", " ".join(image))


@pytest.mark.long
@pytest.mark.parametrize("name", ["Embedder", "Colours"])
def test_an_sdk_with_one_feature_builds_and_loads(project, java, disk_path, name):
    sdk = only(project.sdk, name)
    main = f"""import sdkgen.verified.*; public class Main {{ public static void main(String[] a) {{
        System.out.print({name}.load(ModelSource.path("{name.lower()}.onnx")).metadata()); }} }}"""
    jars = [compile_java({"Main.java": main}, sdk_jar(sdk)), sdk_jar(sdk)]
    android_sdk_jar(sdk)

    assert java(jars, "Main", libraries=library_folder(disk_path / "lib", sdk)) == "{}"


@pytest.mark.parametrize("target", ["android", "jvm"])
def test_no_model_can_take_the_name_of_a_class_for_tasks(project, target):
    [model] = only(project.sdk, "Chat").models
    plain = file_names(replace(project.sdk, features=STORE), target)
    added = [name for name in file_names(project.sdk, target) - plain if name.endswith(".java")]

    assert len(added) > 15
    for name in (Path(name).stem for name in added):
        with pytest.raises(BadInputError, match=f"class {name} of its own"):
            plan_sdk("App", "a.b", {name: model.spec}, choices={name: model.choices})
