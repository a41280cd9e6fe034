"""The core's sources, with the headers that come from its tables."""

from sdkgen.codegen.rendering import Files, Renderer
from sdkgen.schema.enums import ENUMS
from sdkgen.schema.options import OPTION_GROUPS


def core_files(render: Renderer, parent: str) -> Files:
    """Inside `parent`, as the folder core."""
    files = render.sources("core/**/*", f"{parent}/core")
    # Whole tables whatever the features, so that the harness compiles each unit only once.
    tables = {"enums": ENUMS.values(), "option_groups": OPTION_GROUPS}
    for name in ("enums", "options", "providers"):
        files[f"{parent}/core/tables/{name}.h"] = render.template(f"core/{name}.h", **tables)
    return {path: text for path, text in files.items() if not path.endswith(".toml")}
