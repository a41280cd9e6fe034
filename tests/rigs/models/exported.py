"""Models as the usual exporters make them from public weights, with inputs of a realistic size.

python -m tests.rigs.models.exported    exports them all, once, and prints where they are
"""

import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path

import numpy as np
import onnx

from sdkgen.cache import cached_folder, digest
from sdkgen.harness.inputs.generated import generate_inputs
from sdkgen.harness.protocol.value_file import Value
from sdkgen.model.reader import read_model
from sdkgen.toolchain.conda import conda_environment
from sdkgen.toolchain.process import run_tool
from tests.rigs.downloads import minilm

MINILM = "sentence-transformers/all-MiniLM-L6-v2"
SST2 = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
RESNET = "microsoft/resnet-50"
GPT2 = "openai-community/gpt2"
_SMOL = "HuggingFaceTB/SmolLM2-135M-Instruct"
_OPTIMUM = ("optimum-onnx==0.1.0", "onnx==1.24.*", "onnxruntime==1.32.*", "onnxscript==0.7.*")
# Without Pillow, optimum leaves out preprocessor_config.json.
_WITH_PICTURES = (*_OPTIMUM, "pillow==12.*")
# Later releases no longer merge a decoder-only model, but many published exports are merged.
_OLDER_OPTIMUM = ("optimum==1.23.3", "transformers==4.46.*", "onnx==1.24.*", "onnxruntime==1.32.*")
_WITH_OLDER_TRACING = """
import functools, runpy, torch
torch.onnx.export = functools.partial(torch.onnx.export, dynamo=False)
runpy.run_module("optimum.exporters.onnx", run_name="__main__")
"""
_GENAI = ("onnxruntime-genai==0.18.0", "onnx-ir==1.2.*", "transformers==5.*")
_BUILDER = (
    *("onnxruntime_genai.models.builder", "--extra_options", "hf_token=false"),
    *("--execution_provider", "cpu"),
)
_RANDOM_BILLION = """
import sys, torch, transformers as hf
source, folder = sys.argv[1:]
torch.manual_seed(0)
config = hf.AutoConfig.from_pretrained(
    source, hidden_size=2048, intermediate_size=8192, num_hidden_layers=16,
    num_attention_heads=32, num_key_value_heads=8,
)
hf.AutoModelForCausalLM.from_config(config, dtype=torch.float32).save_pretrained(folder)
hf.AutoTokenizer.from_pretrained(source).save_pretrained(folder)
"""
TOKENS = 16


def _run_exporter_python(packages: tuple[str, ...], arguments: list, folder: Path) -> None:
    """Each exporter has its own packages, since they need different releases of transformers."""
    # PyPI's PyTorch would bring gigabytes of GPU libraries.
    torch = conda_environment(
        "pytorch-cpu 2.13.*", also=("python 3.11.*", "pip"), instead="The exporters need it."
    )

    def install(target: Path) -> None:
        run_tool([torch / "bin/python", "-m", "venv", "--system-site-packages", target])
        run_tool([target / "bin/python", "-m", "pip", "install", "--quiet", *packages])

    python = cached_folder(f"exporters/{digest(*packages)}", install) / "bin/python"
    env = {"LD_LIBRARY_PATH": str(torch / "lib"), "ORT_DISABLE_TELEMETRY": "1"}
    run_tool([python, *arguments], cwd=folder, env=env)


def run_with_transformers(arguments: list, folder: Path) -> None:
    """Starts the Python that has optimum, transformers and PyTorch."""
    _run_exporter_python(_WITH_PICTURES, arguments, folder)


def _export(name: str, packages: tuple[str, ...], command: Callable[[Path], list]) -> Path:
    return cached_folder(
        f"models/{name}-{digest(*packages)}",
        lambda folder: _run_exporter_python(packages, ["-m", *command(folder)], folder),
    )


def _by_optimum(repository: str, task: str, packages: tuple[str, ...] = _OPTIMUM) -> Path:
    exporter = ["optimum.exporters.onnx", "--model", repository, "--task", task]
    return _export(repository.split("/")[1], packages, lambda folder: [*exporter, folder])


def _converted(name: str, source: Path, convert: Callable[[Path], object]) -> Path:
    key = f"models/{name}-{digest(str(source))}"
    return cached_folder(key, lambda folder: convert(folder / "model.onnx")) / "model.onnx"


def _whisper() -> Path:
    return _by_optimum("openai/whisper-tiny", "automatic-speech-recognition-with-past")


def whisper_decoder() -> Path:
    return _whisper() / "decoder_model_merged.onnx"


