"""With the settings that `init` proposes, the core gives the tensors of transformers."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import ExifTags, Image

from sdkgen.model.reader import read_model
from sdkgen.project.proposals.folder import Surroundings
from sdkgen.project.proposals.pictures import FILE_NAME, picture_settings
from sdkgen.project.tasks.pictures import plan_picture
from sdkgen.project.tasks.ports import Ports
from sdkgen.project.tasks.settings import PictureSettings
from tests.rigs import models
from tests.rigs.downloads import hub_file
from tests.rigs.models.exported import run_with_transformers
from tests.rigs.pictures.pixels import PHOTOS, large_photo, pixels_of

pytestmark = pytest.mark.long


@pytest.fixture(scope="module")
def photos(tmp_path_factory):
    """The real ones, and some that are large, turned, grey or smaller than the input."""
    folder = tmp_path_factory.mktemp("photos")
    flower = Image.open(PHOTOS[1]).copy()
    made = [(large_photo(), 1), (large_photo(), 6), (flower.convert("L"), 1)]
    made += [(flower.crop((200, 100, 301, 257)), orientation) for orientation in range(1, 9)]
    for index, (photo, orientation) in enumerate(made):
        exif = Image.Exif()
        exif[ExifTags.Base.Orientation] = orientation
        photo.save(folder / f"{index}.jpg", exif=exif)
    return [*PHOTOS, *sorted(folder.iterdir())]


def proposed_input(folder):
    x, y = (models.tensor(name, shape=["n", "c", "h", "w"]) for name in "xy")
    model = models.model([models.node("Identity", ["x"], ["y"])], [x], [y])
    path = models.save(model, folder / "model.onnx")
    proposed = PictureSettings.model_validate(picture_settings(Surroundings(path)))
    return plan_picture("x", proposed, Ports(read_model(path), {}))


@pytest.mark.parametrize(
    "repository", ["microsoft/resnet-50", "google/vit-base-patch16-224", "facebook/dinov2-small"]
)
def test_real_photos(host_preparer, photos, repository, tmp_path):
    for name in (FILE_NAME, "config.json"):
        shutil.copy(hub_file(repository, name), tmp_path / name)
    run_with_transformers([Path(__file__).with_name("processor_tensors.py"), *photos], tmp_path)
    wanted = proposed_input(tmp_path)

    for path, expected in zip(photos, np.load(tmp_path / "tensors.npy"), strict=True):
        with Image.open(path) as photo:
            orientation = photo.getexif().get(ExifTags.Base.Orientation, 1)
            pixels = pixels_of(photo, "RGBA", orientation=orientation)

        tensor = host_preparer.prepare(pixels, wanted).tensor

        # One level is at least 0.007.
        np.testing.assert_allclose(tensor, expected, 0, 1e-6, err_msg=path.name, strict=True)
