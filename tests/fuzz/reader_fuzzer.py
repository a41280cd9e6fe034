"""Fuzzes the Python model reader and `inspect`. Takes the probe and libFuzzer's flags.

Only BadInputError may escape, the native reader must give the same code, and nothing that ONNX
Runtime would follow may leave the model's folder.
"""

import contextlib
import random
import sys
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["sdkgen"]):
    from sdkgen.inspection.findings import Deployment
    from sdkgen.inspection.report import inspect_model, to_json
    from sdkgen.model import reader, wire
    from sdkgen.model.outline import is_ort_format
    from sdkgen.model.skeleton import read_skeleton_leniently

from google.protobuf.message import DecodeError
from onnx import ModelProto, TensorProto

from sdkgen.errors import BadInputError
from sdkgen.model.errors import ModelFileError
from tests.fuzz.probe import Probe
from tests.fuzz.restoring import tensors_in

FOLDER = Path("models").absolute()
MODEL = FOLDER / "model.onnx"


def check(data: bytes) -> None:
    MODEL.unlink(missing_ok=True)
    MODEL.write_bytes(data)
    with contextlib.suppress(BadInputError):
        to_json([inspect_model(MODEL, Deployment("1.24.2", ["android", "ios"]))])
    if is_ort_format(data):
        with contextlib.suppress(BadInputError):
            assert reader.read_model(MODEL).outputs
        return
    native = PROBE.prepare(MODEL)
    try:
        skeleton, problems = read_skeleton_leniently(MODEL)
    except ModelFileError as error:
        # The core leaves the inside of a list of numbers to ONNX Runtime.
        if native.code == error.code.name or isinstance(error.__cause__, DecodeError):
            return
        raise AssertionError(native) from error
    assert native.code in ([problem.code.name for problem in problems] or [None]), native
    if problems:
        return
    for weight in skeleton.weights:
        assert weight.path.parent == FOLDER
        assert weight.offset + weight.size <= weight.path.stat().st_size
    with contextlib.suppress(DecodeError):
        check_locations(ModelProto.FromString(native.skeleton.read_bytes()))
    with contextlib.suppress(BadInputError):
        assert reader.spec_of(skeleton).outputs


def check_locations(model: ModelProto) -> None:
    for tensor in tensors_in(model):
        if tensor.data_location == TensorProto.EXTERNAL:
            [location] = (entry.value for entry in tensor.external_data if entry.key == "location")
            assert Path("/", location).parent == FOLDER


def mutated(message: bytes, choices: random.Random) -> bytes:
    """Mutates the inside of one nested field, and mends the lengths around it."""
    fields, position = [], 0
    with contextlib.suppress(wire.MalformedError):
        while position < len(message):
            fields.append(wire.field_at(message, 0, position, len(message)))
            position = fields[-1].end
    nested = [field for field in fields if field.type == wire.DELIMITED]
    if not nested or position < len(message) or choices.randrange(6) == 0:
        return atheris.Mutate(message, len(message) + 32)
    field = choices.choice(nested)
    payload = mutated(message[field.payload_start : field.end], choices)
    rest = field.start if choices.randrange(16) == 0 else field.end
    header = wire.delimited_header(field.number, len(payload))
    return message[: field.start] + header + payload + message[rest:]


if __name__ == "__main__":
    # Inference is ONNX's code in another process, and starting one takes a thousand executions.
    reader.infer_outputs = lambda _, model: list(model.graph.output)
    (FOLDER / "w.bin").write_bytes(bytes(1 << 16))
    PROBE = Probe([sys.argv.pop(1)], Path.cwd())
    atheris.Setup(
        sys.argv,
        check,
        custom_mutator=lambda data, most, seed: mutated(data, random.Random(seed))[:most],
    )
    atheris.Fuzz()
