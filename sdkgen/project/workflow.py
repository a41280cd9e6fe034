"""Writes the GitHub Actions workflow that checks a project's SDKs."""

import json
from importlib import metadata
from pathlib import Path
from urllib.parse import urlsplit

from sdkgen.codegen.targets import phones_of
from sdkgen.codegen.templates import environment_for
from sdkgen.files import write_text
from sdkgen.project.config_file import read_config, refuse_existing


def write_workflow(
    config: str | Path,
    *,
    install: str | None = None,
    prepare: str | None = None,
    force: bool = False,
) -> Path:
    """Writes it at the top of the repository that holds `config`, and returns its path.

    `install` is what pip installs sdkgen from, and `prepare` a command that fetches the models.
    """
    path, text = plan_workflow(Path(config), install, prepare)
    refuse_existing(path, force)
    write_text(path, text)
    return path


def workflow_path(config: Path) -> Path:
    folder = config.resolve().parent
    top = next((above for above in (folder, *folder.parents) if (above / ".git").exists()), folder)
    return top / ".github/workflows/sdkgen.yml"


def plan_workflow(config: Path, install: str | None, prepare: str | None) -> tuple[Path, str]:
    path = workflow_path(config)
    phones = phones_of(read_config(config).targets)
    # GitHub's expressions are written in Jinja's usual braces.
    environment = environment_for(None).overlay(
        variable_start_string="<<", variable_end_string=">>"
    )
    environment.filters["quoted"] = lambda text: json.dumps(text, ensure_ascii=False)
    text = environment.get_template("project/workflow.yml.j2").render(
        folder=config.resolve().parent.relative_to(path.parents[2]).as_posix(),
        install=install or installed_from(),
        prepare=prepare,
        android="android" in phones,
        ios="ios" in phones,
    )
    return path, text


def installed_from() -> str | None:
    """The very commit, if pip installed sdkgen from a repository that a runner can also reach."""
    origin = json.loads(metadata.distribution("sdkgen").read_text("direct_url.json") or "{}")
    url = urlsplit(origin.get("url", ""))
    if "vcs_info" not in origin or url.scheme != "https" or url.username:
        return None
    return f"git+{url.geturl()}@{origin['vcs_info']['commit_id']}"
