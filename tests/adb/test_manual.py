from sdkgen.resources import ROOT
from tests.rigs.docs import manual


def test_the_manuals_python_for_devices_runs(board, make_file, monkeypatch):
    [snippet] = manual.blocks(ROOT / "docs/devices.md", "python")
    assert snippet.count('"192.168.1.20:5555"') == 1
    model = make_file(1000)
    monkeypatch.chdir(model.parent)

    exec(snippet.replace('"192.168.1.20:5555"', repr(board.serial)), {})

    assert model.with_name("copy.onnx").read_bytes() == model.read_bytes()
