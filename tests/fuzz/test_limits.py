"""The native core and Python refuse the same models, without memory to parse them."""

import subprocess
import sys

import pytest
from onnx import ModelProto, TensorProto, helper

from sdkgen.errors import BadInputError
from sdkgen.model.limits import LIMITS
from sdkgen.model.reader import read_model
from sdkgen.model.skeleton import read_skeleton
from sdkgen.model.wire import delimited_header
from sdkgen.schema.tables import macro_rows
from sdkgen.sizes import GIB
from sdkgen.toolchain.compiler import Compiler
from tests.fuzz.building import build_probe
from tests.fuzz.encoding import external, field, model_of, number, varint
from tests.fuzz.probe import CPU_SECONDS_CAP, MEMORY_CAP, Probe, natively_under_caps
from tests.rigs import models
from tests.rigs.debian.packages import QEMU

CAPPED_READER = f"""
import resource, sys
from pathlib import Path
from sdkgen.errors import BadInputError
from sdkgen.model.reader import read_model
used = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + {MEMORY_CAP},) * 2)
resource.setrlimit(resource.RLIMIT_CPU, ({CPU_SECONDS_CAP},) * 2)
try:
    read_model(Path(sys.argv[1]))
except BadInputError as error:
    print(error)
"""


def nested(depth):
    """Through the type of a value, in which no tensor lies."""
    payload = b""
    for level in range(depth, 3, -1):
        payload = field(2 if level == 4 else 4 if level % 2 else 1, payload)
    return field(13, payload)


def attribute(payload):
    return field(1, field(5, payload))


# Each makes a model with exactly that many.
MODELS_WITH = {
    "Nesting": lambda n: model_of(nested(n)),
    "Nodes": lambda n: model_of(field(1) * n),
    "Tensors": lambda n: model_of(attribute(field(10) * n)),
    "Messages": lambda n: model_of(field(1, field(5) * (n - 6))),
    "Strings": lambda n: model_of(attribute(field(9) * (n - 1))),
    "TopLevelFields": lambda n: model_of(b"") + number(5, 0) * (n - 3),
    "Rank": lambda n: model_of(field(5, number(1, 1) * n)),
    "Rank/packed": lambda n: model_of(field(5, field(1, b"\1" * n))),
    "Rank/declared": lambda n: model_of(
        field(11, models.tensor("x", shape=[1] * n).SerializeToString())
    ),
    "NameBytes": lambda n: model_of(field(1, field(1, b"n" * n))),
    "NameBytes/symbol": lambda n: model_of(
        field(11, models.tensor("x", shape=["n" * n]).SerializeToString())
    ),
}
MANY = ("Nodes", "Tensors", "Messages", "Strings", "TopLevelFields")


def cases(long):
    return [pytest.param(c, marks=[pytest.mark.long] if c in long else []) for c in MODELS_WITH]


def limit_of(case):
    return LIMITS[case.split("/")[0]]


def written(folder, data, hole=0):
    with (folder / "model.onnx").open("wb") as file:
        file.truncate(file.write(data) + hole)
    return folder / "model.onnx"


def ending_in_hole(folder, field_numbers, start, size):
    """The innermost of these fields of the graph holds `start` and then `size` zeros."""
    for field_number in (*reversed(field_numbers), 7):
        start = delimited_header(field_number, len(start) + size) + start
    return written(folder, model_of(b"") + start, size)


def assert_both_refuse_under_caps(path, limit):
    native = natively_under_caps(path)
    python = subprocess.check_output([sys.executable, "-c", CAPPED_READER, path], text=True)

    assert f"has more than {limit.most} {limit.what}." in native.message
    assert python == f"{native.message} [{native.code}]\n"


@pytest.mark.parametrize("case", cases(long=["Tensors", "Messages", "Strings", "TopLevelFields"]))
def test_one_past_a_limit_is_refused_under_caps(tmp_path, case):
    path = written(tmp_path, MODELS_WITH[case](limit_of(case).most + 1))

    assert_both_refuse_under_caps(path, limit_of(case))


@pytest.mark.parametrize("case", cases(long=MANY))
def test_a_model_at_a_limit_is_read(probe, tmp_path, case):
    path = written(tmp_path, MODELS_WITH[case](limit_of(case).most))

    assert probe.prepare(path).code is None
    assert read_model(path).outputs


def test_a_skeleton_past_its_size_is_refused_under_caps(tmp_path):
    path = ending_in_hole(tmp_path, [10], b"", 2 * GIB)

    assert_both_refuse_under_caps(path, LIMITS["SkeletonBytes"])


def test_weights_that_must_be_copied_into_the_skeleton_count_before_any_is_read(tmp_path):
    with (tmp_path / "w.bin").open("wb") as file:
        file.truncate(GIB)

    answer = natively_under_caps(
        written(tmp_path, model_of(attribute(field(10, external([GIB])) * 3)))
    )

    assert LIMITS["SkeletonBytes"].what in answer.message


@pytest.mark.parametrize("role", [11, 12], ids=["inputs", "outputs"])
def test_too_many_ports_are_refused(tmp_path, role):
    ports = (models.tensor(f"p{i}") for i in range(LIMITS["Ports"].most + 1))
    path = written(tmp_path, model_of(b"".join(field(role, p.SerializeToString()) for p in ports)))

    with pytest.raises(BadInputError, match="more than 10000 inputs or outputs"):
        read_model(path)


