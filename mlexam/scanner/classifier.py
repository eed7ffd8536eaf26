"""A second opinion on one glyph, from a small network that `tools/train_glyphs.py` trains."""

from functools import cache
from pathlib import Path

import cv2
import numpy as np

from mlexam.scanner.aligning import Array

STROKE, OTHER = "|", "?"  # a bare stroke, which is a 1 or a slash; anything that is no digit
CLASSES = "0123456789" + STROKE + OTHER
WEIGHTS = Path(__file__).with_name("glyphs.npz")

_SIDE, _CELLS, _DIRECTIONS = 32, 7, 8
_POOL = np.exp(-0.5 * ((np.arange(_SIDE) - np.linspace(3, 28, _CELLS)[:, None]) / 2.1) ** 2)


def chances(glyph: Array) -> Array:
    """The chance of each of the `CLASSES`."""
    signal = features(glyph)
    for weights, bias in _layers():
        scores = signal @ weights + bias
        signal = np.maximum(scores, 0)
    odds = np.exp(scores - scores.max())
    return np.asarray(odds / odds.sum())


def features(glyph: Array) -> Array:
    """How much of a glyph's outline faces each way, in each cell of a grid laid over it."""
    x, y, width, height = cv2.boundingRect((glyph > glyph.max() / 2).astype(np.uint8))
    # A narrow glyph is widened only part of the way, so that a stroke stays a stroke.
    across, down = (round(26 * (side / max(width, height)) ** 0.5) for side in (width, height))
    cut = glyph[y : y + height, x : x + width].astype(np.float32)
    square = np.zeros((_SIDE, _SIDE), np.float32)
    left, top = (_SIDE - across) // 2, (_SIDE - down) // 2
    square[top : top + down, left : left + across] = cv2.resize(
        cut, (across, down), interpolation=cv2.INTER_AREA
    )
    across_slope, down_slope = (cv2.Sobel(square, cv2.CV_32F, *order) for order in ((1, 0), (0, 1)))
    length, angle = cv2.cartToPolar(across_slope, down_slope)
    turns = angle * (_DIRECTIONS / (2 * np.pi)) - np.arange(_DIRECTIONS)[:, None, None]
    off = np.minimum(np.abs(turns), _DIRECTIONS - np.abs(turns))
    cells = np.sqrt(_POOL @ (length * np.maximum(1 - off, 0)) @ _POOL.T).ravel()
    cells *= np.sqrt(cells.size) / (np.linalg.norm(cells) + 1e-6)
    return np.append(cells - 0.7, 2 * np.log(width / height)).astype(np.float32)


@cache
def _layers() -> list[tuple[Array, Array]]:
    with np.load(WEIGHTS) as stored:
        arrays = [stored[name].astype(np.float32) for name in stored.files]
    return list(zip(arrays[::2], arrays[1::2], strict=True))
