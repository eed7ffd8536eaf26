"""Figures as data, in the coordinates of their own axes. Their text is plain Unicode, not LaTeX."""

from typing import Annotated, Literal

from msgspec import Meta

from mlexam.records.base import Record

Coordinate = Annotated[float, Meta(ge=-1e12, le=1e12)]
XY = tuple[Coordinate, Coordinate]

# Shapes, dashes and shades tell series apart, so that a figure survives a greyscale printer.
Marker = Literal["dot", "circle", "square", "triangle", "diamond", "cross", "star", "ring", "none"]
Stroke = Literal["solid", "dashed", "dotted", "dashdot", "thin"]
Shade = Literal["light", "medium", "dark"]


class Points(Record, frozen=True, tag="points"):
    """Markers, each with an optional label. A `ring` circles a marker of another series."""

    at: tuple[XY, ...]
    marker: Marker = "dot"
    labels: tuple[str, ...] = ()
    legend: str = ""


class Curve(Record, frozen=True, tag="curve"):
    """A line through points, clipped to the axes. `label` is printed beside it."""

    through: tuple[XY, ...]
    stroke: Stroke = "solid"
    arrow: bool = False
    label: str = ""
    legend: str = ""


class Region(Record, frozen=True, tag="region"):
    """Polygons filled as one area, with no seam where two of them touch."""

    polygons: tuple[tuple[XY, ...], ...]
    shade: Shade = "light"
    legend: str = ""


class Bars(Record, frozen=True, tag="bars"):
    """Adjacent bars: `edges` has one more entry than `heights`."""

    edges: tuple[Coordinate, ...]
    heights: tuple[Coordinate, ...]
    shade: Shade = "medium"
    legend: str = ""


Layer = Points | Curve | Region | Bars


class Axis(Record, frozen=True):
    """`step` is the distance between ticks: None picks round ones, and 0 prints none."""

    low: Coordinate
    high: Coordinate
    label: str = ""
    step: Coordinate | None = None


class Plot(Record, frozen=True):
    """One pair of axes. `equal` gives both the same scale, so distances and angles are true."""

    x: Axis
    y: Axis
    layers: tuple[Layer, ...]
    equal: bool = False
    title: str = ""


class Figure(Record, frozen=True, tag="figure"):
    """One plot, or up to six panels. `alt` says in words what a sighted reader can see."""

    plots: Annotated[tuple[Plot, ...], Meta(min_length=1, max_length=6)]
    alt: str