def whisper_encoder_float16() -> Path:
    from onnxruntime.transformers.float16 import convert_float_to_float16

    source = _whisper() / "encoder_model.onnx"

    def halve(path: Path) -> None:
        onnx.save(convert_float_to_float16(onnx.load(source), keep_io_types=True), path)

    return _converted("whisper-encoder-float16", source, halve)


def minilm_folder() -> Path:
    return _by_optimum(MINILM, "feature-extraction")


def sst2_folder() -> Path:
    return _by_optimum(SST2, "text-classification")


def resnet_folder() -> Path:
    return _by_optimum(RESNET, "image-classification", _WITH_PICTURES)


def resnet() -> Path:
    return resnet_folder() / "model.onnx"


def resnet_int8() -> Path:
    from onnxruntime import quantization

    class OnePicture(quantization.CalibrationDataReader):
        def __init__(self):
            self._left = [inputs_for(resnet())]

        def get_next(self):
            return self._left.pop() if self._left else None

    def quantize(path: Path) -> None:
        unsigned = quantization.QuantType.QUInt8
        quantization.quantize_static(resnet(), path, OnePicture(), activation_type=unsigned)

    return _converted("resnet-50-int8", resnet(), quantize)


def smol_float32() -> Path:
    return _by_optimum(_SMOL, "text-generation-with-past") / "model.onnx"


def smol_by_builder(precision: str) -> Path:
    """The folder. The precision is int4, fp16 or fp32."""
    builder = [*_BUILDER, "--model_name", _SMOL, "--precision", precision]
    return _export(f"smol-{precision}", _GENAI, lambda folder: [*builder, "-o", folder])


def random_billion() -> Path:
    """The layers of Llama 3.2 1B with random weights and SmolLM2's tokenizer, in int4."""

    def export(folder: Path) -> None:
        with tempfile.TemporaryDirectory() as weights:
            _run_exporter_python(_GENAI, ["-c", _RANDOM_BILLION, _SMOL, weights], folder)
            builder = [*_BUILDER, "--input", weights, "--precision", "int4", "-o", folder]
            _run_exporter_python(_GENAI, ["-m", *builder], folder)

    return cached_folder(f"models/random-billion-{digest(*_GENAI, _RANDOM_BILLION)}", export)


def smol_int4() -> Path:
    return smol_by_builder("int4") / "model.onnx"


def smol_merged() -> Path:
    """Its folder also has the two models that it was merged from."""
    arguments = ["-c", _WITH_OLDER_TRACING, "--model", _SMOL, "--legacy"]
    arguments += ["--task", "text-generation-with-past"]
    folder = cached_folder(
        f"models/smol-merged-{digest(*_OLDER_OPTIMUM)}",
        lambda target: _run_exporter_python(_OLDER_OPTIMUM, [*arguments, target], target),
    )
    return folder / "decoder_model_merged.onnx"


def smol_float16() -> Path:
    exporter = ["optimum.exporters.onnx", "--model", _SMOL, "--task", "text-generation-with-past"]
    folder = _export("smol-float16", _OPTIMUM, lambda to: [*exporter, "--dtype", "fp16", to])
    return folder / "model.onnx"


def gpt2_folder() -> Path:
    return _by_optimum(GPT2, "text-generation-with-past")


REAL_MODELS = {
    "MiniLM": minilm,
    "Whisper encoder, float16": whisper_encoder_float16,
    "Whisper decoder, merged": whisper_decoder,
    "ResNet-50": resnet,
    "ResNet-50, int8": resnet_int8,
    "SmolLM2, float32": smol_float32,
    "SmolLM2, int4": smol_int4,
}


@cache
def inputs_for(model: Path) -> dict[str, Value]:
    """16 tokens, one picture of 224 by 224 or 30 s of sound, and nothing in a key-value cache."""
    random = np.random.default_rng(0)
    known = {
        "input_ids": random.integers(100, 20_000, (1, TOKENS)),
        "attention_mask": np.ones((1, TOKENS), np.int64),
        "token_type_ids": np.zeros((1, TOKENS), np.int64),
        "position_ids": np.arange(TOKENS)[None],
        "pixel_values": random.random((1, 3, 224, 224), np.float32),
        "input_features": random.random((1, 80, 3000), np.float32),
        "encoder_hidden_states": random.random((1, 1500, 384), np.float32),
        "use_cache_branch": np.array([False]),
    }
    head_size = 64
    return {
        name: known[name] if name in known else np.zeros((1, past.shape[1], 0, head_size), "f")
        for name, past in generate_inputs(read_model(model), {}).items()
    }


if __name__ == "__main__":
    for title, make in REAL_MODELS.items():
        print(f"{title}: {make()}")
