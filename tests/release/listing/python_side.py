"""Lists what sdkgen offers to a shell and to Python. It runs as a script in the sample project.

It uses nothing but what it lists, so that it runs with the release too.
"""

import inspect
import json
from pathlib import Path

import click

import sdkgen
import sdkgen.devices
from sdkgen.cli import main


def command_facts(command, path):
    yield path
    if required := [parameter.name for parameter in command.params if parameter.required]:
        yield f"{path} requires {len(required)} parameters"
    else:
        yield f"{path} requires nothing"
    arguments = [p for p in command.params if isinstance(p, click.Argument)]
    for position, argument in enumerate(arguments):
        yield f"{path} argument {position}"
        if argument.nargs == -1:
            yield f"{path} argument {position} repeats"
        yield from choices_of(argument, f"{path} argument {position}")
    for option in (p for p in command.params if isinstance(p, click.Option)):
        for spelling in option.opts:
            yield f"{path} {spelling}{'' if option.is_flag else ' VALUE'}"
            if option.multiple:
                yield f"{path} {spelling} repeats"
            yield from choices_of(option, f"{path} {spelling}")
            yield from default_of(option, f"{path} {spelling}")
    if isinstance(command, click.Group):
        for name in command.list_commands(None):
            yield from command_facts(command.get_command(None, name), f"{path} {name}")


def choices_of(parameter, path):
    return (f"{path} takes {choice}" for choice in getattr(parameter.type, "choices", ()))


def default_of(parameter, path):
    # New projects move on to a newer ONNX Runtime. One that names a version keeps it.
    if type(parameter.default) in (bool, int, float, str) and parameter.name != "runtime":
        yield f"{path} defaults to {parameter.default!r}"


def function_facts(function, path):
    parameters = list(inspect.signature(function).parameters.values())
    named = [p for p in parameters if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]
    yield f"{path} requires ({', '.join(p.name for p in named if p.default is p.empty)})"
    for position, parameter in enumerate(parameters):
        if parameter.kind in (parameter.POSITIONAL_OR_KEYWORD, parameter.KEYWORD_ONLY):
            yield f"{path} takes the keyword {parameter.name}"
            yield from default_of(parameter, f"{path} {parameter.name}")
        if parameter.kind != parameter.KEYWORD_ONLY:
            place = "any keyword" if parameter.kind == parameter.VAR_KEYWORD else position
            yield f"{path} takes {parameter.name} as {place}"


def class_facts(kind, path):
    yield from (f"{path} is a {base.__name__}" for base in kind.__mro__[1:-1])
    if issubclass(kind, BaseException):
        yield f"{path} exits with {kind.exit_code}"
        return
    yield from (f"{path}.{name}" for name in getattr(kind, "__dataclass_fields__", ()))
    for name, member in inspect.getmembers(kind):
        if not name.startswith("_") or name in ("__enter__", "__exit__"):
            yield f"{path}.{name}"
            if inspect.isroutine(member):
                yield from function_facts(member, f"{path}.{name}")


def module_facts(module):
    for name in module.__all__:
        member, path = getattr(module, name), f"{module.__name__}.{name}"
        yield path
        if inspect.isclass(member):
            yield from class_facts(member, path)
        elif callable(member):
            yield from function_facts(member, path)


def key_facts(document, path):
    if isinstance(document, list):
        for item in document:
            yield from key_facts(item, f"{path}[]")
    elif isinstance(document, dict):
        for key, value in document.items():
            yield f"{path}.{key}"
            yield from key_facts(value, f"{path}.{key}")
    elif document is not None:
        yield f"{path} holds {type(document).__name__}"


def list_surface():
    project = sdkgen.load_project("sample.toml", models="Net", verify={"runs": 1})
    inspection, report = sdkgen.inspect(project)["Net"], sdkgen.verify(project)
    generation = sdkgen.generate(project, check=True)
    results = {
        "inspection": inspection,
        "finding": inspection.findings[0],
        "generation": generation,
        "changes": generation.changes[0],
        "report": report,
        "case": report.cases[0],
        "output": report.cases[0].outputs[0],
    }
    python = [*module_facts(sdkgen), *module_facts(sdkgen.devices)]
    python += function_facts(sdkgen.devices.Workspace, "sdkgen.devices.Workspace")
    python += function_facts(sdkgen.devices.Store, "sdkgen.devices.Store")
    python += (
        f"{name}.{attribute}"
        for name, result in results.items()
        for attribute in dir(result)
        if not attribute.startswith("_")
    )
    documents = {
        "report": report.to_json(),
        "inspection": Path("inspection.json").read_text(),
        "manifest": sdkgen.pack("net.onnx", "new-pack").read_text(),
    }
    keys = [fact for name, text in documents.items() for fact in key_facts(json.loads(text), name)]
    failures = type(report.cases[0]).__annotations__["failure"].__args__[0]
    keys += (f"report.cases[].failure may be {failure.value}" for failure in failures)
    return {"cli": list(command_facts(main, "sdkgen")), "python": python, "reports": keys}


if __name__ == "__main__":
    Path("surface.json").write_text(json.dumps(list_surface()))
