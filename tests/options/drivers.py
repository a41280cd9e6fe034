"""For each binding, one program that can set every choice of options through the public API."""

from functools import partial
from pathlib import Path

from jinja2 import Template

from sdkgen.codegen.targets import TARGETS, renderer_for
from sdkgen.codegen.targets.apple.options import assignments
from sdkgen.codegen.targets.java.options import calls
from sdkgen.codegen.targets.react_native.options import properties
from sdkgen.harness.bindings.react_native.host import HostBuild
from sdkgen.schema.options import LOAD_OPTIONS, RUN_OPTIONS
from sdkgen.toolchain.jdk import find_jdk
from tests.options.effects import Code
from tests.rigs.native.programs import classpath, compile_java, objc_program

PROGRAMS = Path(__file__).with_name("programs")
GROUPS = {"load": LOAD_OPTIONS, "run": RUN_OPTIONS}
_SPELLINGS = {
    "java": (calls, "{}({})"),
    "objc": (partial(assignments, prefix="Verified"), "{} = {}"),
    "typescript": (properties, "{}: {}"),
}


def option_named(key):
    group, name = key.split(".")
    return GROUPS[group].options[name]


def _statements(form, choice):
    spell, pattern = _SPELLINGS[form]
    for key, value in choice.items():
        group, option = key.split(".")[0], option_named(key)
        if form in option.not_in:
            continue
        if isinstance(value, Code):
            yield group, pattern.format(option.name_in(form), getattr(value, form))
        else:
            yield from ((group, text) for text in spell({option.name: value}, group=GROUPS[group]))


def _source(name, form, choices):
    template = Template((PROGRAMS / f"{name}.j2").read_text(), trim_blocks=True)
    return {name: template.render(choices=[list(_statements(form, one)) for one in choices])}


def java_command(sdk, choices, folder, edit=dict):
    """`edit` may change the SDK's own files."""
    sources = edit(TARGETS["jvm"].files(renderer_for(sdk)))
    jar = compile_java(sources | _source("Options.java", "java", choices))
    flags = ["-Xcheck:jni", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"]
    flags += [f"-Djava.library.path={folder / 'lib'}", "-cp", classpath(jar)]
    return [find_jdk().tool("java"), *flags, "Options"]


def objc_command(sdk, choices, folder):
    return [objc_program(_source("Options.mm", "objc", choices), sdk)]


def typescript_command(sdk, choices, folder, edit=dict):
    build = HostBuild(renderer_for(sdk))
    scripts = edit(build.package) | _source("options.ts", "typescript", choices)
    return [build.plain_host(), build.bundle("options.ts", scripts, folder / "app.js")]


COMMANDS = {"java": java_command, "objc": objc_command, "typescript": typescript_command}
