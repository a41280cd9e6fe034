"""The C++ core, which every target holds."""

from sdkgen.codegen.rendering import Filters
from sdkgen.codegen.targets.cpp import options

FILTERS: Filters = {"cpp_constant": options.provider_constant, "cpp_field": options.field_of}
