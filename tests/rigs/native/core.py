"""The C++ core on its own, for programs that call it directly."""

from functools import cache

from sdkgen.codegen.sdk import Sdk
from sdkgen.codegen.targets import renderer_for
from sdkgen.codegen.targets.cpp.files import core_files
from sdkgen.toolchain.sources import under


@cache
def core_sources(features: frozenset[str] = frozenset()) -> dict[str, str]:
    """With the generated headers, under the names that the checkout has. Never change it."""
    sdk = Sdk("Sdkgen", "sdkgen.runtime", (), features=features)
    return under("sdk", core_files(renderer_for(sdk), "sdk"))
