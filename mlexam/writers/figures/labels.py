"""Put each label where it covers the least ink."""

import math
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product, repeat

from mlexam.writers.figures.frame import Frame, Point

FONT_SIZE = 9.5
_CELL = 2  # the spacing of the lattice on which ink is counted
_HALF_HEIGHT = 4.5
_MAX_HALF_WIDTH = 150
_GRID, _LINE, _EDGE, _MARKER, _LABEL = 0.2, 3, 4, 8, 8  # the cost of covering one cell of each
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
    """What has been drawn in a frame so far."""

    def __init__(self, frame: Frame) -> None:
        self._frame = frame
        self._cost: dict[tuple[int, int], int] = {}
        self._grid_columns = {round(tick.at / _CELL) for tick in frame.x_ticks()}
        self._grid_rows = {round(tick.at / _CELL) for tick in frame.y_ticks()}

    def add_marker(self, at: Point, radius: float) -> None:
        self._cover(at, 0.8 * radius, 0.8 * radius, _MARKER)

    def add_line(self, points: Sequence[Point]) -> None:
        for point in points:
            self._cover(point, _CELL, _CELL, _LINE)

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
        for distance, anchor, side in product((gap, gap + 5), anchors, sides):
            centre = _beside(anchor, side, distance, half)
            covered = self._cost_of(centre, half)
            choices.append((covered + 2 * (distance - gap), distance, centre))
        choices.sort(key=lambda choice: choice[0])
        least, _, cheapest = choices[0]
        unmistakable = (
            centre
            for cost, distance, centre in choices
            if cost <= least + _CLARITY
            and all(_distance(centre, half, rival) > distance + _MARGIN for rival in rivals)
        )
        centre = next(unmistakable, cheapest)
        self._cover(centre, half + 2, _HALF_HEIGHT + 1, _LABEL)
        return Label(text, *centre)

    def _cover(self, centre: Point, half_width: float, half_height: float, cost: int) -> None:
        for cell in product(_span(centre[0], half_width), _span(centre[1], half_height)):
            if self._cost.get(cell, 0) < cost:
                self._cost[cell] = cost

    def _cost_of(self, centre: Point, half_width: float) -> float:
        columns, rows = _span(centre[0], half_width), _span(centre[1], _HALF_HEIGHT)
        cells = len(columns) * len(rows)
        inside = _inside(columns, self._frame.width) * _inside(rows, self._frame.height)
        unruled = len({*columns} - self._grid_columns) * len({*rows} - self._grid_rows)
        ink = sum(map(self._cost.get, product(columns, rows), repeat(0)))
        return ink + _EDGE * (cells - inside) + _GRID * (cells - unruled)


def _inside(lanes: range, size: float) -> int:
    """How many of these columns or rows of cells are within the frame."""
    return len(range(max(lanes.start, 1), min(lanes.stop, math.ceil(size / _CELL) - 1)))


def _distance(centre: Point, half_width: float, point: Point) -> float:
    """From a label's edge to a point."""
    dx, dy = abs(point[0] - centre[0]) - half_width, abs(point[1] - centre[1]) - _HALF_HEIGHT
    return math.hypot(max(dx, 0), max(dy, 0))


def _beside(anchor: Point, side: int, distance: float, half_width: float) -> Point:
    """The centre of a label whose nearest edge or corner is `distance` from the anchor."""
    dx, dy = math.cos(math.radians(side)), -math.sin(math.radians(side))
    reach = max(abs(dx), abs(dy))
    return (
        anchor[0] + dx * (distance + half_width / reach),
        anchor[1] + dy * (distance + _HALF_HEIGHT / reach),
    )


def _span(middle: float, half: float) -> range:
    return range(math.ceil((middle - half) / _CELL), math.floor((middle + half) / _CELL) + 1)
