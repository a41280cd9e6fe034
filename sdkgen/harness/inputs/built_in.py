"""The sentences and pictures that a task is checked with when the user gives none."""

from pathlib import Path

import numpy as np
from PIL import ExifTags, Image

from sdkgen.harness.inputs.raw import PictureFile, Text

_SENTENCES = {
    "English": "This is a good film, and I didn't want it to end!",
    "untidy": "  A BAD day:\tthe 7:45 train cost $1,299.50...\n(see notes_2.txt) ",
    "French and German": "Où est le café ? Die Straße ist nai\u0308v und schön.",
    "Russian and Greek": "Сегодня хорошая погода. Καλημέρα, ΚΟΣΜΟΣ.",
    "Chinese and Japanese": "今天天气很好。東京でラーメンを食べました。",
    "Korean and Thai": "오늘은 날씨가 좋네요. สวัสดีครับ",
    "Arabic and Hebrew": "مرحبا بالعالم שלום עולם",
    "Hindi": "नमस्ते दुनिया, यह एक परीक्षा है।",
    "emoji": "good 👍🏽 news 👩\u200d💻 from 🇨🇭 \ufb01ve\u00a0times",
    # Longer than most models' limit. Its two ends differ, so that cutting the wrong one shows.
    "long": "a good start, " * 75 + "then a bad end. " * 60,
}
_EXIF_TURNS = range(2, 9)


def built_in_texts() -> list[Text]:
    return [Text(f"the built-in {name} text", text) for name, text in _SENTENCES.items()]


def built_in_pictures(folder: Path) -> list[PictureFile]:
    pictures = []

    def save(picture: Image.Image, name: str, file: str, **options: object) -> None:
        picture.save(folder / file, None, **options)
        pictures.append(PictureFile(f"the built-in {name}", folder / file))

    save(_drawing(801, 600, 0), "JPEG", "plain.jpg", quality=90)
    for turn in _EXIF_TURNS:
        exif = Image.Exif()
        exif[ExifTags.Base.Orientation] = turn
        name = f"JPEG with EXIF orientation {turn}"
        save(_drawing(330, 250, turn), name, f"turned-{turn}.jpg", quality=90, exif=exif)
    clear = _drawing(301, 403, 1)
    clear.putalpha(Image.linear_gradient("L").resize(clear.size))
    save(clear, "PNG with alpha", "alpha.png")
    save(_drawing(97, 61, 9).convert("L"), "grey PNG", "grey.png")
    save(_drawing(320, 240, 10).convert("L"), "grey JPEG", "grey.jpg", quality=90)
    return pictures


def _drawing(width: int, height: int, number: int) -> Image.Image:
    """Slopes, stripes and a patch that no turn, mirror or swap of channels leaves as they are."""
    y, x = np.mgrid[0 : 1 : height * 1j, 0 : 1 : width * 1j]
    stripes = np.sin(40 * x + (9 + number) * y)
    levels = np.stack([110 + 140 * x, 10 + 170 * y, 60 + 50 * stripes], axis=-1)
    levels[(abs(x - 0.38) < 0.1) & (abs(y - 0.3) < 0.12)] = (20, 230, 250)
    return Image.fromarray(np.roll(levels, number, axis=-1).astype(np.uint8))
