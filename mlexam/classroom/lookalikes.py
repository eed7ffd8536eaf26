"""Notices answers that are right for somebody else's sheet, more than chance would make them.

Each follows from the one before, so they would be carried forward.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from math import comb, prod
from typing import NamedTuple

from mlexam import answers
from mlexam.records.exam import Exam, Form
from mlexam.records.marks import Marks, PartMark

LUCK = 1 / 1000  # the chance of so good a match with any sheet, below which it is reported
RAREST = 1 / 10_000  # no one answer is taken to be less likely than this
MAX_HOLDERS = 100
SIMPLE = 20  # the largest denominator of a number that many sheets could have


class Print(NamedTuple):
    """A numeric answer to a part, to three figures."""

    part: str
    figures: str


class Prints(NamedTuple):
    """A sheet's keys, each with how common its numbers are, and its student's other answers.

    `unexplained` are those of the `others` that neither a slip nor an earlier answer accounts for.
    """

    keys: dict[Print, float]
    others: frozenset[Print]
    unexplained: frozenset[Print]


class Lookalike(NamedTuple):
    """`owner` is the place of the other sheet among the sheets, and `parts` are right for it."""

    owner: int
    parts: list[str]


def prints(exam: Exam, marks: Marks | None) -> Prints:
    parts = {name: part for name, part in exam.parts() if part.key and not part.form.options}
    keys = dict(pair for name, part in parts.items() for pair in _print(name, part.form, part.key))
    others = {
        one: _is_explained(mark)
        for mark in (marks.parts if marks else ())
        if mark.id in parts and mark.read_as and mark.verdict != "correct"
        for one, _ in _print(mark.id, parts[mark.id].form, mark.read_as)
        if one not in keys  # a near miss of their own key is nobody else's
    }
    return Prints(keys, frozenset(others), frozenset(one for one in others if not others[one]))


def find(students: Sequence[Prints], sheets: Sequence[Prints]) -> Iterator[Lookalike | None]:
    """For each student, the one of the sheets that explains their wrong answers, if any does."""
    owners = defaultdict(list)
    for index, sheet in enumerate(sheets):
        for key in sheet.keys:
            owners[key].append(index)

    def luck(own: Prints, other: Prints) -> float:
        """Over the whole script, or over any one problem."""
        problems = {one.part[:-1] for one in own.unexplained & other.keys.keys()}
        groups = [{one for one in own.unexplained if one.part[:-1] == p} for p in problems]
        chances = []
        for wrong in (own.unexplained, *groups):
            matches = [one for one in wrong if one in other.keys]
            each = (max(other.keys[one], (len(owners[one]) - 1) / len(sheets)) for one in matches)
            chances.append(comb(len(wrong), len(matches)) * prod(each))
        return min(chances) * (len(sheets) - 1)

    for own in students:
        # A sheet with several matches is found through any of them, so common keys can be skipped.
        holders = (owners.get(one, []) for one in own.unexplained)
        suspects = {index for each in holders if len(each) <= MAX_HOLDERS for index in each}
        chance, owner = min(
            ((luck(own, sheets[index]), index) for index in suspects), default=(1, 0)
        )
        if chance < LUCK:
            yield Lookalike(owner, [one.part for one in sheets[owner].keys if one in own.others])
        else:
            yield None


def _is_explained(mark: PartMark) -> bool:
    return mark.verdict == "carried" or "not-carried" in mark.causes or mark.slip is not None


@lru_cache(maxsize=4096)
def _print(part: str, form: Form, text: str) -> list[tuple[Print, float]]:
    with suppress(answers.Unreadable, OverflowError):
        if numbers := answers.read_key(form.kind, text).numbers:
            figures = " ".join(f"{float(x):.3g}" for x in numbers)
            return [(Print(part, figures), max(RAREST, prod(map(_chance, set(numbers)))))]
    return []


def _chance(number: Fraction) -> float:
    top, bottom = number.as_integer_ratio()
    return 1 / 10 if bottom <= SIMPLE and abs(top) <= SIMPLE * bottom else 1 / 100
