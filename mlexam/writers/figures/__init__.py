"""Figures as SVG, the same for the PDF and the HTML. Lengths are in points."""

import unicodedata
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby

from markupsafe import Markup

from mlexam.records.blocks import Image, Picture
from mlexam.records.figures import Layer
from mlexam.writers.figures import diagram, images
from mlexam.writers.figures.frame import is_number_line
from mlexam.writers.figures.labels import text_width
from mlexam.writers.figures.panel import lay_out
from mlexam.writers.jinja import environment
from mlexam.writers.markup import one_line

# For each number of panels: how many go in a row, and the most room for each one's data.
_GRIDS = {
    1: (1, (215, 175)),
    2: (2, (175, 140)),
    3: (3, (115, 105)),
    4: (2, (160, 110)),
    5: (3, (115, 105)),
    6: (3, (115, 105)),
}
_OPTION_ROOMS = {2: (150, 95), 3: (100, 85)}
_SKETCH_ROOM = (330, 215)
_LEGEND_WIDTH = 260
_LEGEND_LINE = 13
_SWATCH = 24
_SHIFTS = {"<sub>": 2.0, "<super>": -3.5}
_TSPAN = Markup('<tspan dy="{}" font-size="{}">{}</tspan>')


@dataclass(frozen=True)
class Drawing:
    """Panels are separate images, so that a narrow screen can stack them.

    `width` is that of the widest, or of the legend.
    """

    panels: list[Markup]
    columns: int
    legend: Markup | None
    width: float


@lru_cache(maxsize=64)  # the paper, the worksheet and both solutions show the same figures
def draw(figure: Picture, among: int = 0, to_draw_on: bool = False) -> Drawing:
    """`among` is how many share a row of options."""
    if isinstance(figure, Image):
        width, _ = images.size(figure, among, to_draw_on)
        return Drawing([images.svg(figure, among, to_draw_on)], 1, None, width)
    columns, room = _GRIDS[figure.panels]
    if among in _OPTION_ROOMS:
        room = _OPTION_ROOMS[among]
    elif not figure.diagrams and all(map(is_number_line, figure.plots)):
        columns, room = 1, (320, 0)
    elif to_draw_on and figure.panels == 1:
        room = _SKETCH_ROOM
    plots = [lay_out(plot, room) for plot in figure.plots]
    sketches = [diagram.lay_out(one) for one in figure.diagrams]
    panels = [*(_svg("panel", one) for one in plots), *(_svg("sketch", one) for one in sketches)]
    layers = [layer for plot in figure.plots for layer in plot.layers if layer.legend]
    legend, width = _legend(layers) if layers else (None, 0.0)
    widths = [one.bounds[2] for one in plots] + [one.bounds[2] for one in sketches]
    return Drawing(panels, columns, legend, max(width, *widths))


def _legend(layers: list[Layer]) -> tuple[Markup, float]:
    """One entry for each name, in lines from left to right, and its width."""
    entries = []
    x = y = width = 0.0
    for name, layer in {layer.legend: layer for layer in layers}.items():
        length = _SWATCH + text_width(name) + 8
        if x and x + length > _LEGEND_WIDTH:
            x, y = 0, y + _LEGEND_LINE
        entries.append((x, y + _LEGEND_LINE / 2, layer))
        x += length
        width = max(width, x)
    return _svg("legend", entries, width, y + _LEGEND_LINE), width


def _svg(macro: str, *values: object) -> Markup:
    return Markup(getattr(_ENV.get_template("figure.svg.jinja").module, macro)(*values))


@lru_cache(maxsize=1024)
def _lettering(text: str) -> Markup:
    """Set sub- and superscripts as shifted ordinary characters: the fonts' own are too small."""
    pieces = []
    height = 0.0
    for shift, chars in groupby(one_line(text), key=_shift):
        run = "".join(chars)
        if shift:
            run = unicodedata.normalize("NFKC", run)
        size = "75%" if shift else "100%"
        pieces.append(_TSPAN.format(shift - height, size, run))
        height = shift
    return Markup().join(pieces)


def _shift(char: str) -> float:
    return _SHIFTS.get(unicodedata.decomposition(char).partition(" ")[0], 0.0)


def _tidy(value: object) -> object:
    return _to_two_places(value) if isinstance(value, float) else value


@lru_cache(maxsize=4096)
def _to_two_places(value: float) -> Markup:
    return Markup(f"{value + 0.0:.2f}".rstrip("0").rstrip("."))  # -0.0 has 0.0's place in the cache


_ENV = environment(
    finalize=_tidy, lettering=_lettering, kind=lambda layer: type(layer).__name__.lower()
)
