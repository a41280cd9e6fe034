"""Each target turns an SDK into files in memory and never touches the disk."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass

from sdkgen.codegen.notices import notice_files, with_banner
from sdkgen.codegen.rendering import Files, Renderer
from sdkgen.codegen.sdk import Sdk
from sdkgen.codegen.targets import apple, cpp, java, react_native
from sdkgen.codegen.targets.apple.files import ios_files
from sdkgen.codegen.targets.java.files import android_files, jvm_files
from sdkgen.codegen.targets.react_native.files import react_native_files


@dataclass(frozen=True)
class Target:
    own_files: Callable[[Renderer], Files]
    phones: Collection[str]
    """The platforms whose stores, limits and devices matter to it."""

    def files(self, render: Renderer) -> Files:
        """All that `generate` writes into the target's folder."""
        files = self.own_files(render)
        # The iOS package of an SDK called License takes that name, and has the licence inside.
        taken = {path.partition("/")[0].casefold() for path in files}
        files |= {p: text for p, text in notice_files("").items() if p.casefold() not in taken}
        return {path: with_banner(path, text) for path, text in files.items()}


TARGETS = {
    "android": Target(android_files, ("android",)),
    "ios": Target(ios_files, ("ios",)),
    "jvm": Target(jvm_files, ()),
    "react-native": Target(react_native_files, ("android", "ios")),
}
DEFAULT_TARGETS = ("android", "ios")


def phones_of(targets: Iterable[str]) -> set[str]:
    return {phone for name in targets for phone in TARGETS[name].phones}


def renderer_for(sdk: Sdk) -> Renderer:
    """With every language's filters, since one target may hold another's sources."""
    return Renderer(
        sdk, {**cpp.FILTERS, **java.FILTERS, **apple.filters(sdk), **react_native.FILTERS}
    )
