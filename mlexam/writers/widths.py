"""Widths, in em, that a formula, some words or a column of a table is sure not to exceed.

To measure something, Typst lays it out twice more. These bounds are loose, and are still enough to
show that most things fit a line.
"""

from collections.abc import Iterable
from functools import lru_cache
from itertools import zip_longest
from math import inf
from string import digits
from xml.etree.ElementTree import Element

from mlexam.records.blocks import Table
from mlexam.writers.markup import Formula, spans
from mlexam.writers.mathml import is_blank, shape
from mlexam.writers.operators import INVISIBLE, em, stretches

_CHARACTERS = {
    char: width
    for width, chars in {
        1.1: "MWm%" + "".join(map(chr, range(ord("Α"), ord("ω") + 1))),
        0.93: "DHKNX",
        0.81: "ABCEFGIJLOPQRSTUVYZ",
        0.8: "w+−=<>≈≤≥×⊤∂?",
        0.62: "abdfghknopquvxy",
        0.52: digits + "cejrstz()[]{}-/‖′",
        0.35: "il .,:;'|⋅∣\xa0",
        0.0: INVISIBLE,
    }.items()
    for char in chars
}
_ANY_OTHER = 2.5
_BOLD = 1.25
_STRETCHED = 0.6  # how much wider a tall bracket is
_CELL_INSET = 1.4
_MOST_ROWS = 10  # of a table that is surely short enough to keep on one page
# What an element adds to the width of its content.
_EXTRA = {"mfrac": 0.4, "msqrt": 1.2, "mroot": 1.5, "menclose": 0.7, "mpadded": inf}


def formula_width(formula: Formula) -> float:
    return shape_width(shape(formula)[0])


@lru_cache(maxsize=4096)
def shape_width(math: Element) -> float:
    return _row(math)


def column_widths(table: Table) -> list[float] | None:
    """None for a table that may be tall, or has no bound. That has to be measured."""
    rows = (table.header, *table.rows)
    columns = zip_longest(*rows, fillvalue="")
    widths = [max(map(markup_width, column)) + _CELL_INSET for column in columns]
    return widths if len(rows) <= _MOST_ROWS and sum(widths) < inf else None


@lru_cache(maxsize=4096)
def markup_width(markup: str) -> float:
    """Infinite if it may take more than one line."""
    if "$$" in markup or r"\begin" in markup:
        return inf
    return sum(
        formula_width(span) if isinstance(span, Formula) else text_width(span.text, span.bold)
        for span in spans(markup)
    )


def text_width(text: str | None, bold: bool = False) -> float:
    return sum([_CHARACTERS.get(char, _ANY_OTHER) for char in text or ""]) * (_BOLD if bold else 1)


def _row(elements: Iterable[Element]) -> float:
    return sum(map(_element, elements))


def _element(element: Element) -> float:
    if element.tag == "mfrac":
        inside = max(map(_element, element))
    elif element.tag == "mtable":
        columns = zip_longest(*(map(_element, row) for row in element), fillvalue=0.0)
        inside = sum(max(column) + 2 for column in columns)
    elif is_blank(element):
        inside = _CHARACTERS["0"] * len(element.text or "")
    elif element.tag == "mtext":
        inside = inf if len(element) else text_width(element.text)  # it may be in another font
    elif element.tag in ("msubsup", "munderover"):
        inside = _element(element[0]) + max(map(_element, element[1:]))
    else:
        inside = text_width(element.text) + _row(element)
    spaces = sum(max(em(element.get(name, "0")), 0) for name in ("lspace", "rspace", "width"))
    is_tall = stretches(element) or "minsize" in element.attrib
    return inside + spaces + _STRETCHED * is_tall + _EXTRA.get(element.tag, 0)
