"""What the React Native tests share: their TypeScript, npm tools and a fake Metro."""

import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote

from sdkgen.codegen.targets.react_native.files import ONNXRUNTIME_COMMON_VERSION
from sdkgen.resources import ROOT
from sdkgen.toolchain.node import locked_packages, package_contents


def case_sources(folder: str = "cases") -> dict[str, str]:
    paths = sorted((ROOT / "tests/react_native" / folder).iterdir())
    return {f"{folder}/{path.name}": path.read_text(encoding="utf-8") for path in paths}


def bundle_cases(build, folder: Path) -> Path:
    alias = f"--alias:onnxruntime-common={onnxruntime_common()}/dist/esm/index.js"
    return build.bundle("cases/all.ts", case_sources(), folder / "app.js", [alias])


def app_tools() -> Path:
    """The node_modules of an app, with its linters."""
    return locked_packages(ROOT / "tests/react_native/tools")


def onnxruntime_common() -> Path:
    return package_contents("onnxruntime-common", ONNXRUNTIME_COMMON_VERSION)


@contextmanager
def fake_metro(files: dict[str, bytes]):
    """Yields its URL. The query `cut` ends an answer early, and `stall` holds it back."""
    stopping = threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            path, _, query = self.path[1:].partition("?")
            body = files.get(unquote(path))
            if body is None:
                self.send_error(404)
            elif query == "stall":
                stopping.wait()
            else:
                self.send_response(200)
                self.send_header("Content-Length", str(len(body)))
                self.end_headers()
                self.wfile.write(body[:-1] if query == "cut" else body)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            stopping.set()
            server.shutdown()
