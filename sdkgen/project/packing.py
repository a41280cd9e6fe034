"""`pack`, which ships a model's tokenizer with it."""

from pathlib import Path

from sdkgen.console import notice, printable
from sdkgen.errors import BadInputError
from sdkgen.model.pack import pack as pack_model
from sdkgen.project.config_file import find_config
from sdkgen.project.layers import load_project
from sdkgen.tasks.spec import TABLE_SUFFIX
from sdkgen.tasks.tokenizer import compile_tokenizer
from sdkgen.tasks.tokenizer.layout import is_whole


def pack(
    model: str | Path, folder: str | Path, *, max_file_size: int | None = None, force: bool = False
) -> Path:
    """Writes the model, its weight files and a manifest into `folder`. Returns the manifest.

    It adds the table of the tokenizer that the sdkgen.toml nearest to the working folder or to
    the model gives it, or else a table that lies beside the model.
    """
    tables = _tables_of(Path(model))
    return pack_model(model, folder, max_file_size=max_file_size, force=force, further_files=tables)


def _tables_of(model: Path) -> dict[str, bytes]:
    beside = Path(f"{model}{TABLE_SUFFIX}")
    configs = {path.resolve(): path for path in map(find_config, (Path(), model.parent)) if path}
    for config in configs.values():
        if tokenizer := _tokenizer_in_project(config, model):
            return {beside.name: compile_tokenizer(tokenizer)}
    if not beside.is_file():
        return {}
    if not is_whole(table := beside.read_bytes()):
        raise BadInputError(f"{beside} is damaged. `sdkgen generate` writes it again.")
    return {beside.name: table}


def _tokenizer_in_project(config: Path, model: Path) -> Path | None:
    try:
        (settings,) = load_project(config, models=[model]).models.values()
    except BadInputError as error:
        # Packing needs no project, so one that cannot be read does not stop it.
        warning = f"The pack has no tokenizer unless a table lies beside the model: {error}"
        notice(printable(warning))
        return None
    return settings.text.tokenizer if settings.text else None
