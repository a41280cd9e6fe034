"""The project on which the released surface was recorded. Changing a model changes that surface."""

import shutil
from pathlib import Path

import numpy as np
import onnx
from onnx import numpy_helper, parser

from tests.release.versions import Version

STORED = Path(__file__).with_name("stored")
_HEADER = '<ir_version: 10, opset_import: ["" : 21, "ai.onnx.ml" : 1]>'
_GRAPHS = {
    "net": "g (float[batch, 512] x) => (float[batch, 512] y) { y = MatMul(x, w) }",
    "scale": """
        g (float[n] a, float scale) => (float[n] scaled) <float scale = {10}> {
          scaled = Mul(a, scale)
        }
    """,
    "decoder": """
        g (int64[n] new_ids, float[n] "past.0.key", float[n] "past.1.key", string[n] class)
            => (int64[n] "473", float[n] "present.0.key", float[n] "present.1.key", string[n] text)
        {
          "473" = Identity(new_ids)
          "present.0.key" = Identity("past.0.key")
          "present.1.key" = Identity("past.1.key")
          text = Identity(class)
        }
    """,
    "containers": """
        g (seq(float[]) items, map(string, float) scores, optional(float[]) maybe)
            => (seq(float[]) more, bool present) {
          row = ai.onnx.ml.DictVectorizer <string_vocabulary = ["a"]> (scores)
          more = SequenceInsert(items, row)
          present = OptionalHasElement(maybe)
        }
    """,
}


def write_project(folder: Path) -> Path:
    """The stored files, beside the models that they were written for."""
    shutil.copytree(STORED, folder, dirs_exist_ok=True)
    for name, graph in _GRAPHS.items():
        model = parser.parse_model(_HEADER + graph)
        if name == "net":
            halving = np.eye(512, dtype=np.float32) / 2
            model.graph.initializer.append(numpy_helper.from_array(halving, "w"))
        onnx.save(model, folder / f"{name}.onnx")
    model.opset_import[0].version = 999
    onnx.save(model, folder / "new_opset.onnx")
    np.savez(folder / "inputs.npz", x=np.ones((1, 512), np.float32))
    return folder


def generate_sdks(version: Version, folder: Path) -> Path:
    """The folder that holds each target."""
    version.sdkgen("generate --config sample.toml", cwd=write_project(folder))
    return folder / "sdk"


def text_files(folder: Path) -> dict[str, str]:
    paths = filter(Path.is_file, sorted(folder.rglob("*")))
    return {path.relative_to(folder).as_posix(): path.read_text("utf-8") for path in paths}
