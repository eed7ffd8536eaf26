"""What the cells of one row of a marking sheet say that a written answer earned."""

import re
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from mlexam.classroom.marking_sheets import SheetRow
from mlexam.classroom.overrides import as_meant
from mlexam.grader.answer_files.entries import quote
from mlexam.records.marks import format_points

WITHDRAWN = "?"
MAX_COMMENT = 2000
TICKS = ("x", "y", "yes", "✓", "✔", "☑", "✅", "√", "true")
NOTHING = ("n", "no")
UNTOUCHED = ("", "false")  # a tick box that nobody has looked at says FALSE

_NUMBER = re.compile(r"(?=.*[\d½])(\d{0,6}(?:\.\d{0,15})?) ?(½?)")


class BadCell(Exception):
    pass


class Award(NamedTuple):
    """`lines` is empty where only a total was given. So are `shares`, unless it implies them."""

    score: Fraction
    lines: tuple[Fraction, ...]
    shares: tuple[Fraction, ...]


def is_blank(row: SheetRow) -> bool:
    return not (row("total") or row("comment") or _typed_lines(row))


def award(row: SheetRow, rubric: Sequence[Fraction], out_of: Fraction) -> Award | None:
    """For a row that is not blank. None if it withdraws its mark.

    `rubric` has the points of each line, as its marker saw them.
    """
    typed, total = _typed_lines(row), row("total")
    if total == WITHDRAWN:
        return None
    if len(row("comment")) > MAX_COMMENT:
        raise BadCell(f"The comment is longer than {MAX_COMMENT:,} characters.")
    if not (typed or total):
        raise BadCell("It has a comment but no mark. If it earns nothing, put 0 under total.")
    if not typed:
        return _from_total(points(total, "total", out_of), rubric, out_of)
    most = {f"mark {n}": worth for n, worth in enumerate(rubric, 1)}
    for heading in typed.keys() - most.keys():
        raise BadCell(f"There is something under {heading}, and the rubric has no such line.")
    for heading in most.keys() - row.cells.keys():
        raise BadCell(f"No column is headed {heading!r}, so that line of the rubric is unknown.")
    shares = tuple(_share(typed.get(name, "0"), name, most[name]) for name in most)
    lines = tuple(share * worth for share, worth in zip(shares, rubric, strict=True))
    score = min(sum(lines, Fraction(0)), out_of)
    if total and abs(points(total, "total", out_of) - score) >= Fraction(1, 50):
        raise BadCell(f"The total is {total}, but the lines add up to {format_points(score)}.")
    return Award(score, lines, shares)


def _from_total(score: Fraction, rubric: Sequence[Fraction], out_of: Fraction) -> Award:
    """A total says which lines were earned if there is only one, or if it is all of them."""
    is_plain = sum(rubric) == out_of > 0 and (len(rubric) == 1 or score == out_of)
    return Award(score, (), (score / out_of,) * len(rubric) if is_plain else ())


def _typed_lines(row: SheetRow) -> dict[str, str]:
    cells = {name: text for name, text in row.cells.items() if name.startswith("mark ")}
    return {name: text for name, text in cells.items() if text.casefold() not in UNTOUCHED}


def _share(text: str, heading: str, most: Fraction) -> Fraction:
    word = text.casefold().removesuffix("\ufe0f")  # which only asks for an emoji's colours
    if word in (*TICKS, *NOTHING):
        return Fraction(word in TICKS)
    return points(text, heading, most, "x, or ") / (most or 1)


def points(text: str, heading: str, most: Fraction, other: str = "") -> Fraction:
    """No fractions, since 1/2 may mean one out of two."""
    if number := _NUMBER.fullmatch(re.sub("[,．]", ".", text)):
        meant = as_meant(float(f"0{number[1]}") + bool(number[2]) / 2, most)
        if meant <= most:
            return meant
    wanted = f"{other}a number from 0 to {format_points(most)}"
    raise BadCell(f"{quote(text)} under {heading} is not a mark. Give {wanted}.")
