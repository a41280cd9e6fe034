"""`sdkgen doctor`."""

import click
from rich.text import Text

from sdkgen.console import out, printable
from sdkgen.errors import MissingToolError
from sdkgen.harness.requirements import NEEDS, examine

_STYLES = {"found": "green", "on demand": "cyan", "missing": "bold red"}


@click.command()
@click.argument("targets", type=click.Choice(list(NEEDS)), nargs=-1)
def doctor(targets: tuple[str, ...]) -> None:
    """Say what each kind of verification needs, and what is missing.

    Exits with 3 if one that you name is not ready.

    \b
    sdkgen doctor
    sdkgen doctor android simulator
    """
    unready = []
    for target in dict.fromkeys(targets or NEEDS):
        findings = examine(target)
        is_ready = all(finding.state != "missing" for finding in findings)
        out.print(f"{target}: {'ready' if is_ready else 'not ready'}", style="bold")
        for finding in findings:
            state = (f"  {finding.state:<10}", _STYLES[finding.state])
            detail = f"{finding.need:<18}{printable(finding.detail)}"
            out.print(Text.assemble(state, detail), soft_wrap=True)
        if not is_ready:
            unready.append(target)
    if targets and unready:
        raise MissingToolError(f"Not ready: {', '.join(unready)}.")
