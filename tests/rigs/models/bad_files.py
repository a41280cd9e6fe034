"""Files that are no usable model, each with the error code that everything must give for it."""

import gzip
import io
import json
import pickle
import tarfile
import zipfile
from pathlib import Path

import onnx

from sdkgen.model.wire import delimited_header
from tests.rigs import models

LFS_POINTER = b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 90387606\n"


def bad_files(folder: Path) -> dict[str, tuple[Path, str]]:
    """By a name for the case. All are meant as `models.layers()`."""
    good = models.layers().SerializeToString()
    header = json.dumps({"w": {"dtype": "F32"}}).encode().ljust(264)
    contents = {
        "empty": (b"", "FILE_EMPTY"),
        "half": (good[: len(good) // 2], "FILE_TRUNCATED"),
        "a byte short": (good[:-1], "FILE_TRUNCATED"),
        "cut after the graph": (good[:-6], "FILE_TRUNCATED"),
        "ending in zeros": (good[:1000].ljust(len(good), b"\0"), "NOT_A_MODEL"),
        "half an ort": (
            models.in_ort_format(folder / "ort").read_bytes()[:1_000_000],
            "NOT_A_MODEL",
        ),
        "lfs": (LFS_POINTER, "GIT_LFS_POINTER"),
        "html": (b"\xef\xbb\xbf\r\n<!DOCTYPE html><title>404</title>", "ERROR_PAGE"),
        "json": (b'{"error": "Invalid credentials"}', "ERROR_PAGE"),
        "text": (b"Entry not found", "NOT_A_MODEL"),
        "zip": (_zip(good), "ARCHIVE"),
        "gzip": (gzip.compress(good[:5000]), "ARCHIVE"),
        "tar": (_tar(good), "ARCHIVE"),
        "tflite": (b"\x1c\0\0\0TFL3" + bytes(100), "OTHER_FORMAT"),
        "gguf": (b"GGUF\x03\0\0\0" + bytes(100), "OTHER_FORMAT"),
        "safetensors": (len(header).to_bytes(8, "little") + header, "OTHER_FORMAT"),
        "pickle": (pickle.dumps({"weights": [1.0]}, protocol=2), "OTHER_FORMAT"),
        "nested too deeply": (_nested(40), "LIMIT_EXCEEDED"),
    }
    cases = {"missing": (folder / "missing.onnx", "FILE_NOT_FOUND")}
    for name, (data, code) in contents.items():
        cases[name] = (folder / f"{name}.onnx", code)
        cases[name][0].write_bytes(data)
    (folder / "folder.onnx").mkdir()
    cases["folder"] = (folder / "folder.onnx", "IS_FOLDER")
    # Permissions do not stop root, but a link to itself does.
    (folder / "loop.onnx").symlink_to("loop.onnx")
    cases["unreadable"] = (folder / "loop.onnx", "FILE_UNREADABLE")
    return cases | _bad_weights(folder)


def _bad_weights(folder):
    def external(name):
        path = models.save(models.layers(), folder / name / "model.onnx", location="weights.bin")
        return path, path.with_name("weights.bin")

    def relocated(name, key, value):
        path, _ = external(name)
        proto = onnx.load(path, load_external_data=False)
        next(e for e in proto.graph.initializer[0].external_data if e.key == key).value = value
        path.write_bytes(proto.SerializeToString())
        return path

    missing, weights = external("no weights")
    weights.unlink()
    short, weights = external("short weights")
    weights.write_bytes(weights.read_bytes()[:-1])
    pointer, weights = external("lfs weights")
    weights.write_bytes(LFS_POINTER)
    outside = "WEIGHTS_OUTSIDE_FOLDER"
    return {
        "no weights": (missing, "WEIGHTS_MISSING"),
        "short weights": (short, "WEIGHTS_TRUNCATED"),
        "lfs weights": (pointer, "GIT_LFS_POINTER"),
        "parent": (relocated("parent", "location", "a/../../parent/weights.bin"), outside),
        "absolute": (relocated("abs", "location", str(folder / "abs/weights.bin")), outside),
        "negative offset": (relocated("negative", "offset", "-1"), "NOT_A_MODEL"),
        "huge offset": (relocated("huge", "offset", str(2**63 - 1)), "WEIGHTS_TRUNCATED"),
        "wrong length": (relocated("length", "length", "4"), "NOT_A_MODEL"),
    }


def _zip(data):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("model.onnx", data)
    return buffer.getvalue()


def _tar(data):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        member = tarfile.TarInfo("model.onnx")
        member.size = len(data)
        archive.addfile(member, io.BytesIO(data))
    return buffer.getvalue()


def _nested(depth):
    graph = _field(5, models.weight("w", 0).SerializeToString())
    for _ in range(depth):
        graph = _field(1, _field(5, _field(6, graph)))
    return b"\x08\x08" + _field(7, graph) + _field(8, b"\x10\x11")


def _field(number, payload):
    return delimited_header(number, len(payload)) + payload
