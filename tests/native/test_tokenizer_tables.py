"""What the core makes of a table that is damaged, newer, oddly placed or on another processor."""

import struct

import pytest
from tokenizers import Tokenizer, models

from sdkgen.tasks.tokenizer import layout
from sdkgen.toolchain.compiler import Compiler
from tests.rigs.debian.packages import QEMU
from tests.rigs.text import agreement, small
from tests.rigs.text.dialogue import ReaderError
from tests.rigs.text.reader import PROGRAM, Reader, build_with_tokenizer

HEADER = 16


@pytest.fixture(scope="module")
def reader():
    with Reader() as started:
        yield started


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    model = models.BPE({"a": 0, "b": 1, "ab": 2}, [("a", "b")])
    return small.table_of(small.assembled(model), tmp_path_factory.mktemp("table"))


def test_a_table_works_at_any_alignment(reader, table):
    for offset in range(9):
        reader.open(table, offset)
        assert reader.encode("bab")[0] == [1, 2]


def test_a_change_to_any_byte_is_found(reader, table):
    for at in range(len(table)):
        with pytest.raises(ReaderError, match=r"TOKENIZER_DAMAGED: The table is .*sdkgen"):
            reader.open(table[:at] + bytes([table[at] ^ 1 << at % 8]) + table[at + 1 :])


def test_a_table_of_any_other_length_is_found(reader, table):
    for changed in (*(table[:size] for size in range(len(table))), table + b"\0"):
        with pytest.raises(ReaderError, match=r"TOKENIZER_DAMAGED: .* `sdkgen generate`"):
            reader.open(changed)


def test_missing_or_further_fields_are_found_under_a_right_checksum(reader, table):
    body = table[HEADER:]
    for changed in (*(body[:size] for size in range(len(body))), body + layout.numbers(0)):
        with pytest.raises(ReaderError, match=r"TOKENIZER_DAMAGED: .* do not fit together"):
            reader.open(layout.sealed(changed))


def test_an_id_past_the_vocabulary_is_never_given_out(reader, table):
    body = table[HEADER:]
    flags = layout.field(b"\1\1\1")
    assert body.count(flags) == 1
    reader.open(layout.sealed(body.replace(flags, layout.field(b"\1\1"))))

    with pytest.raises(ReaderError, match="TOKENIZER_DAMAGED"):
        reader.encode("ab")


def test_a_newer_table_says_so(reader, table):
    newer = layout.MAGIC + struct.pack("<I", layout.VERSION + 1) + table[12:]

    with pytest.raises(ReaderError, match=r"TOKENIZER_DAMAGED: .* from a newer sdkgen"):
        reader.open(newer)


def test_another_kind_of_file_says_so(reader):
    with pytest.raises(ReaderError, match="TOKENIZER_DAMAGED: The table is no tokenizer's table"):
        reader.open(b'{"version": "1.0", "model": {}}')


@pytest.mark.long
@pytest.mark.parametrize("target", ["aarch64-linux-gnu", "arm-linux-gnueabihf"])
def test_each_kind_agrees_on_arm_under_qemu(tmp_path, target):
    how = {"flags": ["-Wno-psabi"], "link_flags": ["-static"]}
    program = build_with_tokenizer(PROGRAM, compiler=Compiler((f"{target}-g++",)), **how)

    with Reader([QEMU.root / f"usr/bin/qemu-{target.split('-')[0]}", program]) as emulated:
        for make in small.KINDS.values():
            emulated.open(small.table_of(make(), tmp_path), offset=1)
            tokenizer = Tokenizer.from_file(str(tmp_path / "tokenizer.json"))
            texts = agreement.texts_for(tokenizer, 200)
            agreement.assert_same_with_options(emulated, tokenizer, texts)
            agreement.assert_same_decoding(emulated, tokenizer, texts[:30])
