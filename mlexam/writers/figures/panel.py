"""Turn a plot into shapes on the page, ready for the SVG template."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

from mlexam.records.figures import Bars, Curve, Marker, Plot, Points, Region, Shade, Stroke
from mlexam.writers.figures.frame import Frame, Point, fit_frame, is_number_line
from mlexam.writers.figures.labels import ABOVE, FONT_SIZE, SIDES, Ink, Label, text_width

MAX_LABELS = 100  # more could not be read, and would be slow to place
_RADII: dict[Marker, float] = {"ring": 7, "star": 5.5, "none": 0}
_RADIUS = 4
_ARROW = 7  # the length of an arrow's head
_LABEL_SPOTS = (0.88, 0.95, 0.78, 0.65, 0.5, 0.35, 0.2, 0.08)  # shares of the way along a curve

Segment = tuple[Point, Point]


@dataclass
class Panel:
    """Paths are SVG path data, and every position is in the frame's coordinates."""

    plot: Plot
    frame: Frame
    is_number_line: bool
    areas: list[tuple[Shade, str]] = field(default_factory=list)
    bars: list[tuple[Shade, str]] = field(default_factory=list)
    lines: list[tuple[Stroke, str]] = field(default_factory=list)
    arrowheads: list[str] = field(default_factory=list)
    markers: list[tuple[Marker, Point]] = field(default_factory=list)
    labels: list[Label] = field(default_factory=list)

    @cached_property
    def tick_width(self) -> float:
        return max((text_width(tick.text) + 3 for tick in self.frame.y_ticks), default=0.0)

    @property
    def y_label_size(self) -> float:
        """A label that is longer than its axis shrinks."""
        room = self.frame.height + 12
        return FONT_SIZE * room / max(room, text_width(self.plot.y.label))

    @cached_property
    def bounds(self) -> tuple[float, float, float, float]:
        """The left, top, width and height of everything drawn."""
        plot, frame, ticks = self.plot, self.frame, self.frame.x_ticks
        centred = [
            *((label.x, label.text) for label in self.labels),
            *((tick.at, tick.text) for tick in ticks),
            (frame.width / 2, plot.title),
            (frame.width / 2, plot.x.label),
        ]
        left = min(x - text_width(text) / 2 - 2 for x, text in centred)
        left = min(left, -self.tick_width - (17 if plot.y.label else 7))
        right = max(frame.width + 7, *(x + text_width(text) / 2 + 2 for x, text in centred))
        top = min([-19 if plot.title else -7, *(label.y - 7 for label in self.labels)])
        bottom = frame.height + 7 + (8 if ticks else 0) + (12 if plot.x.label else 0)
        return left, top, right - left, bottom - top


def lay_out(plot: Plot, room: Point) -> Panel:
    panel = Panel(plot, fit_frame(plot, room), is_number_line(plot))
    named_points: list[tuple[str, Point]] = []
    named_curves: list[tuple[str, list[Segment]]] = []
    for layer in plot.layers:
        match layer:
            case Region():
                panel.areas.append((layer.shade, _polygons(panel.frame, layer.polygons)))
            case Bars():
                panel.bars.append((layer.shade, _polygons(panel.frame, _rectangles(layer))))
            case Curve():
                named_curves.append((layer.label, _add_curve(panel, layer)))
            case Points():
                named_points += _add_points(panel, layer)
    if named_points or any(text for text, _ in named_curves):
        _add_labels(panel, named_points[:MAX_LABELS], named_curves)
    return panel


def _add_labels(
    panel: Panel, points: list[tuple[str, Point]], curves: list[tuple[str, list[Segment]]]
) -> None:
    ink = Ink(panel.frame)
    trails = [(text, [p for one in segments for p in _along(*one)]) for text, segments in curves]
    for _, trail in trails:
        ink.add_line(trail)
    for marker, point in panel.markers:
        ink.add_marker(point, _RADII.get(marker, _RADIUS))
    _label_points(panel, ink, points)
    _label_curves(panel, ink, trails)


