"""Puts the templates and native sources into the wheel. An editable install reads the checkout."""

from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

FOLDERS = ("android", "core", "ios", "react_native", "runners", "templates")


class SourcesHook(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            return
        # Every generated SDK gets a copy.
        build_data["force_include"]["LICENSE"] = "sdkgen/_sources/LICENSE"
        for folder in FOLDERS:
            if Path(self.root, folder).is_dir():
                build_data["force_include"][folder] = f"sdkgen/_sources/{folder}"
