"""A short cut past the grammar for bare numbers, which nearly every key and most answers are."""

import re
from functools import lru_cache
from typing import NamedTuple

from mlexam.answers.numerals import numeral
from mlexam.answers.plain import plain
from mlexam.answers.quantities import Quantity, quantity
from mlexam.answers.tree import Binary, Negative, Node
from mlexam.answers.typeset import latex

_NUMBER = r"-?[0-9]{1,60}(?:/[1-9][0-9]{0,59}|(?:\.[0-9]{1,60})?(?:e[-+]?[0-9]{1,2})?)"
_LIST = rf"\[{_NUMBER}(?:, {_NUMBER})+\]"

is_number = re.compile(_NUMBER).fullmatch
_is_list = re.compile(_LIST).fullmatch
_is_table = re.compile(rf"\[{_LIST}(?:, {_LIST})+\]").fullmatch


class Entry(NamedTuple):
    """One number of an answer, with how it is written back."""

    quantity: Quantity
    text: str
    latex: str


def entry(value: Quantity) -> Entry:
    return Entry(value, plain(value.node), latex(value.node))


def tree(text: str) -> Node:
    """Of a text for which `is_number` holds."""
    top, _, bottom = text.removeprefix("-").partition("/")
    node = numeral(top, whole=False)
    node = Binary("/", node, numeral(bottom, whole=False)) if bottom else node
    return Negative(node) if text.startswith("-") else node


@lru_cache(maxsize=8192)
def number(text: str) -> Entry:
    """Of a text for which `is_number` holds."""
    return entry(quantity(tree(text)))


def array(text: str, *, vector: bool) -> list[list[Entry]] | None:
    """The rows of a vector written as [1, 2], or of a matrix written as [[1, 2], [3, 4]]."""
    if vector:
        return [[number(each)] for each in text[1:-1].split(", ")] if _is_list(text) else None
    if not _is_table(text):
        return None
    rows = [list(map(number, row.split(", "))) for row in text[2:-2].split("], [")]
    return rows if len(set(map(len, rows))) == 1 else None