def _add_points(panel: Panel, points: Points) -> list[tuple[str, Point]]:
    """Draw the markers that are in view, and return those that have a label."""
    placed = [panel.frame.place(point) for point in points.at]
    for point in filter(panel.frame.contains, placed):
        if points.marker != "none":
            panel.markers.append((points.marker, point))
    named = zip(points.labels, placed, strict=False)
    return [(text, point) for text, point in named if text and panel.frame.contains(point)]


def _add_curve(panel: Panel, curve: Curve) -> list[Segment]:
    """Draw the part of a curve that is in view, and return that."""
    placed = map(panel.frame.place, curve.through)
    clipped = (panel.frame.clip(start, end) for start, end in pairwise(placed) if start != end)
    in_view = [segment for segment in clipped if segment]
    segments = [*in_view]
    if curve.arrow and segments:
        start, tip = segments[-1]
        head, neck = arrowhead(start, tip)
        panel.arrowheads.append(path(head) + "Z")
        segments[-1] = start, neck
    runs: list[list[Point]] = []
    for start, end in segments:
        if not runs or math.dist(runs[-1][-1], start) > 0.01:
            runs.append([start])
        runs[-1].append(end)
    if runs:
        panel.lines.append((curve.stroke, "".join(map(path, runs))))
    return in_view


def _label_points(panel: Panel, ink: Ink, named: list[tuple[str, Point]]) -> None:
    radii: dict[Point, float] = {}
    for marker, point in panel.markers:
        radii[point] = max(radii.get(point, 0), _RADII.get(marker, _RADIUS))
    sides = ABOVE if panel.is_number_line else SIDES
    for text, at in named:
        rivals = [point for point in radii if point != at]
        panel.labels.append(ink.label(text, [at], radii.get(at, 0) + 1.5, rivals, sides))


def _label_curves(panel: Panel, ink: Ink, named: list[tuple[str, list[Point]]]) -> None:
    markers = [point for _, point in panel.markers]
    for text, trail in [(text, trail) for text, trail in named if text and trail][:MAX_LABELS]:
        spots = [trail[int(share * len(trail))] for share in _LABEL_SPOTS]
        others = [point for _, other in named if other is not trail for point in other]
        panel.labels.append(ink.label(text, spots, 3, markers + others))


def _along(start: Point, end: Point) -> list[Point]:
    """Points closely spaced along a segment."""
    count = math.ceil(math.dist(start, end) / 2) or 1
    dx, dy = (end[0] - start[0]) / count, (end[1] - start[1]) / count
    return [(start[0] + i * dx, start[1] + i * dy) for i in range(count)]


def arrowhead(start: Point, tip: Point) -> tuple[list[Point], Point]:
    """An arrow's head, and the point inside it where the shaft should stop."""
    angle = math.atan2(tip[1] - start[1], tip[0] - start[0])

    def behind(length: float, turn: float) -> Point:
        return tip[0] - length * math.cos(angle + turn), tip[1] - length * math.sin(angle + turn)

    neck = behind(min(_ARROW / 2, math.dist(start, tip)), 0)
    return [tip, behind(_ARROW, 0.38), behind(_ARROW, -0.38)], neck


def _rectangles(bars: Bars) -> list[list[Point]]:
    return [
        [(left, 0), (right, 0), (right, height), (left, height)]
        for (left, right), height in zip(pairwise(bars.edges), bars.heights, strict=False)
    ]


def _polygons(frame: Frame, polygons: Iterable[Sequence[Point]]) -> str:
    """Polygons as one path, all wound the same way so that none cuts a hole in another."""
    paths = []
    for polygon in filter(None, polygons):
        corners = [frame.place(point) for point in polygon]
        area = sum(x0 * y1 - x1 * y0 for (x0, y0), (x1, y1) in pairwise([*corners, corners[0]]))
        paths.append(path(corners if area > 0 else corners[::-1]) + "Z")
    return "".join(paths)


def path(points: Iterable[Point]) -> str:
    return "M" + "L".join(f"{x:.2f} {y:.2f}" for x, y in points)
