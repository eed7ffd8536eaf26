"""Runs PP-OCRv6, which reads one line of writing. Its weights come in the rapidocr wheel."""

import os
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

import cv2
import numpy as np

from mlexam.errors import MlexamError
from mlexam.scanner.aligning import Array

if TYPE_CHECKING:
    from onnxruntime import InferenceSession

MODEL = "models/PP-OCRv6_rec_small.onnx"
HEIGHT = 48  # of the line that the model takes
WIDEST = 960  # a longer line is squeezed, which bounds the time and the memory


def chances(line: Array) -> Array:
    """For each step along a line of darkness, the chance of each sign in the `alphabet`."""
    width = round(line.shape[1] * HEIGHT / line.shape[0])
    size = (min(max(width, 16), WIDEST), HEIGHT)
    shrinks = line.shape[0] > HEIGHT
    scaled = cv2.resize(line, size, interpolation=cv2.INTER_AREA if shrinks else cv2.INTER_LINEAR)
    pixels = np.tile(1 - scaled.astype(np.float32) / 127.5, (1, 3, 1, 1))
    return np.asarray(_session().run(None, {"x": pixels})[0][0])


def likeliest(steps: Array) -> str:
    """The likeliest sign of each step. One that lasts for several steps counts once."""
    best = steps.argmax(axis=1)
    return "".join(alphabet()[sign] for sign in best[np.diff(best, prepend=-1) != 0]).strip()


@cache
def alphabet() -> list[str]:
    """The first sign is the gap between two others."""
    return ["", *_session().get_modelmeta().custom_metadata_map["character"].splitlines(), " "]


@cache
def _session() -> "InferenceSession":
    # Importing rapidocr would load much that is not needed, and it can download models.
    package = find_spec("rapidocr")
    path = Path(package.origin).parent / MODEL if package and package.origin else None
    if path is None or not path.is_file():
        raise MlexamError("The handwriting model is missing. Install the extra `scan` again.")
    # Unless told so before it loads, onnxruntime reports its use to Microsoft.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1  # each core has a process
    options.enable_mem_pattern = False  # it would keep a plan for every width of line
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
