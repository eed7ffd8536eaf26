"""Put each label where it covers the least ink."""

import math
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import product

from mlexam.writers.figures.frame import Frame, Point

FONT_SIZE = 9.5
_CELL = 2  # the spacing of the lattice on which ink is counted
_HALF_HEIGHT = 4.5
_MAX_HALF_WIDTH = 150
_GRID, _LINE, _EDGE, _SOLID = 0.2, 3, 4, 8  # the cost of covering one cell of each
_BORDER = 200  # cells beyond the frame, which is further than any label reaches
_FURTHER = 5  # than the usual gap, that a label may stand, at a cost of 2 for each point
_MARGIN = 4  # how much further a label should be from a rival than from what it names
_CLARITY = 40  # the cost worth paying for that
# Sides of an anchor in order of preference, as degrees anticlockwise from its right.
SIDES = (45, 135, 315, 225, 90, 0, 180, 270)
ABOVE = (90, 60, 120)


@dataclass(frozen=True)
class Label:
    """Text, and the point at its centre."""

    text: str
    x: float
    y: float


@lru_cache(maxsize=1024)
def text_width(text: str) -> float:
    """An estimate, since the PDF and the HTML use different fonts."""
    return FONT_SIZE * sum(map(_advance, text))


def _advance(char: str) -> float:
    if unicodedata.combining(char):
        return 0
    if unicodedata.east_asian_width(char) == "W":
        return 1
    if char.isupper() or char in "mw=+−<>":
        return 0.78
    return 0.34 if char in " .,:;()fijlrt" else 0.52


class Ink:
    """What has been drawn in a frame so far. A row of cells is the bits of a number.

    Markers and labels are solid, and count as ink too.
    """

    def __init__(self, frame: Frame) -> None:
        self._ink: dict[int, int] = defaultdict(int)
        self._solid: dict[int, int] = defaultdict(int)
        self._grid_columns = _bits(round(tick.at / _CELL) for tick in frame.x_ticks)
        self._grid_rows = _bits(round(tick.at / _CELL) for tick in frame.y_ticks)
        self._inner_columns = _run(1, math.ceil(frame.width / _CELL) - 1)
        self._inner_rows = _run(1, math.ceil(frame.height / _CELL) - 1)

    def add_marker(self, at: Point, radius: float) -> None:
        self._cover(at, 0.8 * radius, 0.8 * radius)

    def add_line(self, points: Sequence[Point]) -> None:
        for x, y in points:  # each covers the cells within one of it
            across, down = x / _CELL, y / _CELL
            columns = _run(math.ceil(across) - 1, math.floor(across) + 2)
            for row in range(math.ceil(down) - 1, math.floor(down) + 2):
                self._ink[row] |= columns

    def label(
        self,
        text: str,
        anchors: Sequence[Point],
        gap: float,
        rivals: Sequence[Point],
        sides: Sequence[int] = SIDES,
    ) -> Label:
        """Place text beside one of the anchors, and if possible well away from the rivals.

        Rivals are what a reader might take it to name. Earlier anchors and sides win a tie.
        """
        half = min(text_width(text) / 2 + 0.5, _MAX_HALF_WIDTH)
        choices = []
        for distance in (gap, gap + _FURTHER):
            for anchor, side in product(anchors, sides):
                centre = _beside(anchor, side, distance, half)
                choices.append(
                    (self._cost_of(centre, half) + 2 * (distance - gap), distance, centre)
                )
            choices.sort(key=lambda choice: choice[0])
            unmistakable = (
                (cost, centre)
                for cost, distance, centre in choices
                if cost <= choices[0][0] + _CLARITY
                and all(_distance(centre, half, rival) > distance + _MARGIN for rival in rivals)
            )
            cost, centre = next(unmistakable, (math.inf, choices[0][2]))
            if cost <= 2 * _FURTHER:  # which nothing further away can beat
                break
        self._cover(centre, half + 2, _HALF_HEIGHT + 1)
        return Label(text, *centre)

    def _cover(self, centre: Point, half_width: float, half_height: float) -> None:
        columns = _lanes(centre[0], half_width)[1]
        for row in _lanes(centre[1], half_height)[0]:
            self._ink[row] |= columns
            self._solid[row] |= columns

    def _cost_of(self, centre: Point, half_width: float) -> float:
        across, columns = _lanes(centre[0], half_width)
        down, rows = _lanes(centre[1], _HALF_HEIGHT)
        cells, ink = len(across) * len(down), 0
        for row in down:
            if inked := self._ink[row] & columns:
                solid = (self._solid[row] & columns).bit_count()
                ink += _SOLID * solid + _LINE * (inked.bit_count() - solid)
        inside = (columns & self._inner_columns).bit_count() * (rows & self._inner_rows).bit_count()
        unruled = (columns & ~self._grid_columns).bit_count() * (
            rows & ~self._grid_rows
        ).bit_count()
        return ink + _EDGE * (cells - inside) + _GRID * (cells - unruled)


def _bits(lanes: Iterable[int]) -> int:
    return sum({_run(lane, lane + 1) for lane in lanes})


@lru_cache(maxsize=4096)
def _run(start: int, stop: int) -> int:
    """The bits of these columns or rows of cells."""
    return (1 << max(stop + _BORDER, 0)) - (1 << max(start + _BORDER, 0))


@lru_cache(maxsize=4096)
def _lanes(middle: float, half: float) -> tuple[range, int]:
    """The columns or rows of cells that a shape covers, and their bits."""
    start, stop = math.ceil((middle - half) / _CELL), math.floor((middle + half) / _CELL) + 1
    return range(start, stop), _run(start, stop)


def _distance(centre: Point, half_width: float, point: Point) -> float:
    """From a label's edge to a point."""
    dx, dy = abs(point[0] - centre[0]) - half_width, abs(point[1] - centre[1]) - _HALF_HEIGHT
    return math.hypot(max(dx, 0), max(dy, 0))


def _beside(anchor: Point, side: int, distance: float, half_width: float) -> Point:
    """The centre of a label whose nearest edge or corner is `distance` from the anchor."""
    dx, dy, reach = _towards(side)
    return (
        anchor[0] + dx * (distance + half_width / reach),
        anchor[1] + dy * (distance + _HALF_HEIGHT / reach),
    )


@cache
def _towards(side: int) -> tuple[float, float, float]:
    dx, dy = math.cos(math.radians(side)), -math.sin(math.radians(side))
    return dx, dy, max(abs(dx), abs(dy))
