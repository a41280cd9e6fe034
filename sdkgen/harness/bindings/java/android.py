"""Builds the Android SDK with the Java runner, for the shell or for an app."""

from sdkgen.codegen.rendering import Files, Renderer
from sdkgen.codegen.targets import TARGETS
from sdkgen.harness.bindings.java.libraries import build_android_library
from sdkgen.harness.sites.android_app import AppSite
from sdkgen.harness.sites.android_shell import AndroidSite
from sdkgen.toolchain.android_build import build_dex
from sdkgen.toolchain.android_runtime import android_runtime


def install_on_android(
    site: AndroidSite | AppSite, render: Renderer, runner: Files, version: str | None
) -> list[str]:
    """The command that starts the runner. The default `version` is the one that the SDK ships."""
    abi = site.machine.processor
    files = TARGETS["android"].files(render)
    runtime = android_runtime(version or render.sdk.runtime_version)
    libraries = [
        runtime.library(abi),
        build_android_library(files, render.sdk.library, abi, runtime.headers),
    ]
    dex = build_dex(files | runner | render.sources("runners/java/app/*.java", "runner"))
    if isinstance(site, AppSite):
        site.set_code(render, dex, libraries)
        return []
    site.put(dex, "runner.jar")
    for library in libraries:
        site.put(library, f"lib/{library.name}")
    folder = f"{site.path}/lib"
    return [
        *("env", f"CLASSPATH={site.path}/runner.jar", f"LD_LIBRARY_PATH={folder}"),
        *(*site.java(), "-Xcheck:jni", f"-Djava.library.path={folder}", "/system/bin"),
        *(f"--nice-name={site.process_name}", "sdkgen.runner.Runner", folder),
    ]
