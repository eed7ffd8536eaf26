"""Says which bubbles of a part are filled. Whatever is not plain gets a doubt."""

from collections.abc import Sequence
from enum import Enum, auto

import cv2
import numpy as np

from mlexam.records.scans import Sight
from mlexam.scanner.ink import MM, Area, Ink, Mark, drawn

FULL = 0.6  # the share of its inside that a filled bubble has inked
DARK = 85  # pencil is darker than this, and what an eraser leaves is lighter
SPILL = 0.9 * MM  # how far filling in strays over the edge


class _Look(Enum):
    EMPTY = auto()
    FILLED = auto()
    TICK = auto()
    CROSS = auto()
    FAINT = "The mark is faint, or was rubbed out."
    PARTIAL = "The bubble is only partly marked."
    STRUCK = "The bubble is filled, but may have been crossed out."
    AROUND = "There is a mark around or beside the bubble."


def read(ink: Ink, bubbles: Sequence[Area], marks: Sequence[list[Mark]]) -> list[Sight]:
    """`marks` has what is on each bubble or beside it."""
    darkest = max((mark.strength for own in marks for mark in own), default=0)
    looks = [
        _look(ink, *each, max(DARK, 0.55 * darkest)) for each in zip(bubbles, marks, strict=True)
    ]
    is_mixed = len(set(looks) - {_Look.EMPTY}) > 1
    return [_sight(look, is_mixed) for look in looks]


def _sight(look: _Look, is_mixed: bool) -> Sight:
    if look in (_Look.TICK, _Look.CROSS) and is_mixed:
        return Sight(ink=True, doubt="The bubbles of this part are marked in different ways.")
    if isinstance(look.value, str):
        return Sight(ink=look is _Look.PARTIAL, doubt=look.value)
    return Sight(ink=look is not _Look.EMPTY)


def _look(ink: Ink, bubble: Area, marks: list[Mark], dark: float) -> _Look:
    if not marks:
        return _Look.EMPTY
    inside = _inside(bubble) & ~ink.hidden[bubble.slices]
    darkness = ink.darkness[bubble.slices][inside]
    on = [mark for mark in marks if mark.share_in(bubble.grown(-2, -2))]
    strength = max((mark.strength for mark in on), default=0)
    cover = np.sum(darkness > strength / 2) / max(darkness.size, 1)
    if len(on) < len(marks) or cover == 0:
        return _Look.AROUND
    if strength < dark:
        return _Look.FAINT
    strokes = (drawn(on) > strength / 2).astype(np.uint8)
    gaps = np.concatenate([mark.gaps(bubble)[mark.darkness > strength / 2] for mark in on])
    if cover >= FULL:
        return _Look.STRUCK if np.sum(gaps > SPILL) > 5 else _Look.FILLED
    is_thin = cv2.distanceTransform(strokes, cv2.DIST_L2, 3).max() < 0.17 * bubble.width
    is_sized = max(strokes.shape) - 8 > 0.55 * bubble.width and gaps.max() < 1.2 * bubble.width
    if not (is_thin and is_sized and cover > 0.08):
        return _Look.PARTIAL
    return {1: _Look.TICK, 4: _Look.CROSS}.get(_notches(strokes), _Look.PARTIAL)


def _inside(bubble: Area) -> np.ndarray:
    y, x = np.ogrid[-1 : 1 : bubble.height * 1j, -1 : 1 : bubble.width * 1j]
    return np.asarray(np.hypot(x, y) < 0.75)


def _notches(strokes: np.ndarray) -> int:
    """How many deep bays a shape has: one in a tick, four in a cross, none in a line or a ring."""
    hull = np.zeros_like(strokes)
    cv2.fillConvexPoly(hull, cv2.convexHull(cv2.findNonZero(strokes)), 1)
    depth = cv2.distanceTransform(hull, cv2.DIST_L2, 3)
    count, bays = cv2.connectedComponents(((depth > 1) & (strokes == 0)).astype(np.uint8), None, 4)
    depths = (depth[bays == bay] for bay in range(1, count))
    return sum(bool(each.min() < 2.5 and each.max() > 3.5) for each in depths)
