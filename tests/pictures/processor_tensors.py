"""Runs in the exporter's Python. Saves what a folder's image processor makes of each photo."""

import sys

import numpy as np
from transformers import AutoImageProcessor
from transformers.image_utils import load_image

if __name__ == "__main__":
    # The slow processors use Pillow. The fast ones use torchvision, and differ from them slightly.
    processor = AutoImageProcessor.from_pretrained(".", use_fast=False)
    tensors = [
        processor(load_image(path), return_tensors="np").pixel_values for path in sys.argv[1:]
    ]
    np.save("tensors.npy", np.stack(tensors))
