"""The releases of ONNX Runtime that one build of an SDK works with, and one that it refuses."""

from sdkgen.codegen.sdk import DEFAULT_RUNTIME

NEWEST = None
"""The one that Python has."""
EARLIER = [DEFAULT_RUNTIME, "1.24.2", "1.22.0"]
SUPPORTED = [NEWEST, *EARLIER]
TOO_OLD = "1.21.0"
