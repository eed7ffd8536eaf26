"""Fills in a sheet with the project's pen, and passes it through a pretend scanner or camera."""

from collections.abc import Mapping, Sequence, Set
from random import Random

import cv2
import numpy as np

from mlexam.records.layout import Box, Layout, Rect
from mlexam.scanner.aligning import Array
from mlexam.scanner.pen import Pen, Strokes, bounds, inked, moved, traced
from mlexam.scanner.pictures import SCALE, Grey, printed

Entry = str | Set[str]  # what is written in an entry's box, or which of its bubbles are filled

DIGIT = 13  # points high, where there is room
NIB = 2.6  # pixels


def fill(layout: Layout, answers: Mapping[str, Sequence[Entry]], seed: int | str) -> list[Grey]:
    """The pages of a sheet, with these entries for each part, or for the name and the id.

    A text fills the bubble that has it as its option. Words come out as a squiggle.
    """
    pen = Pen(seed)
    pages = [printed(layout.pdf, number) for number in range(1, layout.pages + 1)]
    for box in (*layout.signature, *layout.boxes):
        entries = answers.get(box.part, ())
        entry, page = entries[box.entry] if box.entry < len(entries) else "", pages[box.page - 1]
        if box.option in ({entry} if isinstance(entry, str) else entry):
            shade(page, box, pen)
        elif box.option is None and isinstance(entry, str) and entry.strip():
            is_fraction = entry.removeprefix("-").replace("/", "", 1).isdigit() and "/" in entry
            write(page, box.rect, entry, pen, stacked=is_fraction and pen.rng.random() < 0.4)
    return pages


def write(page: Grey, rect: Rect, text: str, pen: Pen, stacked: bool = False) -> None:
    """Writes at a natural size, or smaller if that is the only way to fit."""
    strokes = pen.stacked(text) if stacked else pen.line(text)
    left, top, right, bottom = bounds(strokes)
    size, room = np.array([right - left, bottom - top]), np.subtract(rect[2:], rect[:2]) - 6
    scale = min(DIGIT / 100, *(room / size))
    x, y = np.add(rect[:2], 3) + (room - scale * size) * pen.rng.uniform(0.25, 0.6)
    draw(page, moved(strokes, x - scale * left, y - scale * top, scale), pen)


def overflow(page: Grey, box: Box, text: str, pen: Pen) -> None:
    """Starts so late in a box that half of the text is outside it."""
    strokes = moved(pen.line(text), 0, 0, DIGIT / 100)
    _, top, right, bottom = box.rect
    draw(page, moved(strokes, right - bounds(strokes)[2] / 2, (top + bottom - DIGIT) / 2), pen)


def shade(page: Grey, box: Box, pen: Pen) -> None:
    """Fills a bubble, round and round."""
    left, top, right, bottom = box.rect
    turn = np.linspace(0, 1, 150)
    radius = [0.45 * (right - left) * t + pen.rng.gauss(0, 0.15) for t in turn]
    spiral = np.column_stack([radius * np.cos(44 * turn), radius * np.sin(44 * turn)])
    draw(page, moved([spiral], (left + right) / 2, (top + bottom) / 2), pen)


def cross_out(page: Grey, blank: Grey, box: Box, pen: Pen) -> None:
    """Puts a cross through whatever has been written in a box, or through a filled bubble."""
    left, top, right, bottom = (round(edge * SCALE) for edge in box.rect)
    written = cv2.subtract(blank, page)[top:bottom, left:right] > 60
    x, y, width, height = cv2.boundingRect(written.astype(np.uint8))
    x0, y0 = (left + x) / SCALE - 4, (top + y) / SCALE - 4
    x1, y1 = x0 + width / SCALE + 8, y0 + height / SCALE + 8
    draw(page, traced(f"{x0},{y0} {x1},{y1}|{x0},{y1} {x1},{y0}", pen.rng, wobble=0.4), pen)


def draw(page: Grey, strokes: Strokes, pen: Pen) -> None:
    """The strokes are in points from the page's top left."""
    left, top, right, bottom = (round(edge * SCALE) for edge in bounds(strokes))
    left, top = max(left - 4, 0), max(top - 4, 0)
    patch = page[top : bottom + 4, left : right + 4]
    cover = inked(moved(strokes, -left, -top, SCALE), (patch.shape[1], patch.shape[0]), NIB)
    patch[:] = patch * (1 - cover / 255 * pen.darkness / 255)


def scanned(page: Grey, seed: int | str, upside_down: bool = False) -> Grey:
    """As a sheet feeder gives it: a little askew."""
    rng, (height, width) = Random(seed), page.shape
    angle = rng.uniform(-1.5, 1.5) + 180 * upside_down
    turn: Array = cv2.getRotationMatrix2D((width / 2, height / 2), angle, 1)
    turn[:, 2] += [rng.uniform(-10, 10), rng.uniform(-10, 10)]
    return _sensed(cv2.warpAffine(page, turn, (width, height), borderValue=255), rng, blur=0.5)


def photographed(page: Grey, seed: int | str, light: float = 0.9, tilt: float = 0.04) -> Grey:
    """On a dark desk, lit from one side. A corner strays by up to `tilt` of a side."""
    rng, size = Random(seed), np.array(page.shape[::-1])
    corners = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])
    seen = corners + 2 * tilt + [[rng.uniform(-tilt, tilt) for _ in "xy"] for _ in corners]
    view = cv2.getPerspectiveTransform(*((c * size).astype(np.float32) for c in (corners, seen)))
    width, height = np.round(size * (1 + 4 * tilt)).astype(int).tolist()
    photo = cv2.warpPerspective(page, view, (width, height), borderValue=70)
    lamp = np.linspace(light, light * rng.uniform(0.7, 0.9), width, dtype=np.float32)
    return _sensed(photo * lamp, rng, blur=0.9)


def photocopied(page: Grey, seed: int | str) -> Grey:
    """Black and white alone, with thicker lines and specks of toner."""
    rng = Random(seed)
    copy = np.where(_sensed(page, rng, blur=0.9) < 175, 20, 250).astype(np.uint8)
    for _ in range(150):
        speck = (rng.randrange(copy.shape[1]), rng.randrange(copy.shape[0]))
        cv2.circle(copy, speck, rng.choice((0, 1)), 20, cv2.FILLED)
    return copy


def shrunk(page: Grey, scale: float = 0.94) -> Grey:
    """As a printer gives it when told to fit the page."""
    height, width = page.shape
    fit = cv2.getRotationMatrix2D((width / 2, height / 2), 0, scale)
    return np.asarray(cv2.warpAffine(page, fit, (width, height), borderValue=255), np.uint8)


def _sensed(picture: Array, rng: Random, blur: float) -> Grey:
    noise = np.random.default_rng(rng.getrandbits(32)).standard_normal(picture.shape, np.float32)
    return np.asarray(
        np.clip(cv2.GaussianBlur(picture, (0, 0), blur) + 3 * noise, 0, 255), np.uint8
    )
