"""Figures from exact values. Their text is plain Unicode, such as x₁, and not LaTeX."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence

from mlexam.authoring.kinds import letters
from mlexam.errors import FamilyError
from mlexam.records.figures import (
    XY,
    Axis,
    Bars,
    Curve,
    Diagram,
    Figure,
    Layer,
    Marker,
    Plot,
    Points,
    Region,
    Shade,
    Stroke,
)
from mlexam.solvers.exact import Scalar, Vector, exact, vector

CLASS_MARKERS: tuple[Marker, ...] = ("dot", "triangle", "square", "diamond")

Layers = Layer | Sequence[Layer]
Legends = Sequence[str] | Mapping[int, str]


def figure(alt: str, *panels: Plot | Diagram) -> Figure:
    """One plot or diagram, or several. `alt` must give away no more than they do."""
    diagrams = tuple(panel for panel in panels if isinstance(panel, Diagram))
    return Figure(tuple(panel for panel in panels if isinstance(panel, Plot)), alt, diagrams)


def plane(*layers: Layers, x: str = "x₁", y: str = "x₂", title: str = "") -> Plot:
    """Equal axes that leave a margin round the markers and arrows. Other layers are clipped."""
    flat = _flat(layers)
    if not (marked := [p for layer in flat for p in _marked(layer)]):
        raise FamilyError("plots.plane fits its axes to points, and has none. Use plots.axes")
    ends = [(min(values), max(values)) for values in zip(*marked, strict=True)]
    span = max(high - low for low, high in ends)
    if 0 < span < 2 and any(value % 1 for point in marked for value in point):
        # Whole units would crowd these points into a corner.
        ends = [(_float(low - span / 6), _float(high + span / 6)) for low, high in ends]
    else:
        ends = [(math.floor(low - 0.5), math.ceil(high + 0.5)) for low, high in ends]
    across, up = (Axis(*pair, name) for pair, name in zip(ends, (x, y), strict=True))
    return Plot(across, up, flat, equal=True, title=title)


def axes(x: Axis, y: Axis, *layers: Layers, equal: bool = False, title: str = "") -> Plot:
    """A plot with the ranges given."""
    return Plot(x, y, _flat(layers), equal, title)


def axis(low: Scalar, high: Scalar, label: str = "", step: Scalar | None = None) -> Axis:
    """A step of 0 prints no ticks, and None picks round ones."""
    return Axis(_float(low), _float(high), label, None if step is None else _float(step))


def named_axis(names: Sequence[str], label: str = "") -> Axis:
    """An axis with these names at 1, 2, 3 and so on, as under a dendrogram or box plots."""
    return Axis(0.4, len(names) + 0.6, label, names=tuple(names))


def scatter(
    points: Iterable[Vector], marker: Marker = "dot", names: Iterable[str] = (), legend: str = ""
) -> Points:
    return Points(_coordinates(points), marker, tuple(names), legend)


def by_class(
    points: Sequence[Vector], y: Sequence[int], legends: Legends, names: Sequence[str] = ()
) -> list[Points]:
    """A series for each class, with its own marker. `y` holds indices or keys of `legends`."""
    named = dict(legends) if isinstance(legends, Mapping) else dict(enumerate(legends))
    drawn = list(named)[: len(CLASS_MARKERS)]
    for stray in sorted(set(y) - set(drawn)):
        raise FamilyError(f"the class {stray} would not be drawn: only {drawn} have a marker")
    groups = [[i for i, label in enumerate(y) if label == c] for c in named]
    return [
        scatter((points[i] for i in group), marker, (names[i] for i in group if names), legend)
        for group, marker, legend in zip(groups, CLASS_MARKERS, named.values(), strict=False)
    ]


def lettered(points: Sequence[Vector]) -> Points:
    return scatter(points, names=letters(points))


def lettered_by_class(points: Sequence[Vector], y: Sequence[int], legends: Legends) -> list[Points]:
    return by_class(points, y, legends, letters(points))


def rings(points: Sequence[Vector], ringed: Iterable[int], legend: str) -> list[Points]:
    """A layer that rings some of the points, or no layer if there are none."""
    chosen = [points[i] for i in sorted(ringed)]
    return [scatter(chosen, "ring", legend=legend)] if chosen else []


def path(
    points: Iterable[Vector], stroke: Stroke = "solid", label: str = "", legend: str = ""
) -> Curve:
    return Curve(_coordinates(points), stroke, label=label, legend=legend)


def arrow(start: Vector, end: Vector, stroke: Stroke = "solid", label: str = "") -> Curve:
    return Curve(_coordinates([start, end]), stroke, arrow=True, label=label)


def line(
    w: Vector, b: Scalar, stroke: Stroke = "solid", label: str = "", legend: str = ""
) -> Curve:
    """The line w.x + b = 0, long enough to cross any exam-sized plot."""
    w1, w2 = (float(entry) for entry in vector(w))
    length = math.hypot(w1, w2)
    offset, reach = -float(exact(b)) / length**2, 100 / length
    ends = [(offset * w1 - t * w2, offset * w2 + t * w1) for t in (-reach, reach)]
    return path(ends, stroke, label, legend)


def graph(
    f: Callable[[float], float],
    low: float,
    high: float,
    stroke: Stroke = "solid",
    label: str = "",
    legend: str = "",
) -> Curve:
    """The graph of a smooth function."""
    xs = (low + (high - low) * i / 100 for i in range(101))
    return path(((x, f(x)) for x in xs), stroke, label, legend)


def region(
    polygons: Iterable[Iterable[Vector]], shade: Shade = "light", legend: str = ""
) -> Region:
    return Region(tuple(map(_coordinates, polygons)), shade, legend)


def bars(edges: Vector, heights: Vector, shade: Shade = "medium", legend: str = "") -> Bars:
    return Bars(tuple(map(_float, edges)), tuple(map(_float, heights)), shade, legend)


def _flat(layers: Sequence[Layers]) -> tuple[Layer, ...]:
    return tuple(x for item in layers for x in (item if isinstance(item, Sequence) else [item]))


def _marked(layer: Layer) -> tuple[XY, ...]:
    if isinstance(layer, Points):
        return layer.at
    return layer.through if isinstance(layer, Curve) and layer.arrow else ()


def _coordinates(points: Iterable[Vector]) -> tuple[XY, ...]:
    return tuple((_float(x), _float(y)) for x, y in points)


def _float(value: Scalar) -> float:
    """Rounded, so that a last bit that differs between machines does not reach the key file."""
    return round(float(value if isinstance(value, (int, float)) else exact(value)), 4) + 0.0
