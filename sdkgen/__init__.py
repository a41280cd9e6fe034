"""Typed mobile SDKs for ONNX models, and a harness that verifies them on devices."""

import importlib
import os
from typing import TYPE_CHECKING

# Official ONNX Runtime builds report usage unless this is set before they start.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

__version__ = "0.1.0"

# The Python API, which is imported on first use: pytest loads this package in every run.
_HOMES = {
    "SdkgenError": "errors",
    "generate": "project.generating",
    "init": "project.starting",
    "inspect": "project.generating",
    "load_project": "project.layers",
    "operator_list": "inspection.reduced_build",
    "pack": "project.packing",
    "run": "project.running",
    "verify": "project.verifying",
    "write_workflow": "project.workflow",
}

if TYPE_CHECKING:
    from sdkgen.errors import SdkgenError as SdkgenError
    from sdkgen.inspection.reduced_build import operator_list as operator_list
    from sdkgen.project.generating import generate as generate
    from sdkgen.project.generating import inspect as inspect
    from sdkgen.project.layers import load_project as load_project
    from sdkgen.project.packing import pack as pack
    from sdkgen.project.running import run as run
    from sdkgen.project.starting import init as init
    from sdkgen.project.verifying import verify as verify
    from sdkgen.project.workflow import write_workflow as write_workflow
else:
    __all__ = list(_HOMES)

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'sdkgen' has no attribute {name!r}")
        return getattr(importlib.import_module(f"sdkgen.{_HOMES[name]}"), name)
