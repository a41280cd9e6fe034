"""Compares the React Native package with onnxruntime-react-native, in one host on one runtime.

Run it from the repository's root: python -m benchmarks.react_native
"""

import json
import shutil
from pathlib import Path
from statistics import median

from benchmarks.arena import hardware, print_table
from sdkgen.cases import HOST, Case
from sdkgen.codegen.targets import renderer_for
from sdkgen.harness.bindings.base import LIBRARY_FOLDER, install_runtime
from sdkgen.harness.bindings.react_native.binding import host_launch
from sdkgen.harness.bindings.react_native.host import HostBuild
from sdkgen.harness.launcher import harness_sdk
from sdkgen.harness.sites.base import Site
from sdkgen.harness.sites.opening import open_site
from sdkgen.model.reader import read_model
from sdkgen.sizes import format_size
from sdkgen.toolchain.compiler import system_includes
from sdkgen.toolchain.machine import host_machine
from sdkgen.toolchain.node import package_contents
from sdkgen.toolchain.onnx_runtime import installed_package, ort_headers, ort_libraries
from tests.rigs import models
from tests.rigs.downloads import minilm, synthetic
from tests.rigs.native.react_native import onnxruntime_common

PEER, PEER_VERSION = "onnxruntime-react-native", "1.24.3"
APP = Path(__file__).with_name("react_native_app")
ROUNDS = 3


def read_folder(folder: Path, prefix: str = "") -> dict[str, str]:
    return {f"{prefix}{path.name}": path.read_text() for path in sorted(folder.iterdir())}


def install(site: Site, files: dict[str, Path]) -> None:
    """One program that holds both libraries, and a script for each."""
    build = HostBuild(renderer_for(harness_sdk({name: read_model(p) for name, p in files.items()})))
    peer = package_contents(PEER, PEER_VERSION)
    runtime = ort_libraries(host_machine())["libonnxruntime.so"]
    sources = read_folder(peer / "cpp") | read_folder(APP)
    provider_headers = system_includes([ort_headers().parent / "providers/cpu"])
    objects = build.compile(sources, ["-w", "-include", "mutex", *provider_headers])
    objects += build.module_objects() + build.host_objects("files_platform.cpp")
    site.put(build.compiler.link("host", [*objects, runtime], build.link_flags), "host")
    install_runtime(site, Case())
    site.put(runtime, f"{LIBRARY_FOLDER}/libonnxruntime.so.1")
    for name, path in files.items():
        site.put(path, f"{name}.onnx")

    scripts = read_folder(APP, "app/") | read_folder(peer / "lib", "peer/")
    build.bundle("app/ours.ts", scripts, Path(site.path, "ours.js"))
    scripts["runner/react-native.ts"] = "export const NativeModules = { Onnxruntime: {} };"
    aliases = [
        f"--alias:{PEER}=./peer/index.ts",
        f"--alias:onnxruntime-common={onnxruntime_common()}/dist/esm/index.js",
    ]
    build.bundle("app/peer.ts", scripts, Path(site.path, "peer.js"), aliases)


def measure(site: Site, script: str, *arguments: str, empty_cache: bool = False) -> list[str]:
    """The medians of time and private memory over fresh processes."""
    launch, results = host_launch(site), []
    for _ in range(ROUNDS):
        if empty_cache:
            shutil.rmtree(Path(site.path, "cache"), ignore_errors=True)
        argv = [launch.argv[0], script, *arguments]
        ended = site.run(argv, {**launch.env, "ORT_DISABLE_TELEMETRY": "1"}, timeout=300)
        if ended.exit_code != 0:
            raise SystemExit(f"{argv} ended with {ended.exit_code}: {ended.log}")
        results.append(json.loads(ended.log.splitlines()[-1]))
    milliseconds, size = (median(r[key] for r in results) for key in ("milliseconds", "bytes"))
    return [f"{milliseconds:,.0f} ms", format_size(int(size))]


def main() -> None:
    print(f"{hardware()}, ONNX Runtime {installed_package().version}, {PEER} {PEER_VERSION}\n")
    x, y = (models.tensor(name, shape=["n"]) for name in "xy")
    negate = models.model([models.node("Neg", ["x"], ["y"])], [x], [y])
    with open_site(HOST) as site:
        files = {
            "MiniLm": minilm(),
            "Large": synthetic("1G"),
            "Negate": models.save(negate, site.scratch / "Negate.onnx"),
        }
        install(site, files)
        width = str(read_model(files["Large"]).inputs[0].type.shape[-1])
        rows = []
        for name, title in (("MiniLm", "MiniLM"), ("Large", "1 GiB")):
            auto = (site, "ours.js", name, "auto", width)
            rows += [
                [title, PEER, *measure(site, "peer.js", name, "", width)],
                [title, "sdkgen, first load", *measure(*auto, empty_cache=True)],
                [title, "sdkgen, later loads", *measure(*auto)],
                [title, "sdkgen, `mapped`", *measure(site, "ours.js", name, "mapped", width)],
            ]
        print_table(["Model", "Library", "Load", "Private memory"], rows)
        variants = {
            "plain": "sdkgen, an ordinary array",
            "native": "sdkgen, `Tensor.allocate`",
            "into": "sdkgen, `Tensor.allocate` and `into`",
        }
        rows = [[PEER, *measure(site, "peer.js", "trip")]]
        rows += [[title, *measure(site, "ours.js", "trip", key)] for key, title in variants.items()]
        print_table(["Library", "64 MB round trip", "Private memory"], rows)


if __name__ == "__main__":
    main()