ELSEWHERE = field(13, field(1, b"location") + field(2, b"elsewhere/w.bin"))
UNSEEN = (
    TensorProto(name="w", data_type=TensorProto.UINT8, dims=[8]).SerializeToString() + ELSEWHERE
)
# Each is a graph's fields and the code. The file w.bin has 8 bytes.
HOSTILE = {
    "elements overflow": (field(5, external([2**32, 2**32])), "NOT_A_MODEL"),
    "bytes overflow": (field(5, external([2**61], TensorProto.DOUBLE)), "NOT_A_MODEL"),
    "two negative sizes": (field(5, external([-2, -4])), "NOT_A_MODEL"),
    "negative size of a small tensor": (field(5, number(1, -1)), "NOT_A_MODEL"),
    "offset past 63 bits": (field(5, external([8], offset=2**63)), "NOT_A_MODEL"),
    "offset past 64 bits": (field(5, external([8], offset=2**64)), "NOT_A_MODEL"),
    "length past 64 bits": (field(5, external([8], length=2**64 + 8)), "NOT_A_MODEL"),
    "length is right in 32 bits": (field(5, external([8], length=2**32 + 8)), "NOT_A_MODEL"),
    "offset is 0 in 32 bits": (field(5, external([8], offset=2**32)), "WEIGHTS_TRUNCATED"),
    "size is 8 in 32 bits": (field(5, external([2**32 + 8])), "WEIGHTS_TRUNCATED"),
    "end past 63 bits": (field(5, external([8], offset=2**63 - 1)), "WEIGHTS_TRUNCATED"),
    "field of 2^64 - 1 bytes": (b"\x2a" + varint(-1), "NOT_A_MODEL"),
    "field is empty in 32 bits": (b"\x2a" + varint(2**32), "NOT_A_MODEL"),
    "NUL before dots": (field(5, external([8], location="\0/../w.bin")), "WEIGHTS_OUTSIDE_FOLDER"),
    "location is no text": (
        field(5, external([8]) + field(13, field(1, b"location") + field(2, b"\xff"))),
        "NOT_A_MODEL",
    ),
    # Protobuf takes each of these as external, with a location that nobody has checked.
    "external in 32 bits": (field(5, UNSEEN + number(14, 2**32 + 1)), "NOT_A_MODEL"),
    "external, then unknown": (field(5, UNSEEN + number(14, 1) + number(14, 7)), "NOT_A_MODEL"),
    "tensor in two pieces": (
        attribute(field(5, external([4096])) + field(5, ELSEWHERE)),
        "NOT_A_MODEL",
    ),
    "sparse tensor in two pieces": (
        attribute(field(22, field(1, external([8]))) + field(22, field(1, ELSEWHERE))),
        "NOT_A_MODEL",
    ),
}


def hostile_file(folder, case):
    (folder / "w.bin").write_bytes(bytes(8))
    return written(folder, model_of(HOSTILE[case][0]))


@pytest.mark.parametrize("case", HOSTILE)
def test_overflows_and_hidden_locations_are_refused(probe, tmp_path, case):
    path, code = hostile_file(tmp_path, case), HOSTILE[case][1]

    assert probe.prepare(path).code == code
    with pytest.raises(BadInputError, match=rf"\[{code}\]"):
        read_model(path)


@pytest.mark.long
def test_overflows_are_refused_on_32_bit_arm_under_qemu(tmp_path):
    qemu = QEMU.root / "usr/bin/qemu-arm"
    too_large = 2**32 + 4096
    weight = TensorProto(data_type=TensorProto.UINT8, dims=[too_large]).SerializeToString()
    weight += delimited_header(TensorProto.RAW_DATA_FIELD_NUMBER, too_large)

    with Probe([qemu, build_probe(Compiler(("arm-linux-gnueabihf-g++",)))], tmp_path) as arm:
        codes = {case: arm.prepare(hostile_file(tmp_path, case)).code for case in HOSTILE}
        mapped = arm.prepare(ending_in_hole(tmp_path, [5], weight, too_large))
        copied = arm.prepare(ending_in_hole(tmp_path, [1, 5, 10], weight, too_large))
        text = arm.prepare(ending_in_hole(tmp_path, [10], b"", too_large))
        whole = arm.prepare(models.save(models.layers(), tmp_path / "whole.onnx"))

    assert codes == {case: code for case, (_, code) in HOSTILE.items()}
    assert [answer.code for answer in (mapped, copied, text, whole)] == [
        "MAPPING_FAILED",
        "LIMIT_EXCEEDED",
        "LIMIT_EXCEEDED",
        None,
    ]


def test_the_schema_table_has_every_message_of_onnx():
    table = {(parent, n): child for parent, n, child, _ in macro_rows("onnx_schema")}
    pairs = [("Model", ModelProto.DESCRIPTOR)]
    for kind, descriptor in pairs:
        for item in descriptor.fields:
            child = table.get((kind, item.number))
            if item.message_type is None:
                assert child is None or (child, item.type) == ("Name", item.TYPE_STRING)
                continue
            assert child not in (None, "Name"), item.full_name
            if (child, item.message_type) not in pairs:
                pairs.append((child, item.message_type))

    assert {parent for parent, _ in table} <= {kind for kind, _ in pairs}


def test_a_tensor_in_a_graph_that_onnx_runtime_never_runs_is_still_found(probe, tmp_path):
    constant = models.node("Constant", [], ["w"], value=TensorProto.FromString(external([8])))
    graph = helper.make_graph([constant], "unused", [], [])
    trained, defaulted = models.arithmetic(), models.arithmetic()
    trained.training_info.add(algorithm=graph)
    defaulted.functions.add().attribute_proto.add(g=graph)

    for proto in (trained, defaulted):
        path = written(tmp_path, proto.SerializeToString())

        assert probe.prepare(path).code == "WEIGHTS_MISSING"
        with pytest.raises(BadInputError, match="WEIGHTS_MISSING"):
            read_skeleton(path)
