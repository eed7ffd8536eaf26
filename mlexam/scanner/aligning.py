"""Lays the printed sheet over its scan, which curled paper leaves a few pixels out in places."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]  # OpenCV does not say what type of element it returns

TILE = 128  # pixels on the side of a square that is taken to move as one
SEARCH = 8  # how far it may have moved


def shifts(scan: Array, sheet: Array) -> Array:
    """How far right and down each tile of the sheet lies in the scan. Both are darkness."""
    rows, columns = (-(-side // TILE) for side in sheet.shape)
    found, weights = np.zeros((2, rows, columns, 2), np.float32)
    padded = np.pad(scan, SEARCH)
    for row, column in np.ndindex(rows, columns):
        y, x = row * TILE, column * TILE
        tile = sheet[y : y + TILE, x : x + TILE]
        if min(tile.shape) > SEARCH and tile.any():
            around = padded[y : y + TILE + 2 * SEARCH, x : x + TILE + 2 * SEARCH]
            found[row, column] = _best_shift(around, tile)
            # A level line says how far down it has moved, and nothing of how far along.
            edges = (np.diff(tile.astype(np.float32), axis=axis) for axis in (1, 0))
            weights[row, column] = [np.square(edge).sum() for edge in edges]
    broad = _averaged(found, weights, 2.5)
    # A tile that is far from its neighbours has matched handwriting.
    weights /= 1 + (np.abs(found - broad) / 2) ** 4
    weights += 1e-4 * weights.max()
    found = np.where(weights > 2e-4 * weights.max(), found, broad)
    return _averaged(found, weights, 0.5)


def moved(sheet: Array, field: Array) -> Array:
    """The sheet with each place moved by the field of `shifts`."""
    height, width = sheet.shape
    rows, columns = (side * TILE for side in field.shape[:2])
    source: Array = cv2.resize(-field, (columns, rows))[:height, :width]
    source[..., 0] += np.arange(width, dtype=np.float32)
    source[..., 1] += np.arange(height, dtype=np.float32)[:, None]
    return cv2.remap(sheet, source[..., 0], source[..., 1], cv2.INTER_LINEAR)


def shift_at(field: Array, x: float, y: float) -> tuple[float, float]:
    place = (x / TILE - 0.5, y / TILE - 0.5)
    dx, dy = (cv2.getRectSubPix(field[..., axis], (1, 1), place).item() for axis in (0, 1))
    return dx, dy


def _best_shift(around: Array, tile: Array) -> tuple[float, float]:
    scores = cv2.matchTemplate(around, tile, cv2.TM_CCORR)
    x, y = cv2.minMaxLoc(scores)[3]
    return _summit(scores[y], x) - SEARCH, _summit(scores[:, x], y) - SEARCH


def _summit(scores: Array, best: int) -> float:
    """The top of the parabola through the best score and its neighbours."""
    if not 0 < best < len(scores) - 1:
        return best
    before, at, after = map(float, scores[best - 1 : best + 2])
    return best + (after - before) / (2 * (2 * at - before - after) + 1e-6)


def _averaged(values: Array, weights: Array, tiles: float) -> Array:
    total, weight = (cv2.GaussianBlur(a, (0, 0), tiles) for a in (values * weights, weights))
    return np.asarray(total / (weight + 1e-6), np.float32)
