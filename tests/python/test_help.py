import os
import shlex
import subprocess
import sys
from pathlib import Path

import click
import pytest

from sdkgen.cli import main

COMMANDS = main.list_commands(click.Context(main))


@pytest.mark.parametrize("command", COMMANDS)
def test_each_example_in_the_help_parses(sdkgen, command):
    lines = sdkgen(command, "--help").splitlines()
    examples = [shlex.split(line)[2:] for line in lines if line.split()[:2] == ["sdkgen", command]]

    assert examples
    for words in examples:
        arguments = words[: words.index(">")] if ">" in words else words
        main.get_command(None, command).make_context(command, arguments)


@pytest.mark.parametrize(
    ("line", "offered"),
    [("sdkgen in", "init inspect"), ("sdkgen generate --target r", "react-native")],
)
def test_bash_completes(line, offered):
    script = f"""eval "$(sdkgen completion bash)"
    COMP_WORDS=({line}); COMP_CWORD={line.count(" ")}
    _sdkgen_completion sdkgen; echo "${{COMPREPLY[*]}}"
    """
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"

    output = subprocess.check_output(["bash", "-c", script], env={"PATH": path}, text=True)

    assert output.strip() == offered
