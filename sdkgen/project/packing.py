"""`pack`, which ships a model's tokenizer with it."""

from pathlib import Path

from sdkgen.console import notice, printable
from sdkgen.errors import BadInputError
from sdkgen.model.pack import pack as pack_model
from sdkgen.project.layers import load_project
from sdkgen.tasks.spec import TABLE_SUFFIX
from sdkgen.tasks.tokenizer import compile_tokenizer


def pack(
    model: str | Path, folder: str | Path, *, max_file_size: int | None = None, force: bool = False
) -> Path:
    """Writes the model, its weight files and a manifest into `folder`. Returns the manifest.

    It adds the table of the tokenizer that the nearest sdkgen.toml gives the model, or else a
    table that lies beside the model.
    """
    tables = _tables_of(Path(model))
    return pack_model(model, folder, max_file_size=max_file_size, force=force, further_files=tables)


def _tables_of(model: Path) -> dict[str, bytes]:
    beside = Path(f"{model}{TABLE_SUFFIX}")
    if tokenizer := _tokenizer_in_project(model):
        return {beside.name: compile_tokenizer(tokenizer)}
    return {beside.name: beside.read_bytes()} if beside.is_file() else {}


def _tokenizer_in_project(model: Path) -> Path | None:
    try:
        (settings,) = load_project(models=[model]).models.values()
    except BadInputError as error:
        # Packing needs no project, so one that cannot be read does not stop it.
        notice(
            printable(f"The pack has no tokenizer unless a table lies beside the model: {error}")
        )
        return None
    return settings.text.tokenizer if settings.text else None
