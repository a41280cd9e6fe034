"""`sdkgen pack`."""

from pathlib import Path

import click

from sdkgen.cli import parameters
from sdkgen.project import packing


@click.command()
@click.argument("model", type=parameters.PATH)
@click.option("-o", "--output", type=parameters.PATH, required=True, metavar="DIR")
@click.option("--max-file-size", type=parameters.size, metavar="SIZE", help="Split the weights.")
@click.option("--force", is_flag=True, help="Replace files of the same names.")
def pack(model: Path, output: Path, max_file_size: int | None, force: bool) -> None:
    """Rewrite a model with aligned weights and a manifest of sizes and SHA-256.

    The table of the model's tokenizer is packed too, if it has one.

    \b
    sdkgen pack model.onnx -o packed --max-file-size 1G
    """
    manifest = packing.pack(model, output, max_file_size=max_file_size, force=force)
    click.echo(f"Wrote {click.format_filename(manifest)} and the files that it lists")
