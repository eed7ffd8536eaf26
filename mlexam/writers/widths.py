"""Widths, in em, that a formula or a table is sure not to exceed.

To measure something, Typst lays it out twice more. These bounds are loose, and are still enough to
show that most things fit a line.
"""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import zip_longest
from math import inf
from xml.etree.ElementTree import Element

from mlexam.records.blocks import Table
from mlexam.writers.markup import Formula, spans
from mlexam.writers.mathml import parse
from mlexam.writers.operators import em

_NOT_NARROW = re.compile(r"[^ -\"'-),-;a-ln-vx-z]")
_UNUSUAL = re.compile(r"[^ -ω−⋅≈≤≥‖⊤∂′\u2061]")
_CELL_INSET = 1.4
_MOST_ROWS = 10  # of a table that is surely short enough to keep on one page
# What an element adds to the width of its content.
_EXTRA = {"mo": 0.35, "mfrac": 0.4, "msqrt": 1.2, "mroot": 1.5, "menclose": 0.7, "mpadded": inf}


@lru_cache(maxsize=4096)
def formula_width(formula: Formula) -> float:
    return _row(parse(formula))


def table_width(table: Table) -> float:
    """Infinite for a table that may be tall, which has to be measured in any case."""
    rows = (table.header, *table.rows)
    cells = (cell for row in rows for cell in row)
    if len(rows) > _MOST_ROWS or any("$$" in cell or r"\begin" in cell for cell in cells):
        return inf
    return sum(max(map(_cell, column)) + _CELL_INSET for column in zip_longest(*rows, fillvalue=""))


@lru_cache(maxsize=4096)
def _cell(markup: str) -> float:
    return sum(
        formula_width(span) if isinstance(span, Formula) else _text(span.text)
        for span in spans(markup)
    )


def _text(text: str) -> float:
    """Digits and most small letters are narrow, even in bold. An unusual character may be long."""
    return 0.65 * len(text) + 0.6 * len(_NOT_NARROW.findall(text)) + 2 * len(_UNUSUAL.findall(text))


def _row(elements: Iterable[Element]) -> float:
    return sum(map(_element, elements))


def _element(element: Element) -> float:
    if element.tag == "mfrac":
        inside = max(map(_element, element))
    elif element.tag == "mtable":
        columns = zip_longest(*(map(_element, row) for row in element), fillvalue=0.0)
        inside = sum(max(column) + 2 for column in columns)
    else:
        inside = _text(element.text or "") + _row(element)
    spaces = sum(max(em(element.get(name, "0")), 0) for name in ("lspace", "rspace", "width"))
    return inside + spaces + _text(element.tail or "") + _EXTRA.get(element.tag, 0)
