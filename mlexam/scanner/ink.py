"""Tells a student's ink from the print, the paper and the scanner's noise."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np

from mlexam.records.layout import Rect
from mlexam.scanner import aligning
from mlexam.scanner.aligning import Array
from mlexam.scanner.pictures import SCALE, Grey

MM = SCALE * 72 / 25.4  # pixels
FAINTEST = 14  # how much darker than its paper ink must be, out of 255, on a scan with no noise
PLAINEST = 80  # and on the noisiest
DIMMEST = 190  # a darker patch is a blot or a thumb, and not paper
DUST = 1.5 * MM  # nothing this small is writing by itself


class Area(NamedTuple):
    """A rectangle of pixels, without its right and bottom edges."""

    left: int
    top: int
    right: int
    bottom: int

    @property
    def width(self) -> int:
        return self.right - self.left

    @property
    def height(self) -> int:
        return self.bottom - self.top

    @property
    def slices(self) -> tuple[slice, slice]:
        left, top, right, bottom = (max(edge, 0) for edge in self)
        return slice(top, bottom), slice(left, right)

    def grown(self, across: float, down: float) -> "Area":
        x, y = round(across), round(down)
        return Area(self.left - x, self.top - y, self.right + x, self.bottom + y)

    @staticmethod
    def around(marks: "Iterable[Mark]") -> "Area":
        lefts, tops, rights, bottoms = zip(*(mark.area for mark in marks), strict=True)
        return Area(min(lefts), min(tops), max(rights), max(bottoms))


@dataclass(frozen=True, eq=False)
class Mark:
    """Ink that hangs together. `darkness` is that of each pixel at `x`, `y`."""

    x: Array
    y: Array
    darkness: Array

    @cached_property
    def area(self) -> Area:
        left, top, width, height = cv2.boundingRect(np.column_stack([self.x, self.y]).astype("i4"))
        return Area(left, top, left + width, top + height)

    @cached_property
    def is_dust(self) -> bool:
        core = self.darkness >= self.strength / 2
        return bool(max(np.ptp(self.x[core]), np.ptp(self.y[core])) < DUST)

    @cached_property
    def strength(self) -> float:
        """The darkness down the middle of its strokes."""
        return float(np.percentile(self.darkness, 90))

    def gaps(self, area: Area) -> Array:
        """How far each pixel is outside an area. Inside, it is zero or less."""
        across = np.maximum(area.left - self.x, self.x - area.right + 1)
        return np.asarray(
            np.maximum(across, np.maximum(area.top - self.y, self.y - area.bottom + 1))
        )

    def share_in(self, area: Area) -> float:
        left, top, right, bottom = self.area
        if left >= area.right or right <= area.left or top >= area.bottom or bottom <= area.top:
            return 0
        return float(np.mean(self.gaps(area) <= 0))


class Ink:
    """What was written on a page. `hidden` is where print is too dark to show a pen."""

    def __init__(self, page: Grey, blank: Grey) -> None:
        smooth = cv2.GaussianBlur(page, (0, 0), 0.6)
        self.darkness = cv2.subtract(_paper(smooth), smooth)
        sheet = cv2.GaussianBlur(~blank, (0, 0), 1.1)
        self._shifts = aligning.shifts(self.darkness, sheet)
        sheet = aligning.moved(sheet, self._shifts)
        heavy, most = _print_levels(self.darkness, sheet)
        limit = cv2.LUT(sheet, most)
        self.hidden = limit > int(most[0]) + 25
        self._print = cv2.LUT(sheet, heavy)
        pen = _under_print(self.darkness > limit, self.hidden, self.darkness > most[0])
        self.marks = [mark for mark in _marks(pen, self.darkness) if not self._is_print(mark)]

    def area(self, rect: Rect) -> Area:
        """Where a box of the sheet is on this page."""
        left, top, right, bottom = (edge * SCALE for edge in rect)
        dx, dy = aligning.shift_at(self._shifts, (left + right) / 2, (top + bottom) / 2)
        return Area(*map(round, (left + dx, top + dy, right + dx, bottom + dy)))

    def _is_print(self, mark: Mark) -> bool:
        """Whether a mark is the edge of print that is a little out of place, and adds no ink."""
        if np.mean(self.hidden[mark.y, mark.x]) < 0.5:
            return False
        around = mark.area.grown(5, 5).slices
        return bool(self.darkness[around].sum() < 1.15 * self._print[around].sum())


def drawn(marks: list[Mark], margin: int = 4) -> Array:
    """The darkness of these marks alone, cut out."""
    x, y = np.concatenate([m.x for m in marks]), np.concatenate([m.y for m in marks])
    picture = np.zeros((np.ptp(y) + 1, np.ptp(x) + 1), np.uint8)
    picture[y - y.min(), x - x.min()] = np.concatenate([m.darkness for m in marks])
    return np.pad(picture, margin)


def _paper(page: Array) -> Array:
    """The page as it would be with nothing on it."""
    small = cv2.resize(page, None, fx=1 / 8, fy=1 / 8, interpolation=cv2.INTER_AREA)
    clear = cv2.morphologyEx(small, cv2.MORPH_CLOSE, np.ones((9, 9), np.uint8))
    return cv2.resize(cv2.blur(np.maximum(clear, DIMMEST), (3, 3)), page.shape[::-1])


def _print_levels(darkness: Array, sheet: Array) -> tuple[Array, Array]:
    """For each darkness of the sheet, how dark its heavier print is, and where ink begins.

    They are measured on the page, since a photocopier thickens print and a camera blurs it.
    """
    counts = cv2.calcHist([sheet, darkness], [0, 1], None, [256, 256], [0, 256, 0, 256])
    bands = np.add.reduceat(counts, [0, *range(1, 256, 8)]).cumsum(axis=1)

    def quantile(share: float) -> Array:
        found = np.maximum.accumulate([np.searchsorted(band, share * band[-1]) for band in bands])
        return np.asarray(np.interp(np.arange(256), [0, *range(5, 260, 8)], found))

    usual, high = quantile(0.5), quantile(0.9)
    floor = min(usual[0] + max(FAINTEST, 4 * (high[0] - usual[0])), PLAINEST)
    most = np.clip(floor + 1.2 * (high - high[0]), 0, 255)
    return (high - high[0] + usual[0]).clip(0, 255).astype(np.uint8), most.astype(np.uint8)


def _under_print(seen: Array, hidden: Array, dark: Array) -> Array:
    """A stroke that is seen on both sides of a printed line goes on under it."""
    seen, hidden = seen.view(np.uint8), hidden.view(np.uint8)
    pen = seen.copy()
    for across in (np.ones((11, 1), np.uint8), np.ones((1, 11), np.uint8)):
        line = cv2.morphologyEx(hidden, cv2.MORPH_TOPHAT, across)
        slanting = cv2.dilate(seen, np.ones((3, 3), np.uint8))
        spanned: Array = cv2.erode(cv2.dilate(slanting, across), across)
        pen |= spanned & line & dark
    return pen


def _marks(pen: Array, darkness: Array) -> Iterator[Mark]:
    # Faint pencil breaks up, and its pieces would each pass for dust.
    joined = cv2.dilate(pen, np.ones((3, 3), np.uint8))
    _, labels, stats, _ = cv2.connectedComponentsWithStats(joined)
    for label, (left, top, width, height, size) in enumerate(stats.tolist()):
        if label and size >= 16:
            window = Area(left, top, left + width, top + height).slices
            y, x = np.nonzero((labels[window] == label) & (pen[window] > 0))
            yield Mark(x + left, y + top, darkness[window][y, x])
