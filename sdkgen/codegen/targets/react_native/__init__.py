"""TypeScript and a TurboModule, for React Native."""

from sdkgen.codegen.rendering import Filters
from sdkgen.codegen.targets.react_native import options

FILTERS: Filters = {
    "typescript_option": options.property_of,
    "typescript_properties": options.properties,
}
