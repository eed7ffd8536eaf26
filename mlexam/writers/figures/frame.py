"""A plot's axes: their ticks, and where on the page a data point falls."""

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache

from msgspec.structs import replace

from mlexam.records.figures import Axis, Curve, Plot, Points

Point = tuple[float, float]

_MAX_TICKS = 40
_NUMBER_LINE_HEIGHT = 26
_MIN_SIDE = 20
_SQUARE = 13  # the smallest square of an equal plot's grid
_FAR = 1e7  # renderers misdraw shapes that reach much further off the page


@dataclass(frozen=True)
class Tick:
    at: float
    text: str
    is_ruled: bool = True


@dataclass(frozen=True)
class Frame:
    """The data area. Its origin is the top left corner, and y runs down the page."""

    x: Axis
    y: Axis
    width: float
    height: float

    def place(self, point: Point) -> Point:
        x, y = _share(self.x, point[0]) * self.width, (1 - _share(self.y, point[1])) * self.height
        return min(max(x, -_FAR), _FAR), min(max(y, -_FAR), _FAR)

    def contains(self, point: Point) -> bool:
        return -0.5 <= point[0] <= self.width + 0.5 and -0.5 <= point[1] <= self.height + 0.5

    @cached_property
    def x_ticks(self) -> list[Tick]:
        ticks = _ticks(self.x, self.width, gap=24)
        widest = max((len(tick.text) for tick in ticks), default=0)
        return ticks if self.x.names else _thinned(ticks, room=5 * widest + 4)

    @cached_property
    def y_ticks(self) -> list[Tick]:
        ticks = _thinned(_ticks(self.y, self.height, gap=19), room=10)
        return [Tick(self.height - tick.at, tick.text, tick.is_ruled) for tick in ticks]

    def clip(self, start: Point, end: Point) -> tuple[Point, Point] | None:
        """The part of a segment that lies in the frame, by Liang and Barsky's method."""
        (x, y), dx, dy = start, end[0] - start[0], end[1] - start[1]
        enter, leave = 0.0, 1.0
        for speed, room in (-dx, x), (dx, self.width - x), (-dy, y), (dy, self.height - y):
            if speed < 0:
                enter = max(enter, room / speed)
            elif speed > 0:
                leave = min(leave, room / speed)
            elif room < -0.01:
                return None
        if enter >= leave:
            return None
        return (x + enter * dx, y + enter * dy), (x + leave * dx, y + leave * dy)


_frame = lru_cache(maxsize=256)(Frame)  # a class shares a few, whose ticks are then kept


def fit_frame(plot: Plot, room: Point) -> Frame:
    """The largest frame for a plot within the room given."""
    x, y = _widened(plot.x), _widened(plot.y)
    width, height = room
    if is_number_line(plot):
        level = min(_heights(plot), default=0.0)
        return _frame(x, Axis(level, level + 1, step=0), width, _NUMBER_LINE_HEIGHT)
    if not plot.equal:
        return _frame(x, y, width, min(height, 0.7 * width + 25))
    across, up = abs(x.high - x.low), abs(y.high - y.low)
    scale = min(width / across, height / up)
    width, height = max(across * scale, _MIN_SIDE), max(up * scale, _MIN_SIDE)
    # The grid is square, and has unit spacing where it can, so that coordinates can be read off.
    step = max(round_step(_SQUARE / scale), 1 if max(across, up) >= 3 else 0)
    x, y = (replace(axis, step=step) if axis.step is None else axis for axis in (x, y))
    return _frame(_filling(x, scale), _filling(y, scale), width, height)


def is_number_line(plot: Plot) -> bool:
    is_flat = all(isinstance(layer, Points | Curve) for layer in plot.layers)
    return plot.y.step == 0 and not plot.y.label and is_flat and len(_heights(plot)) <= 1


def _heights(plot: Plot) -> set[float]:
    marked = [layer.at for layer in plot.layers if isinstance(layer, Points)]
    joined = [layer.through for layer in plot.layers if isinstance(layer, Curve)]
    return {y for points in marked + joined for _, y in points}


def _share(axis: Axis, value: float) -> float:
    return (value - axis.low) / (axis.high - axis.low)


def _widened(axis: Axis) -> Axis:
    """An axis with no length gets some, around its one value."""
    if abs(axis.high - axis.low) > 1e-12 * max(abs(axis.low), 1e-6):
        return axis
    margin = max(1, abs(axis.low) / 10)
    return replace(axis, low=axis.low - margin, high=axis.low + margin)


def _filling(axis: Axis, scale: float) -> Axis:
    """An axis too short to see at this scale is extended, so that the scale stays true."""
    if abs(axis.high - axis.low) * scale >= _MIN_SIDE:
        return axis
    middle, half = (axis.low + axis.high) / 2, _MIN_SIDE / scale / 2
    return replace(axis, low=middle - half, high=middle + half)


def _ticks(axis: Axis, length: float, gap: float) -> list[Tick]:
    if axis.names:
        named = enumerate(axis.names, 1)
        return [Tick(_share(axis, k) * length, name, is_ruled=False) for k, name in named]
    if axis.step == 0:
        return []
    low, high = sorted((axis.low, axis.high))
    step = abs(axis.step or 0)
    if step * _MAX_TICKS < high - low:
        step = round_step((high - low) * min(gap / length, 0.5))
    multiples = range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)
    return [Tick(_share(axis, k * step) * length, _numeral(k * step)) for k in multiples]


def round_step(least: float) -> float:
    """The smallest of 1, 2 and 5 times a power of ten that is at least `least`.

    >>> round_step(0.13), round_step(30)
    (0.2, 50.0)
    """
    power = 10.0 ** math.floor(math.log10(least))
    return next(digit * power for digit in (1, 2, 5, 10) if digit * power >= least * (1 - 1e-9))


def _numeral(value: float) -> str:
    return f"{value:.8g}".replace("-", "−")


def _thinned(ticks: list[Tick], room: float) -> list[Tick]:
    """Keep every grid line, but only as many numbers as have room, counting from zero."""
    if len(ticks) < 2:
        return ticks
    stride = math.ceil(room / abs(ticks[1].at - ticks[0].at))
    zero = next((i for i, tick in enumerate(ticks) if tick.text == "0"), 0)
    return [tick if (i - zero) % stride == 0 else Tick(tick.at, "") for i, tick in enumerate(ticks)]
