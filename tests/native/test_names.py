"""Any names give an SDK that compiles without warnings and runs."""

from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from onnx import TensorProto

from sdkgen.cases import HOST, Case, Limits
from sdkgen.codegen import reserved
from sdkgen.harness.execution import execute
from sdkgen.harness.inputs.generated import generate_inputs
from sdkgen.harness.launcher import harness_sdk
from sdkgen.harness.protocol.job import Job
from sdkgen.harness.sites.opening import open_site
from sdkgen.model.reader import read_model
from tests.rigs import models
from tests.rigs.native.programs import sdk_jar
from tests.rigs.verdicts import judge

HOSTILE = [
    *(
        "0",
        "1st",
        "a/b:0",
        "a.b",
        "a_b",
        "aB",
        "AB",
        "ab",
        "Ab",
        "_",
        "$",
        " ",
        "入力",
        "выход",
        "é",
        "e",
    ),
    *("new_tokens", "copy", "init_state", "alloc1", "mutable_copy", "newest", "input_0", "input0"),
    *(
        '"); System.exit(1); //',
        "*/ #error",
        "\\u0022",
        "\\",
        "line\nbreak\r",
        "??/",
        "@param",
        "%s%n",
    ),
    *("${x}", "{{ x }}", "\N{RIGHT-TO-LEFT OVERRIDE}", "😀", "Sdkgen", "sdkgen_core", "x" * 300),
    *(
        "layer.0.k",
        "layer.1.k",
        "layer.N.k",
        "layer..k",
        "layer_k",
        "set_x",
        "x",
        "select_x",
        "x_into",
    ),
    *("value", "index", "destination", "owned", "signature", "core", "share", "list", "get"),
]
MODEL_NAMES = [
    "model",
    "String",
    "tensor",
    "3d",
    "模型",
    "class",
    "NSObject",
    "Driver",
    "Value File",
]
random_names = st.text(
    st.characters(exclude_categories=["Cs"], exclude_characters="\0"), min_size=1
)


def drawn_name_lists():
    lists = []

    @settings(max_examples=12, phases=[Phase.generate])
    @given(
        st.lists(
            random_names | st.from_regex(r"[a-cA-C01._]{1,4}", fullmatch=True),
            min_size=3,
            max_size=12,
            unique=True,
        )
    )
    def draw(names):
        lists.append(names)

    draw()
    return lists


def passing_through(names):
    """Each name is an input, an output and a dimension."""
    ports = [models.tensor(name, TensorProto.FLOAT, [name]) for name in names]
    return models.model([], ports, ports)


def test_any_names_compile_and_run(tmp_path):
    few = [HOSTILE[start : start + 8] for start in range(0, len(HOSTILE), 8)]
    words = sorted(reserved.MEMBERS)
    protos = [passing_through(names) for names in (HOSTILE, words, *few, *drawn_name_lists())]
    class_names = [*MODEL_NAMES, *(f"m{index}" for index in range(len(MODEL_NAMES), len(protos)))]
    paths = [models.save(proto, tmp_path / f"{i} *\\u ??'.onnx") for i, proto in enumerate(protos)]
    sdk = harness_sdk(dict(zip(class_names, map(read_model, paths), strict=True)))
    jobs = [
        Job(m, path, generate_inputs(m.spec, {})) for m, path in zip(sdk.models, paths, strict=True)
    ]

    sdk_jar(sdk)
    for binding in ("jni", "objc"):
        with open_site(HOST) as site:
            outcomes = execute(site, Case(binding=binding), sdk, jobs, Limits())
        for job, outcome in zip(jobs, outcomes, strict=True):
            result = judge(Case(binding=binding), outcome, job.inputs, Limits())
            assert result.status == "passed", result.reason
            assert len(result.outputs) == len(job.inputs)
