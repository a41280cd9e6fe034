"""The core's text generation on its own, without a binding."""

import json
import struct
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np

from sdkgen.codegen.features import FEATURES
from sdkgen.codegen.sdk import DEFAULT_RUNTIME
from sdkgen.codegen.spelling import declaration
from sdkgen.project.layers import load_project
from sdkgen.schema.enums import ENUMS
from sdkgen.schema.options import GENERATION_OPTIONS
from sdkgen.tasks.spec import ChatFormat
from sdkgen.toolchain.machine import host_machine
from sdkgen.toolchain.onnx_runtime import ort_libraries
from tests.rigs.models import with_tasks
from tests.rigs.native.core import build_on_core
from tests.rigs.text.dialogue import HEADER, Dialogue, text_of


def _build_talker() -> Path:
    return build_on_core(Path(__file__).with_name("talker.cpp"), HEADER, features=FEATURES)


@dataclass(frozen=True)
class Said:
    reason: str
    cached: int
    prompt: list[int]
    tokens: list[int]
    text: str
    pieces: list[str]


class Talker(Dialogue):
    """Options have their names in options.toml."""

    def __init__(self, runtime=DEFAULT_RUNTIME) -> None:
        super().__init__([_build_talker()])
        self._library = next(iter(ort_libraries(host_machine(), runtime).values()))
        self._table = b""

    def load(self, folder: Path) -> None:
        """The only model of the project in `folder`."""
        (model,) = with_tasks.planned(folder).models
        (settings,) = load_project(folder / "sdkgen.toml").models.values()
        given = [self._library, settings.path, model.tasks.text.table_name]
        given += [model.text_description, folder / "cache"]
        sides = (
            [word for port in ports for word in (port.name, declaration(port))]
            for ports in (model.input_ports, model.output_ports)
        )
        self._ask("load", *_lists(list(map(str, given)), *sides))

    def open(self, system="", history=()) -> None:
        """In a history, each message is followed by its reply."""
        self._ask("open", system, *_lists(history))

    def send(self, message, *, cancel_after=-1, **options) -> Said:
        """`cancel_after` counts pieces of text. Zero cancels the reply before it starts."""
        return _said(self._ask("send", message, cancel_after, *_lists(_settings(options))))

    def complete(self, prompt, *, cancel_after=-1, **options) -> Said:
        return _said(self._ask("complete", prompt, cancel_after, *_lists(_settings(options))))

    def history(self) -> list[str]:
        return list(map(text_of, self._ask("history")))

    def close(self) -> None:
        self._ask("close")

    def draw(self, scores, count=1, earlier=(), **options) -> list[int]:
        """That many tokens in a row, each from the same scores."""
        numbers = np.asarray(scores, np.float32).tobytes()
        words = [numbers, *_lists(earlier), count, *_lists(_settings(options))]
        return _tokens(*self._ask("draw", *words))

    def stream(self, table, tokens, before=(), stop_texts=(), is_cut_short=False) -> list[str]:
        words = [self._if_new(table), *_lists(before, tokens, stop_texts), is_cut_short]
        return list(map(text_of, self._ask("stream", *words)))

    def prompt(self, table, chat: ChatFormat, system, texts) -> tuple[str, list[int]]:
        given = [json.dumps(asdict(chat)), system, texts[-1]]
        text, ids = self._ask("prompt", self._if_new(table), *_lists(given, texts[:-1]))
        return text_of(text), _tokens(ids)

    def private_bytes(self) -> int:
        status = Path(f"/proc/{self._process.pid}/status").read_text()
        return 1024 * int(status.partition("RssAnon:")[2].split()[0])

    def _if_new(self, table: bytes) -> bytes:
        is_new, self._table = table is not self._table, table
        return table if is_new else b""


def _lists(*lists) -> list:
    return [word for each in lists for word in (len(each), *each)]


def _settings(options) -> list[str]:
    words = []
    for name, given in options.items():
        option = GENERATION_OPTIONS.options[name]
        for value in given if option.type == "texts" else [given]:
            is_number = option.type == "number"
            sent = struct.unpack("i", struct.pack("f", value))[0] if is_number else value
            words += [option.setting_name, "", str(sent)]
    return words


def _tokens(word: str) -> list[int]:
    return list(map(int, filter(None, word.split(","))))


def _said(words: list[str]) -> Said:
    reason, cached, prompt, tokens, text, *pieces = words
    return Said(
        ENUMS["StopReason"].words[int(reason)],
        int(cached),
        _tokens(prompt),
        _tokens(tokens),
        text_of(text),
        list(map(text_of, pieces)),
    )
