"""The project's own handwriting, for sample pages and tests."""

from collections.abc import Iterable
from random import Random

import cv2
import numpy as np

from mlexam.scanner.aligning import Array
from mlexam.scanner.shapes import SHAPES

Strokes = list[Array]  # each is a row of x, y for each point along it

_FINE = 4  # strokes are drawn this much larger, and shrunk to soften their edges


class Pen:
    """One person's hand. The same seed gives the same writing."""

    def __init__(self, seed: int | str) -> None:
        self.rng = Random(seed)
        self.darkness = self.rng.randint(190, 235)
        self._slant = self.rng.uniform(-0.05, 0.18)
        self._shapes = {sign: self.rng.choice(ways[:2]) for sign, ways in SHAPES.items()}

    def line(self, text: str) -> Strokes:
        """Digits are 100 high. A sign that the pen has no shape for becomes a squiggle."""
        strokes, x = [], 0.0
        for sign in text:
            if sign == " ":
                x += 60
                continue
            shape = self._shapes.get(sign)
            glyph = traced(shape, self.rng, wobble=1.8) if shape else self.squiggle(60)
            lean = np.array([[1, 0], [-self._slant, 1]]) * self.rng.uniform(0.95, 1.05)
            glyph = [stroke @ lean for stroke in glyph]
            strokes += moved(glyph, x - bounds(glyph)[0], self.rng.uniform(-3, 3))
            x = bounds(strokes)[2] + self.rng.uniform(20, 32)
        return strokes

    def stacked(self, fraction: str) -> Strokes:
        """A fraction with its numerator over its denominator."""
        above, below = map(self.line, fraction.removeprefix("-").split("/"))
        span = max(bounds(above)[2], bounds(below)[2]) + 30
        strokes = traced(f"0,125 {span / 2},125 {span},125", self.rng, wobble=2)
        for half, y in ((above, 0), (below, 150)):
            strokes += moved(half, (span - bounds(half)[2]) / 2, y)
        return strokes + (moved(self.line("-"), -80, 72) if fraction.startswith("-") else [])

    def squiggle(self, width: float) -> Strokes:
        """Joined-up writing that spells nothing."""
        tops = (self.rng.choice((0, 45, 50, 55)) for _ in range(max(1, round(width / 40))))
        loops = (
            f"{40 * n},100 {40 * n + 28},{y} {40 * n + 16},{y + 8}" for n, y in enumerate(tops)
        )
        return traced(" ".join(loops), self.rng, wobble=4)


def traced(shape: str, rng: Random, wobble: float) -> Strokes:
    """The curves of a shape, with each of its points moved by about `wobble`."""
    curves = [curve.split() for curve in shape.split("|")]
    places = {
        point: [float(value) + rng.gauss(0, wobble) for value in point.split(",")]
        for curve in curves
        for point in curve
    }
    return [_spline(np.array([places[point] for point in curve])) for curve in curves]


def moved(strokes: Strokes, dx: float, dy: float, scale: float = 1) -> Strokes:
    return [stroke * scale + (dx, dy) for stroke in strokes]


def bounds(strokes: Strokes) -> tuple[float, float, float, float]:
    points = np.concatenate(strokes)
    return (*points.min(axis=0), *points.max(axis=0))


def inked(strokes: Iterable[Array], size: tuple[int, int], nib: float) -> Array:
    """How much of each pixel the strokes cover, out of 255, at this width and height."""
    fine = np.zeros((size[1] * _FINE, size[0] * _FINE), np.uint8)
    lines = [np.round(stroke * _FINE).astype(np.int32) for stroke in strokes]
    cv2.polylines(fine, lines, False, 255, max(1, round(nib * _FINE)))
    return cv2.resize(fine, size, interpolation=cv2.INTER_AREA)


def _spline(points: Array) -> Array:
    """The Catmull-Rom curve through the points."""
    padded = np.concatenate([points[:1], points, points[-1:]])[:, None]
    a, b, c, d = padded[:-3], padded[1:-2], padded[2:-1], padded[3:]
    t = np.linspace(0, 1, 7)[:, None]
    curve = b + t / 2 * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a)))
    return np.asarray(curve.reshape(-1, 2))
