"""The core's sources, with the headers that come from its tables."""

from sdkgen.codegen.rendering import Files, Renderer
from sdkgen.codegen.sdk import Sdk


def core_files(render: Renderer, parent: str) -> Files:
    """Inside `parent`, as the folder core."""
    sdk, tables = render.sdk, f"{parent}/core/tables"
    files = render.sources("core/**/*", f"{parent}/core")
    for name in ("enums", "options", "providers"):
        files[f"{tables}/{name}.h"] = render.template(f"core/{name}.h", **_rows_of(sdk, None))
    # Kept apart, so that SDKs with different features share the objects of the rest of the core.
    for feature in sorted(sdk.features):
        if any((rows := _rows_of(sdk, feature)).values()):
            header = render.template("core/feature_options.h", **rows)
            files[f"{tables}/{feature}_options.h"] = header
    return {path: text for path, text in files.items() if not path.endswith(".toml")}


def _rows_of(sdk: Sdk, feature: str | None) -> dict[str, list[object]]:
    return {
        "enums": [enum for enum in sdk.enums if enum.feature == feature],
        "option_groups": [group for group in sdk.option_groups if group.feature == feature],
    }
