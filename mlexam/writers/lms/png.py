"""Figures as PNG, because neither system can be relied on to show an SVG."""

import hashlib
import struct
from dataclasses import dataclass
from functools import cache, lru_cache

import typst
from markupsafe import Markup

from mlexam.errors import MlexamError
from mlexam.records.figures import Figure
from mlexam.writers.figures import draw
from mlexam.writers.jinja import environment
from mlexam.writers.markup import excerpt
from mlexam.writers.typst_math import string

_PIXELS_PER_INCH = 180
_SHOWN_PER_INCH = 120  # at which the lettering is as large as a web page's text

_ENV = environment(svg=lambda svg: Markup(string(str(svg))))


@dataclass(frozen=True)
class Image:
    """`name` comes from the content, so it is unique and tells nothing. `width` is as shown."""

    name: str
    data: bytes
    width: int


@lru_cache(maxsize=256)
def image(figure: Figure) -> Image:
    source = _ENV.get_template("lms/figure.typ.jinja").render(drawing=draw(figure))
    try:
        data = typst.compile(
            source.encode(), font_paths=_fonts(), format="png", ppi=_PIXELS_PER_INCH
        )
    except typst.TypstError as error:
        cause = f"{excerpt(figure.alt)}: {error.message}"
        raise MlexamError(f"Cannot draw the figure {cause}.") from None
    assert isinstance(data, bytes)
    (pixels,) = struct.unpack_from(">I", data, 16)
    name = f"figure-{hashlib.sha256(data).hexdigest()[:16]}.png"
    return Image(name, data, pixels * _SHOWN_PER_INCH // _PIXELS_PER_INCH)


@cache
def _fonts() -> typst.Fonts:
    """The figures name Typst's own fonts. The machine's serve for letters that those lack."""
    return typst.Fonts(include_system_fonts=True)
