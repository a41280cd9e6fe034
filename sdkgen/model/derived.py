"""Models that are a changed graph over another model's own weight files."""

from pathlib import Path

from onnx import ModelProto

from sdkgen.model.reader import read_model
from sdkgen.model.skeleton import point_at, read_skeleton, whole_tensor
from sdkgen.model.weight_files import find_weight_file


def graph_over_weights(model: Path) -> ModelProto:
    """The model, with its large weights as external data that lies in its own file."""
    skeleton = read_skeleton(model)
    for weight in skeleton.weights:
        if not (weight.is_plain and weight.maps_at(weight.size)):
            weight.tensor.CopyFrom(whole_tensor(weight))
        elif weight.location is None:
            point_at(weight.tensor, {"location": model.name}, weight.offset, weight.size)
    return skeleton.proto


def save_derived(graph: ModelProto, model: Path, folder: Path) -> Path:
    """Saves a graph that came from `graph_over_weights(model)`, with links to its weights."""
    folder.mkdir(parents=True)
    weights = {name: find_weight_file(model, name) for name in read_model(model).weight_files}
    for name, path in {model.name: model, **weights}.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).symlink_to(path.absolute())
    derived = folder / f"{model.stem}.derived.onnx"
    derived.write_bytes(graph.SerializeToString())
    return derived
