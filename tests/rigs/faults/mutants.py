"""Template folders that give the generated Java class one fault each."""

from pathlib import Path

from sdkgen.codegen.templates import FOLDER

_MODEL = "java/Model.java.j2"
_INPUTS_CLASS = "  /** The inputs of a run, which"


def _mutant(folder: Path, members: str, old: str, new: str) -> Path:
    text = (FOLDER / _MODEL).read_text()
    assert old in text
    (folder / _MODEL).parent.mkdir(parents=True)
    text = text.replace(old, new).replace(_INPUTS_CLASS, f"{members}\n{_INPUTS_CLASS}")
    (folder / _MODEL).write_text(text)
    return folder


def _before_each_run(folder: Path, fields: str, statements: str) -> Path:
    members = f"{fields} private static Value[] changed(Value[] given) {{ {statements} }}"
    call = "execute{{ suffix }}("
    return _mutant(folder, members, f"{call}values,", f"{call}changed(values),")


def keeping_an_input(folder: Path, position: int, from_run: int = 0) -> Path:
    """From that run on, the input stays what it was then."""
    return _before_each_run(
        folder,
        "private static Value kept; private static int runs;",
        f"if (runs++ <= {from_run}) kept = given[{position}].share();"
        f"Value[] used = given.clone(); used[{position}] = kept; return used;",
    )


def dropping_an_input(folder: Path, position: int) -> Path:
    """The model gets zeros in its place."""
    return _before_each_run(
        folder,
        "",
        f"java.nio.ByteBuffer bytes = ((Tensor) given[{position}]).borrowedBytes();"
        "while (bytes.hasRemaining()) bytes.put((byte) 0); return given;",
    )


def leaking_inputs(folder: Path, runs: int) -> Path:
    """It holds on to the first input of that many runs."""
    return _before_each_run(
        folder,
        "private static final java.util.List<Value> HELD = new java.util.ArrayList<>();",
        f"if (HELD.size() < {runs}) HELD.add(given[0].share()); return given;",
    )


def swapping_outputs(folder: Path, one: int, other: int) -> Path:
    swap = f"return at == {one} ? {other} : at == {other} ? {one} : at;"
    members = f"private static int swapped(int at) {{ {swap} }}"
    position = "{{ position(output) }}"
    return _mutant(folder, members, f"valueAt({position})", f"valueAt(swapped({position}))")


def with_fake_stale_cache(folder: Path, older: Path) -> Path:
    """Every launch but the first gets an older model's weights, which the real cache prevents."""
    members = (
        'private static final boolean IS_LATER = !new java.io.File("launched").mkdir();'
        "private static ModelSource stale(ModelSource source) {"
        f'return IS_LATER ? ModelSource.path("{older}") : source; }}'
    )
    return _mutant(folder, members, "(source, options);", "(stale(source), options);")
