"""The core's sources, with the headers that come from its tables."""

from sdkgen.codegen.rendering import Files, Renderer


def core_files(render: Renderer, parent: str) -> Files:
    """Inside `parent`, as the folder core."""
    files = render.sources("core/**/*", f"{parent}/core")
    for name in ("enums", "options", "providers"):
        files[f"{parent}/core/tables/{name}.h"] = render.template(f"core/{name}.h")
    return {path: text for path, text in files.items() if not path.endswith(".toml")}
